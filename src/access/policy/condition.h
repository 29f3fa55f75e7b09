#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "access/policy/operands.h"
#include "access/policy/pattern.h"

namespace firn::access::policy {

enum class Effect { kAllow, kDeny };

struct Operator;

// One operator on one key.
class Condition {
 public:
  static constexpr size_t kMaxRequestValues = 256;

  // The operator is such as "ForAnyValue:StringNotLikeIfExists". Fails with kInvalid for an unknown one, and for a
  // value that is not of its type.
  Condition(std::string_view operator_name, std::string_view key, const std::vector<std::string>& values,
            bool with_variables);

  // Where an operator for one value meets several, the effect decides for the answer that gives less access.
  bool Holds(const KeyLookup& keys, Effect effect) const;

  // Whether only known callers, or those from a known network, can meet it.
  bool TiesDownCaller() const;

  // As it was written.
  const std::string& key() const { return key_; }
  const std::vector<Pattern>& patterns() const { return patterns_; }

 private:
  enum class Quantifier { kNone, kAll, kAny };

  void AddValue(const std::string& value, bool with_variables);
  bool MatchesSomeValue(std::string_view given, const KeyLookup& keys) const;

  const Operator* operator_ = nullptr;
  Quantifier quantifier_ = Quantifier::kNone;
  bool if_exists_ = false;
  std::string key_;
  std::string lower_key_;
  // The operator's type says which of these holds the values.
  std::vector<Pattern> patterns_;
  std::vector<long double> numbers_;
  std::vector<Network> networks_;
};

}  // namespace firn::access::policy

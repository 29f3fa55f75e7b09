#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/policy/evaluate.h"

namespace firn::access::policy {

// A text in a policy, with its wildcards (* and ?) and variables (${key} and ${key, 'default'}).
class Pattern {
 public:
  // Of a text that is matched, and of a variable's value. It bounds the time that a match takes.
  static constexpr size_t kMaxTextBytes = 4096;

  struct Syntax {
    bool wildcards = false;
    bool variables = false;
  };

  // What a text that is matched stands for: itself, or all the texts that start with it, of which each or one must
  // match.
  enum class Extent { kItself, kEachExtension, kSomeExtension };

  Pattern(std::string_view text, Syntax syntax);

  // A variable's value is plain text. If it has none, or several, nothing matches.
  bool Matches(std::string_view text, const KeyLookup& keys) const;
  bool EqualsIgnoringCase(std::string_view text, const KeyLookup& keys) const;
  // Matches each of an ARN's six parts by itself. A pattern with fewer parts stands for any further ones.
  bool MatchesArn(std::string_view arn, const KeyLookup& keys, Extent extent = Extent::kItself) const;

  // What comes before the first wildcard or variable.
  std::string_view FixedPrefix() const;
  bool IsFixed() const { return variables_.empty() && FixedPrefix().size() == head_.size(); }
  // In lower case.
  std::vector<std::string> Keys() const;

 private:
  struct Variable {
    std::string key;
    std::optional<std::string> fallback;
    std::string tail;  // What follows, up to the next variable.
  };

  void AddVariable(std::string_view inside);
  std::string& End() { return variables_.empty() ? head_ : variables_.back().tail; }
  // The result may lie in `buffer`.
  std::optional<std::string_view> Resolve(const KeyLookup& keys, std::string& buffer) const;

  std::string head_;
  std::vector<Variable> variables_;
};

}  // namespace firn::access::policy

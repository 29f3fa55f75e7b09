#include "access/policy/condition.h"

#include <algorithm>
#include <array>

#include "platform/base/error.h"

namespace firn::access::policy {

struct Operator {
  enum class Type { kText, kTextInAnyCase, kLike, kArn, kNumber, kDate, kAddress, kBool, kNull };

  std::string_view name;
  Type type;
  bool negated = false;
  std::string_view order = "=";  // How the request's number or date may compare with the policy's.
};

namespace {

using enum Operator::Type;

constexpr auto kOperators = std::to_array<Operator>({
    {"StringEquals", kText},
    {"StringNotEquals", kText, true},
    {"StringEqualsIgnoreCase", kTextInAnyCase},
    {"StringNotEqualsIgnoreCase", kTextInAnyCase, true},
    {"StringLike", kLike},
    {"StringNotLike", kLike, true},
    {"ArnEquals", kArn},
    {"ArnLike", kArn},
    {"ArnNotEquals", kArn, true},
    {"ArnNotLike", kArn, true},
    {"NumericEquals", kNumber},
    {"NumericNotEquals", kNumber, true},
    {"NumericLessThan", kNumber, false, "<"},
    {"NumericLessThanEquals", kNumber, false, "<="},
    {"NumericGreaterThan", kNumber, false, ">"},
    {"NumericGreaterThanEquals", kNumber, false, ">="},
    {"DateEquals", kDate},
    {"DateNotEquals", kDate, true},
    {"DateLessThan", kDate, false, "<"},
    {"DateLessThanEquals", kDate, false, "<="},
    {"DateGreaterThan", kDate, false, ">"},
    {"DateGreaterThanEquals", kDate, false, ">="},
    {"IpAddress", kAddress},
    {"NotIpAddress", kAddress, true},
    {"BinaryEquals", kText},
    {"Bool", kBool},
    {"Null", kNull},
});

std::optional<long double> ParseOrdered(Operator::Type type, std::string_view text) {
  return type == kDate ? ParseDate(text) : ParseNumber(text);
}

bool IsInOrder(long double given, std::string_view order, long double wanted) {
  if (given == wanted) return order.ends_with('=');
  return order.starts_with(given < wanted ? '<' : '>');
}

bool IsAscii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

}  // namespace

Condition::Condition(std::string_view operator_name, std::string_view key, const std::vector<std::string>& values,
                     bool with_variables)
    : key_(key), lower_key_(AsciiLower(key)) {
  std::string_view name = operator_name;
  if (ConsumePrefix(name, "ForAllValues:")) {
    quantifier_ = Quantifier::kAll;
  } else if (ConsumePrefix(name, "ForAnyValue:")) {
    quantifier_ = Quantifier::kAny;
  }
  constexpr std::string_view kIfExists = "IfExists";
  if_exists_ = name.ends_with(kIfExists);
  if (if_exists_) name.remove_suffix(kIfExists.size());
  operator_ = std::ranges::find(kOperators, name, &Operator::name);
  if (operator_ == kOperators.end() || (operator_->type == kNull && name != operator_name)) {
    Fail(Code::kInvalid, "the condition operator {} is not known", Excerpt(operator_name));
  }
  for (const std::string& value : values) AddValue(value, with_variables);
}

void Condition::AddValue(const std::string& value, bool with_variables) {
  const auto require = [&](bool fits, std::string_view what) {
    if (!fits) Fail(Code::kInvalid, "{} takes {}, not \"{}\"", operator_->name, what, Excerpt(value));
  };
  const Operator::Type type = operator_->type;
  if (type == kNumber || type == kDate) {
    const std::optional<long double> number = ParseOrdered(type, value);
    require(number.has_value(), type == kDate ? "a date" : "a number");
    numbers_.push_back(number.value());
  } else if (type == kAddress) {
    const std::optional<Network> network = Network::Parse(value);
    require(network.has_value(), "an IP address or range");
    networks_.push_back(network.value());
  } else {
    if (type == kBool || type == kNull) {
      require(EqualsIgnoringCase(value, "true") || EqualsIgnoringCase(value, "false"), "true or false");
    }
    if (type == kTextInAnyCase) require(IsAscii(value), "only ASCII");
    if (type == kArn) require(value.starts_with("arn:") || value == "*" || value.starts_with("${"), "an ARN");
    patterns_.emplace_back(value, Pattern::Syntax{type == kLike || type == kArn, with_variables});
  }
}

bool Condition::MatchesSomeValue(std::string_view given, const KeyLookup& keys) const {
  switch (operator_->type) {
    case kNumber:
    case kDate: {
      const std::optional<long double> number = ParseOrdered(operator_->type, given);
      const auto fits = [&](long double wanted) { return number && IsInOrder(*number, operator_->order, wanted); };
      return std::ranges::any_of(numbers_, fits);
    }
    case kAddress: {
      const std::optional<Network> address = Network::Parse(given);
      return std::ranges::any_of(networks_, [&](const Network& range) { return address && range.Contains(*address); });
    }
    case kArn:
      return std::ranges::any_of(patterns_, [&](const Pattern& one) { return one.MatchesArn(given, keys); });
    case kText:
    case kLike:
      return std::ranges::any_of(patterns_, [&](const Pattern& one) { return one.Matches(given, keys); });
    case kTextInAnyCase:
    case kBool:
    case kNull:
      break;
  }
  return std::ranges::any_of(patterns_, [&](const Pattern& one) { return one.EqualsIgnoringCase(given, keys); });
}

bool Condition::Holds(const KeyLookup& keys, Effect effect) const {
  const std::vector<std::string> given = keys(lower_key_);
  if (operator_->type == kNull) return MatchesSomeValue(given.empty() ? "true" : "false", keys);
  if (given.size() > kMaxRequestValues) {
    Fail(Code::kInvalid, "a policy cannot judge over {} values of {}", kMaxRequestValues, key_);
  }
  if (given.empty() && quantifier_ == Quantifier::kNone) return if_exists_ || operator_->negated;
  const auto passes = [&](const std::string& value) { return MatchesSomeValue(value, keys) != operator_->negated; };
  const bool needs_all = quantifier_ == Quantifier::kNone ? effect == Effect::kAllow : quantifier_ == Quantifier::kAll;
  return needs_all ? std::ranges::all_of(given, passes) : std::ranges::any_of(given, passes);
}

bool Condition::TiesDownCaller() const {
  if (operator_->negated || if_exists_ || quantifier_ == Quantifier::kAll || operator_->type == kNull) return false;
  if (lower_key_ == "aws:sourceip") {
    const auto is_narrow = [](const Network& range) { return range.prefix_bits >= (range.is_v6 ? 32 : 8); };
    return !networks_.empty() && std::ranges::all_of(networks_, is_narrow);
  }
  if (patterns_.empty()) return false;
  if (lower_key_ == "aws:principalarn" || lower_key_ == "aws:sourcearn") {
    // It is enough that the account is fixed.
    return std::ranges::all_of(patterns_, [](const Pattern& one) {
      const std::vector<std::string_view> parts = Split(one.FixedPrefix(), ':');
      return one.IsFixed() || (parts.size() >= 6 && !parts[4].empty());
    });
  }
  const bool names_caller =
      lower_key_ == "aws:principalaccount" || lower_key_ == "aws:sourceaccount" || lower_key_ == "aws:userid";
  return names_caller && std::ranges::all_of(patterns_, &Pattern::IsFixed);
}

}  // namespace firn::access::policy

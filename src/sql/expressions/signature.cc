#include "sql/expressions/signature.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "platform/base/text.h"

namespace firn::sql {
namespace {

using enum TypeKind;

constexpr std::string_view kWordCharacters = "$0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";

class Reader {
 public:
  explicit Reader(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }

  bool Take(std::string_view symbol) {
    rest_ = Trim(rest_);
    return ConsumePrefix(rest_, symbol);
  }

  void Expect(std::string_view symbol) {
    if (!Take(symbol)) Reject(symbol);
  }

  void ExpectEnd() const {
    if (!Trim(rest_).empty()) Reject("the end");
  }

  Formula Sum() {
    Formula sum = Product();
    while (const auto op = TakeOneOf("+", "-")) sum = {std::string(*op), {sum, Product()}};
    return sum;
  }

  Pattern AnyPattern() {
    if (!Take("(")) return TypePattern(Word());
    Pattern lambda{.kind = Pattern::Kind::kLambda, .children = Patterns()};
    Expect(")");
    Expect("->");
    lambda.children.push_back(AnyPattern());
    return lambda;
  }

  std::vector<Pattern> Patterns() {
    std::vector<Pattern> patterns;
    if (Trim(rest_).starts_with(')')) return patterns;
    do {
      patterns.push_back(AnyPattern());
    } while (Take(","));
    return patterns;
  }

 private:
  [[noreturn]] void Reject(std::string_view wanted) const {
    Fail(Code::kInternal, "the function table has '{}' in place of {}", Excerpt(rest_), wanted);
  }

  std::optional<std::string_view> TakeOneOf(std::string_view a, std::string_view b) {
    if (Take(a)) return a;
    if (Take(b)) return b;
    return std::nullopt;
  }

  std::string Word() {
    rest_ = Trim(rest_);
    const std::string word(rest_.substr(0, rest_.find_first_not_of(kWordCharacters)));
    if (word.empty()) Reject("a word");
    rest_.remove_prefix(word.size());
    return word;
  }

  Formula Product() {
    Formula product = Term();
    while (const auto op = TakeOneOf("*", "/")) product = {std::string(*op), {product, Term()}};
    return product;
  }

  Formula Term() {
    if (!Take("(")) return {Word(), Take("(") ? Formulas() : std::vector<Formula>()};
    Formula inner = Sum();
    Expect(")");
    return inner;
  }

  std::vector<Formula> Formulas() {
    std::vector<Formula> formulas;
    do {
      formulas.push_back(Sum());
    } while (Take(","));
    Expect(")");
    return formulas;
  }

  TypeKind KindNamed(std::string_view name) const {
    if (name == "timestamptz") return kTimestampTz;
    if (name == "interval_day") return kIntervalDay;
    if (name == "interval_month") return kIntervalMonth;
    for (int kind = 0; kind <= static_cast<int>(kRow); ++kind) {
      if (Type::Of(static_cast<TypeKind>(kind)).BaseName() == name) return static_cast<TypeKind>(kind);
    }
    Reject(fmt::format("what follows a type, which {} is not", name));
  }

  Pattern Field() {
    std::string word = Word();
    if (rest_.size() < 2 || rest_[0] != ' ' || kWordCharacters.find(rest_[1]) == std::string_view::npos) {
      return TypePattern(word);
    }
    Pattern field = TypePattern(Word());
    field.field = std::move(word);
    return field;
  }

  Pattern TypePattern(const std::string& word) {
    if (word == "any") return {.kind = Pattern::Kind::kAny};
    if (word[0] < 'a' || word == "result") {
      return {.kind = Pattern::Kind::kVariable, .variable = word, .limit = Take(":") ? Word() : ""};
    }
    Pattern pattern{.type = KindNamed(word)};
    if (!Take("(")) return pattern;
    if (pattern.type < kArray) {
      pattern.numbers = Formulas();
      return pattern;
    }
    do {
      pattern.children.push_back(Field());
    } while (Take(","));
    Expect(")");
    return pattern;
  }

  std::string_view rest_;
};

std::optional<Type> WithinLimit(const Type& type, std::string_view limit) {
  if (limit.empty()) return type;
  if (limit == "orderable") return type.IsOrderable() ? std::optional(type) : std::nullopt;
  if (limit == "floating") return type.IsFloating() ? std::optional(type) : std::nullopt;
  if (type.Is(kUnknown)) return Type::Integer();
  return (limit == "integral" ? type.IsIntegral() : type.IsNumeric()) ? std::optional(type) : std::nullopt;
}

bool MatchVariable(const Pattern& pattern, const Type& actual, Bindings& bindings) {
  Type& bound = bindings.types[pattern.variable];
  const std::optional<Type> common = CommonType(bound, actual);
  if (common) bound = *common;
  return common.has_value();
}

bool MatchNested(const Pattern& pattern, const Type& actual, Bindings& bindings) {
  const bool is_null = actual.Is(kUnknown);
  if (!is_null && (actual.kind != pattern.type || actual.children.size() != pattern.children.size())) return false;
  for (size_t i = 0; i < pattern.children.size(); ++i) {
    if (!pattern.children[i].Match(is_null ? actual : actual.children[i], bindings)) return false;
  }
  return true;
}

int Capped(int64_t number, int least, int most) { return static_cast<int>(std::clamp<int64_t>(number, least, most)); }

}  // namespace

Formula Formula::Parse(std::string_view text) {
  Reader reader(text);
  Formula formula = reader.Sum();
  reader.ExpectEnd();
  return formula;
}

int64_t Formula::Evaluate(const Bindings& bindings) const {
  if (operands.empty()) {
    if (const auto number = ParseInteger(text)) return *number;
    const auto found = bindings.numbers.find(text);
    if (found == bindings.numbers.end()) Fail(Code::kInternal, "the function table leaves {} open", text);
    return found->second;
  }
  FIRN_CHECK(operands.size() == 2);
  const iceberg::Int128 a = operands[0].Evaluate(bindings);
  const iceberg::Int128 b = operands[1].Evaluate(bindings);
  iceberg::Int128 result = text == "min" ? std::min(a, b) : std::max(a, b);
  if (text == "+") result = a + b;
  if (text == "-") result = a - b;
  if (text == "*") result = a * b;
  if (text == "/") result = b == 0 ? 0 : a / b;
  return static_cast<int64_t>(std::min<iceberg::Int128>(result, std::numeric_limits<int64_t>::max()));
}

Pattern Pattern::Parse(std::string_view text) {
  Reader reader(text);
  Pattern pattern = reader.AnyPattern();
  reader.ExpectEnd();
  return pattern;
}

bool Pattern::Match(const Type& actual, Bindings& bindings) const {
  if (kind == Kind::kVariable) return MatchVariable(*this, actual, bindings);
  if (kind != Kind::kType) return kind == Kind::kAny;
  if (type >= kArray) return MatchNested(*this, actual, bindings);

  Type least = Type::Of(type);
  if (!numbers.empty() && (ParseInteger(numbers[0].text) || bindings.numbers.contains(numbers[0].text))) {
    least = Instantiate(bindings);
  }
  std::optional<Type> common = CommonType(least, actual);
  if (!common || common->kind != type) return false;
  if (type == kDecimal) common->precision = std::max(1, common->precision);  // For a bare NULL.
  if (actual.Is(kTimestampTz) && !bindings.zone) bindings.zone = actual.zone;
  for (size_t i = 0; i < numbers.size(); ++i) {
    const int number = i == 0 ? common->precision : common->scale;
    const auto fixed = ParseInteger(numbers[i].text);
    if (fixed && *fixed != number) return false;
    if (!fixed) bindings.numbers[numbers[i].text] = number;
  }
  return true;
}

bool Pattern::MeetsLimits(Bindings& bindings) const {
  if (!limit.empty()) {
    const std::optional<Type> within = WithinLimit(bindings.types[variable], limit);
    if (!within) return false;
    bindings.types[variable] = *within;
  }
  return std::ranges::all_of(children, [&](const Pattern& child) { return child.MeetsLimits(bindings); });
}

Type Pattern::Instantiate(const Bindings& bindings, const Type* actual) const {
  Type given = actual != nullptr ? *actual : Type();
  if (kind == Kind::kVariable) {
    const auto found = bindings.types.find(variable);
    return found == bindings.types.end() ? Type() : found->second;
  }
  if (kind != Kind::kType) return given;

  Type result = CommonType(Type::Of(type), type < kArray ? given : Type()).value_or(Type::Of(type));
  if (type == kVarchar) result.precision = kUnbounded;
  if (type == kDecimal) result.precision = std::max(1, result.precision);
  if (!numbers.empty()) {
    const int64_t number = numbers[0].Evaluate(bindings);
    result.precision = type == kDecimal ? Capped(number, 1, kMaxDecimalDigits) : Capped(number, 0, kUnbounded);
  }
  if (numbers.size() > 1) result.scale = Capped(numbers[1].Evaluate(bindings), 0, kUnbounded);
  if (type == kTimestampTz) {
    result.zone = given.Is(kTimestampTz) ? given.zone : std::string(kUtc);
    if (actual == nullptr && bindings.zone) result.zone = *bindings.zone;
  }
  for (size_t i = 0; i < children.size(); ++i) {
    const Type* inner = i < given.children.size() ? &given.children[i] : actual;
    result.children.push_back(children[i].Instantiate(bindings, inner).Named(children[i].field));
  }
  return result;
}

Signature Signature::Parse(std::string_view& text) {
  Reader reader(text);
  reader.Expect("(");
  Signature signature{.parameters = reader.Patterns(), .variadic = reader.Take("...")};
  reader.Expect(")");
  reader.Expect("->");
  signature.result = reader.AnyPattern();
  text = reader.rest();
  return signature;
}

}  // namespace firn::sql

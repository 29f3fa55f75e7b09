#include "sql/queries/constants.h"

#include <charconv>

#include "platform/base/text.h"

namespace firn::sql::queries {
namespace {

// Empty for a type whose text is not read back.
std::string SelectOf(const Typed& constant) {
  const Type& type = constant.type;
  std::string value;
  if (type.IsFloating()) {
    value = fmt::format("CAST({} AS DOUBLE)", constant.sql);
  } else if (type.IsNumeric() || type.Is(TypeKind::kVarchar)) {
    value = constant.sql;
  } else if (type.Is(TypeKind::kDate)) {
    value = fmt::format("{} - DATE '1970-01-01'", constant.sql);
  } else if (type.IsTimestamp()) {
    value = fmt::format("epoch_{}({})", type.precision > kMicroDigits ? "ns" : "us", constant.sql);
  }
  return value.empty() ? "" : fmt::format("SELECT CAST({} AS VARCHAR)", value);
}

iceberg::Value ValueOf(const std::optional<std::string>& text, const Type& type) {
  if (!text) return {};
  if (type.Is(TypeKind::kVarchar)) return *text;
  if (type.IsFloating()) {
    double number = 0;
    FIRN_CHECK(std::from_chars(text->data(), text->data() + text->size(), number).ec == std::errc());
    return number;
  }
  if (!type.Is(TypeKind::kDecimal)) return ParseInteger(*text).value();
  iceberg::Int128 unscaled = 0;
  for (const char c : *text) {
    if (c >= '0' && c <= '9') unscaled = unscaled * 10 + (c - '0');
  }
  return text->starts_with('-') ? -unscaled : unscaled;
}

}  // namespace

iceberg::Value Evaluate(const Typed& constant, const Translation& translation, Position at) {
  if (constant.literal) return *constant.literal;
  if (constant.type.Is(TypeKind::kUnknown)) return {};
  const auto& evaluate = translation.context().evaluate;
  if (constant.needs != Needs::kNothing || !evaluate)
    Refuse("EXPRESSION_NOT_CONSTANT", at, "a constant is needed here");
  return ValueOf(evaluate(SelectOf(constant)), constant.type);
}

std::optional<iceberg::Value> TryEvaluate(const Typed& constant, Translation& translation) {
  if (constant.literal) return constant.literal;
  const std::string select = constant.needs == Needs::kNothing ? SelectOf(constant) : "";
  if (select.empty()) return std::nullopt;
  const std::optional<std::optional<std::string>> text = translation.TryEvaluate(select);
  if (!text) return std::nullopt;
  return ValueOf(*text, constant.type);
}

}  // namespace firn::sql::queries

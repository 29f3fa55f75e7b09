#include "ingest/files/text_values.h"

#include "iceberg/model/value_text.h"
#include "ingest/files/moments.h"
#include "ingest/files/numbers.h"

namespace firn::ingest {
namespace {

using iceberg::Type;
using iceberg::Value;
using enum iceberg::TypeKind;

bool IsNumeric(const Type& type) { return type.kind >= kInt && type.kind <= kDecimal; }
bool IsTemporal(const Type& type) { return type.kind == kDate || type.kind == kTime || type.IsTimestamp(); }

std::optional<Value> ReadNumber(std::string_view text, const Type& type, const Spelling& spelling) {
  const std::optional<Number> number = ParseNumber(text, spelling.mark);
  if (!number || (spelling.inferred && (number->like_code || (type.kind == kLong && !number->integral)))) {
    return std::nullopt;
  }
  if (type.kind == kDouble) return number->ToDouble();
  if (type.kind == kFloat) return std::optional<double>(number->ToFloat());
  if (type.kind == kDecimal) return iceberg::ParseValue(number->plain, type);
  const std::optional<int64_t> integer = number->ToLong();
  return type.kind == kInt && !std::in_range<int32_t>(integer.value_or(0)) ? std::nullopt : integer;
}

std::optional<Value> Read(std::string_view text, const Type& type, const Spelling& spelling) {
  if (IsNumeric(type)) return ReadNumber(text, type, spelling);
  if (type.kind == kBoolean) return ParseBoolean(text, spelling.inferred);
  if (IsTemporal(type)) {
    if (const std::optional<Moment> moment = ParseMoment(text, spelling)) return ToUnits(*moment, type, spelling);
    if (spelling.inferred) return std::nullopt;
  }
  return iceberg::ParseValue(text, type.IsGeospatial() ? Type{kBinary} : type);
}

std::string WhyNotNumber(std::string_view text, const Type& type, const Spelling& spelling) {
  if (ParseNumber(text, spelling.mark)) return fmt::format("does not fit the type {} exactly", type.Name());
  if (ParseNumber(text, DecimalMark::kPoint) || ParseNumber(text, DecimalMark::kComma)) {
    if (spelling.mark == DecimalMark::kUnknown) return "needs --decimal point or --decimal comma";
    return fmt::format("is not a number with a decimal {} (see --decimal)",
                       spelling.mark == DecimalMark::kComma ? "comma" : "point");
  }
  if (IsAmount(text)) return "has a currency or percent sign, which the column cannot keep";
  return fmt::format("is not a valid {}; if it stands for no value, pass it to --null", type.Name());
}

std::string WhyNotMoment(std::string_view text, const Type& type, const Spelling& spelling) {
  const bool zoned = type.kind == kTimestampTz || type.kind == kTimestampTzNs;
  if (const std::optional<Moment> moment = ParseMoment(text, spelling)) {
    if (zoned && moment->days && !moment->utc_offset_seconds && !spelling.utc_offset_seconds) {
      return "has no offset from UTC, which the column needs; give it with --timezone";
    }
    if (!zoned && moment->utc_offset_seconds)
      return fmt::format("has an offset from UTC, which a {} lacks", type.Name());
    return fmt::format("does not fit the type {} exactly", type.Name());
  }
  if (ParseNumber(text, DecimalMark::kPoint))
    return "is a number, perhaps a spreadsheet's for a date; save it as a date";
  for (const DateOrder order : {DateOrder::kDayFirst, DateOrder::kMonthFirst, DateOrder::kYearFirst}) {
    if (ParseMoment(text, {.order = order, .short_years = true})) {
      return "has its day, month and year in another order, or an unclear one (see --date-order)";
    }
  }
  return fmt::format("is not a valid {}", type.Name());
}

std::string WhyNot(std::string_view text, const Type& type, const Spelling& spelling) {
  if (IsNumeric(type)) return WhyNotNumber(text, type, spelling);
  if (IsTemporal(type)) return WhyNotMoment(text, type, spelling);
  if (type.IsNested() || type.kind == kVariant) return fmt::format("cannot be loaded into a {} column", type.Name());
  const bool bytes = type.kind == kBinary || type.kind == kFixed || type.IsGeospatial();
  return fmt::format("is not a valid {}{}", type.Name(), bytes ? " in hexadecimal" : "");
}

}  // namespace

Value ReadValue(std::string_view tidy, std::string_view original, const Type& type, const Spelling& spelling) {
  std::optional<Value> value = Read(tidy, type, spelling);
  if (!value) Fail(kMisfit, "{} {}", Quoted(original), WhyNot(tidy, type, spelling));
  return std::move(*value);
}

}  // namespace firn::ingest

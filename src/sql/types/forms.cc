#include "sql/types/forms.h"

#include <algorithm>

#include "iceberg/model/value_text.h"
#include "platform/base/encoding.h"
#include "platform/base/text.h"

namespace firn::sql {
namespace {

using enum TypeKind;

std::string Enclose(std::string_view text, char quote) {
  std::string quoted(1, quote);
  for (const char byte : text) quoted.append(byte == quote ? 2 : 1, byte);
  return quoted + quote;
}

std::string PlainLiteral(const iceberg::Value& value, const Type& type) {
  if (iceberg::IsNull(value)) return "NULL";
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* whole = std::get_if<int64_t>(&value)) return std::to_string(*whole);
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("'{}'", *number);
  if (type.Is(kDecimal) || type.Is(kUuid)) return QuoteText(iceberg::FormatValue(value, ToIceberg(type, {})));
  const auto& bytes = std::get<std::string>(value);
  return type.Is(kVarbinary) ? QuoteBytes(bytes) : QuoteText(bytes);
}

}  // namespace

std::string FormOf(const Type& type) {
  switch (type.kind) {
    case kUnknown:
      return "BOOLEAN";
    case kReal:
      return "FLOAT";
    case kDecimal:
      return fmt::format("DECIMAL({},{})", type.precision, type.scale);
    case kVarbinary:
      return "BLOB";
    case kJson:
      return "VARCHAR";
    case kTimestamp:
    case kTimestampTz:
      if (type.precision > kMicroDigits) return "TIMESTAMP_NS";
      return type.Is(kTimestamp) ? "TIMESTAMP" : "TIMESTAMPTZ";
    case kIntervalDay:
      return "BIGINT";
    case kIntervalMonth:
      return "INTEGER";
    case kArray:
      return FormOf(type.children[0]) + "[]";
    case kMap:
      return fmt::format("MAP({}, {})", FormOf(type.children[0]), FormOf(type.children[1]));
    case kRow: {
      std::vector<std::string> fields;
      fields.reserve(type.children.size());
      for (const Type& field : type.children) fields.push_back(FieldForm(fields.size()) + " " + FormOf(field));
      return fmt::format("STRUCT({})", Join(fields, ", "));
    }
    default:
      return AsciiUpper(type.BaseName());
  }
}

std::string FieldForm(size_t index) { return fmt::format("f{}", index); }

std::string UnitsOf(std::string_view sql, const Type& type) {
  return fmt::format("{}({})", type.precision > kMicroDigits ? "epoch_ns" : "epoch_us", sql);
}

std::string FromUnits(std::string_view sql, const Type& type) {
  if (type.Is(kTime)) return fmt::format("(TIME '00:00:00' + to_microseconds({}))", sql);
  if (type.precision > kMicroDigits) return fmt::format("make_timestamp_ns({})", sql);
  return fmt::format("{}({})", type.Is(kTimestamp) ? "make_timestamp" : "make_timestamptz", sql);
}

std::string QuoteText(std::string_view text) {
  const bool plain = IsUtf8(text) && std::ranges::none_of(text, [](unsigned char byte) { return byte < ' '; });
  return plain ? Enclose(text, '\'') : fmt::format("decode({})", QuoteBytes(text));
}

std::string QuoteBytes(std::string_view bytes) { return fmt::format("from_hex('{}')", ToHex(bytes)); }

std::string QuoteName(std::string_view name) {
  if (name.find('\0') != std::string_view::npos) Refuse("NOT_SUPPORTED", {}, "A name holds the character NUL");
  return Enclose(name, '"');
}

std::string LiteralOf(const iceberg::Value& value, const Type& type) {
  const std::string plain = PlainLiteral(value, type);
  if (!iceberg::IsNull(value)) {
    if (type.Is(kDate)) return fmt::format("(DATE '1970-01-01' + CAST({} AS INTEGER))", plain);
    if (type.Is(kTime) || type.IsTimestamp()) return FromUnits(fmt::format("CAST({} AS BIGINT)", plain), type);
  }
  return fmt::format("CAST({} AS {})", plain, FormOf(type));
}

}  // namespace firn::sql

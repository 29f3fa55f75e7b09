#include "ingest/postgres/values.h"

#include <charconv>

#include "iceberg/model/value_text.h"
#include "ingest/writer/cells.h"
#include "platform/base/encoding.h"

namespace firn::ingest::postgres {
namespace {

using iceberg::Type;
using iceberg::Value;
using enum iceberg::TypeKind;

// The modifier is 4 more than the precision in its upper half and the scale, of 11 bits with a sign, in its lower.
Type NumericType(int32_t modifier) {
  constexpr int kMaxPrecision = 38;
  const int precision = (modifier - 4) >> 16;
  const int scale = (((modifier - 4) & 0x7FF) ^ 1024) - 1024;
  if (modifier < 4 || precision > kMaxPrecision || scale < 0 || scale > precision) return {kString};
  return {kDecimal, precision, scale};
}

template <typename Real>
std::optional<Value> ReadReal(std::string_view text) {
  Real number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() ? std::optional<Value>(double{number}) : std::nullopt;
}

std::optional<Value> ReadTimestamp(std::string_view text, const Type& type) {
  std::string iso(text);
  if (const size_t space = iso.find(' '); space != std::string::npos) iso[space] = 'T';
  if (type.kind == kTimestampTz) iso += ":00";
  return iceberg::ParseValue(iso, type);
}

std::optional<Value> Read(const Type& type, std::string_view text) {
  switch (type.kind) {
    case kBoolean:
      return text == "t";
    case kInt:
    case kLong:
      return ParseInteger(text);
    case kFloat:
      return ReadReal<float>(text);
    case kDouble:
      return ReadReal<double>(text);
    case kTimestamp:
    case kTimestampTz:
      return ReadTimestamp(text, type);
    case kBinary:
      return ConsumePrefix(text, "\\x") ? FromHex(text) : std::nullopt;
    default:
      return iceberg::ParseValue(text, type);
  }
}

// Takes the element's text, and the comma or brace after it. Returns false for a NULL.
bool TakeElement(std::string_view& rest, std::string& element) {
  element.clear();
  const bool quoted = ConsumePrefix(rest, "\"");
  while (!rest.empty() && (quoted ? rest.front() != '"' : rest.front() != ',' && rest.front() != '}')) {
    if (rest.front() == '\\' && rest.size() > 1) rest.remove_prefix(1);
    element += rest.front();
    rest.remove_prefix(1);
  }
  rest.remove_prefix(std::min<size_t>(rest.size(), quoted ? 2 : 1));
  return quoted || element != "NULL";
}

// A list cannot hold an array of several dimensions, or one whose first index is not 1.
bool PutArray(std::string& row, const Type& element_type, std::string_view text) {
  if (!ConsumePrefix(text, "{") || text.starts_with('{')) return false;
  const size_t before = row.size();
  const size_t begun = cells::Begin(row);
  ConsumePrefix(text, "}");
  for (std::string element; !text.empty();) {
    if (!TakeElement(text, element)) {
      cells::Null(row);
    } else if (!PutValue(row, element_type, element)) {
      row.resize(before);
      return false;
    }
  }
  cells::End(row, begun);
  return true;
}

}  // namespace

Type TypeFor(uint32_t oid, int32_t modifier) {
  constexpr uint32_t kNumeric = 1700;
  static const std::map<uint32_t, iceberg::TypeKind> kinds = {
      {16, kBoolean}, {17, kBinary},      {20, kLong},         {21, kInt},    {23, kInt},
      {26, kLong},    {700, kFloat},      {701, kDouble},      {1082, kDate}, {1083, kTime},
      {2950, kUuid},  {1114, kTimestamp}, {1184, kTimestampTz}};
  if (oid == kNumeric) return NumericType(modifier);
  const auto found = kinds.find(oid);
  return {found == kinds.end() ? kString : found->second};
}

bool PutValue(std::string& row, const Type& type, std::string_view text) {
  if (type.kind == kList) return PutArray(row, type.fields[0].type, text);
  if (type.kind == kString) {
    cells::Bytes(row, text);
    return true;
  }
  const std::optional<Value> value = Read(type, text);
  if (value) cells::Put(row, *value);
  return value.has_value();
}

}  // namespace firn::ingest::postgres

#include "ingest/firehose/records.h"

#include <algorithm>
#include <set>

#include "iceberg/model/value_text.h"
#include "ingest/files/moments.h"
#include "ingest/files/numbers.h"
#include "ingest/files/spelling.h"
#include "ingest/writer/cells.h"
#include "platform/base/encoding.h"

namespace firn::ingest::firehose {
namespace {

using iceberg::Field;
using iceberg::Type;
using iceberg::Value;
using Kind = JsonValue::Kind;
using enum iceberg::TypeKind;

[[noreturn]] void Misfit(const Field& field, const JsonValue& value) {
  throw BadRecord("Iceberg.InvalidColumnValue", fmt::format("{} does not fit the {} {}", Excerpt(value.Print()),
                                                            field.type.Name(), Quoted(field.name)));
}

// The size tells the unit: seconds until the year 5138, and after them milli-, micro- and nanoseconds.
std::optional<Value> ReadEpoch(std::string_view text, const Type& type) {
  constexpr int kNanoDigits = 9;
  const std::optional<Number> number = ParseNumber(text, DecimalMark::kPoint);
  const std::optional<Value> billionths =
      number ? iceberg::ParseValue(number->plain, {kDecimal, 38, kNanoDigits}) : std::nullopt;
  if (!billionths) return std::nullopt;
  auto nanos = std::get<iceberg::Int128>(*billionths);
  const iceberg::Int128 latest = iceberg::Int128{100'000'000'000} * 1'000'000'000;
  for (int unit = 0; unit < 3 && (nanos >= latest || nanos <= -latest); ++unit) nanos /= 1000;
  const int64_t per_unit = 1'000'000'000 / iceberg::UnitsPerSecond(type);
  const iceberg::Int128 units = nanos / per_unit;
  if (nanos % per_unit != 0 || units > INT64_MAX || units < INT64_MIN) return std::nullopt;
  return static_cast<int64_t>(units);
}

// A time without an offset is in UTC, and one with an offset becomes UTC in a column that has no zone.
std::optional<Value> ReadMoment(std::string_view text, const Type& type) {
  const Spelling spelling{.utc_offset_seconds = 0};
  if (!type.IsTimestamp()) {
    const std::optional<Moment> moment = ParseMoment(text, spelling);
    return moment ? ToUnits(*moment, type, spelling) : std::nullopt;
  }
  if (const std::optional<Moment> moment = ParseMoment(text, spelling)) {
    return ToUnits(*moment, {type.kind == kTimestamp || type.kind == kTimestampTz ? kTimestampTz : kTimestampTzNs},
                   spelling);
  }
  return ReadEpoch(text, type);
}

std::optional<Value> ReadNumber(std::string_view text, const Type& type) {
  std::optional<int64_t> integer = type.kind == kInt || type.kind == kLong ? ParseInteger(text) : std::nullopt;
  if (double real = 0; type.kind == kDouble && ParseShortReal(text, DecimalMark::kPoint, real)) return real;
  if (!integer) {
    const std::optional<Number> number =
        text.find_first_of(", '") == std::string_view::npos ? ParseNumber(text, DecimalMark::kPoint) : std::nullopt;
    if (!number) return std::nullopt;
    if (type.kind == kDecimal) return iceberg::ParseValue(number->plain, type);
    if (type.IsFloatingPoint()) return iceberg::ParseValue(text, type);
    integer = number->ToLong();
  }
  return type.kind == kInt && !std::in_range<int32_t>(integer.value_or(0)) ? std::nullopt : integer;
}

// Base64 may be the kind for URLs, lack its padding, or have MIME's line breaks.
std::optional<Value> ReadBytes(std::string text, const Type& type) {
  std::erase_if(text, [](char c) { return c == '\r' || c == '\n'; });
  std::ranges::replace(text, '-', '+');
  std::ranges::replace(text, '_', '/');
  text.append((4 - (text.size() % 4)) % 4, '=');
  const std::optional<std::string> bytes = FromBase64(text);
  return bytes && (type.kind != kFixed || std::ssize(*bytes) == type.length) ? bytes : std::nullopt;
}

std::optional<Value> ReadScalar(const std::string& text, const Type& type) {
  if (type.kind == kBoolean) return ParseBoolean(text, true);
  if (type.kind >= kInt && type.kind <= kDecimal) return ReadNumber(text, type);
  if (type.kind == kDate || type.kind == kTime || type.IsTimestamp()) return ReadMoment(text, type);
  if (type.kind == kBinary || type.kind == kFixed) return ReadBytes(text, type);
  return type.kind == kUuid ? iceberg::ParseValue(text, type) : std::nullopt;
}

// The key in the very spelling, or else the only one in another case.
const JsonValue* MemberFor(const JsonValue& object, const Field& field) {
  const JsonValue* found = nullptr;
  int exact = 0;
  int others = 0;
  for (const JsonValue& member : object.children) {
    if (member.key.size() != field.name.size()) continue;
    if (member.key == field.name) {
      found = &member;
      ++exact;
    } else if (exact == 0 && EqualsIgnoringCase(member.key, field.name)) {
      found = &member;
      ++others;
    }
  }
  if (exact > 1 || (exact == 0 && others > 1))
    throw BadRecord("Iceberg.DuplicateKey", fmt::format("two keys stand for {}", Quoted(field.name)));
  return found;
}

void PutValue(const JsonValue& value, const Field& field, std::string& row);

void PutMember(const JsonValue* member, const Field& field, std::string& row) {
  if (member != nullptr) return PutValue(*member, field, row);
  if (field.required && !field.write_default)
    throw BadRecord(kMissingColumn, fmt::format("the record lacks {}", Quoted(field.name)));
  field.write_default ? cells::Default(row) : cells::Null(row);
}

void PutNested(const JsonValue& value, const Field& field, std::string& row) {
  const std::vector<Field>& parts = field.type.fields;
  if (value.kind != (field.type.kind == kList ? Kind::kArray : Kind::kObject)) Misfit(field, value);
  const size_t begun = cells::Begin(row);
  if (field.type.kind == kStruct) {
    for (const Field& part : parts) PutMember(MemberFor(value, part), part, row);
  } else if (field.type.kind == kList) {
    for (const JsonValue& item : value.children) PutValue(item, parts[0], row);
  } else {
    std::set<std::string> keys;
    for (const JsonValue& entry : value.children) {
      const size_t start = row.size();
      PutValue({.kind = Kind::kString, .text = entry.key}, parts[0], row);
      if (!keys.insert(row.substr(start)).second)
        throw BadRecord("Iceberg.DuplicateKey",
                        fmt::format("{} has the key {} twice", Quoted(field.name), Quoted(entry.key)));
      PutValue(entry, parts[1], row);
    }
  }
  cells::End(row, begun);
}

void PutValue(const JsonValue& value, const Field& field, std::string& row) {
  if (value.kind == Kind::kNull) {
    if (field.required)
      throw BadRecord(kMissingColumn, fmt::format("{} is null, but the table requires it", Quoted(field.name)));
    return cells::Null(row);
  }
  if (field.type.IsNested()) return PutNested(value, field, row);
  if (field.type.kind == kString)
    return value.IsNested() ? cells::Bytes(row, value.Print()) : cells::Bytes(row, value.text);
  const bool is_bytes = field.type.kind == kBinary || field.type.kind == kFixed;
  const bool may_fit = is_bytes ? value.kind == Kind::kString : !value.IsNested();
  const std::optional<Value> scalar = may_fit ? ReadScalar(value.text, field.type) : std::nullopt;
  scalar ? cells::Put(row, *scalar) : Misfit(field, value);
}

}  // namespace

void EncodeRecord(const JsonValue& object, const iceberg::Schema& schema, std::span<const size_t> key, bool only_key,
                  std::string& row) {
  row.clear();
  bool any = false;
  for (size_t i = 0; i < schema.fields.size(); ++i) {
    const Field& field = schema.fields[i];
    const bool is_key = std::ranges::count(key, i) > 0;
    if (only_key && !is_key) {
      cells::Null(row);
      continue;
    }
    const JsonValue* member = MemberFor(object, field);
    if (is_key && member == nullptr)
      throw BadRecord(kMissingColumn, fmt::format("the record lacks the key {}", Quoted(field.name)));
    any = any || member != nullptr;
    PutMember(member, field, row);
  }
  if (!any) throw BadRecord(kMissingColumn, "none of the record's keys is a column of the table");
}

}  // namespace firn::ingest::firehose

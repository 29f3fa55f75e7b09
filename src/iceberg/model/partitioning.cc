#include "iceberg/model/partitioning.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "iceberg/model/calendar.h"
#include "iceberg/model/value_text.h"
#include "platform/base/encoding.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

// Keeps a path within a key's 1,024 bytes. File names are unique, so partitions may share a folder.
constexpr size_t kMaxPathSegmentBytes = 128;
constexpr size_t kMaxPathBytes = 640;

// MurmurHash3, the 32-bit x86 variant with seed 0.
uint32_t Murmur3(std::string_view bytes) {
  const auto scramble = [](std::string_view block) {
    uint32_t word = 0;
    if (!block.empty()) std::memcpy(&word, block.data(), block.size());
    return std::rotl(word * 0xCC9E2D51U, 15) * 0x1B873593U;
  };
  uint32_t hash = 0;
  std::string_view rest = bytes;
  for (; rest.size() >= 4; rest.remove_prefix(4))
    hash = (std::rotl(hash ^ scramble(rest.substr(0, 4)), 13) * 5) + 0xE6546B64U;
  hash ^= scramble(rest) ^ static_cast<uint32_t>(bytes.size());
  hash = (hash ^ (hash >> 16)) * 0x85EBCA6BU;
  hash = (hash ^ (hash >> 13)) * 0xC2B2AE35U;
  return hash ^ (hash >> 16);
}

uint32_t HashOf(const Value& value, const Type& source) {
  if (const auto* bytes = std::get_if<std::string>(&value)) return Murmur3(*bytes);
  const auto* number = std::get_if<int64_t>(&value);
  if (number == nullptr) return Murmur3(ToBytes(value, source));
  // Every integer is hashed as a long, and nanoseconds as the microsecond that they lie in.
  const int64_t wide = source.IsTimestamp() ? FloorDivide(*number, UnitsPerSecond(source) / 1'000'000) : *number;
  return Murmur3({reinterpret_cast<const char*>(&wide), sizeof wide});
}

Value Truncate(const Value& value, const Type& source, int32_t width) {
  if (const auto* bytes = std::get_if<std::string>(&value)) {
    if (source.kind != TypeKind::kString) return bytes->substr(0, static_cast<size_t>(width));
    return std::string(FirstCodePoints(*bytes, static_cast<size_t>(width)));
  }
  const auto* decimal = std::get_if<Int128>(&value);
  const Int128 number = decimal != nullptr ? *decimal : std::get<int64_t>(value);
  const Int128 floored = number - (((number % width) + width) % width);
  if (decimal != nullptr) return floored;
  if (floored < (source.kind == TypeKind::kInt ? INT32_MIN : INT64_MIN)) {
    Fail(Code::kInvalid, "truncate[{}] of {} is below the lowest {}", width, number, source.Name());
  }
  return static_cast<int64_t>(floored);
}

int64_t CountTime(TransformKind unit, int64_t value, const Type& source) {
  if (unit == TransformKind::kHour) {
    const int64_t hours = FloorDivide(value, 3600 * UnitsPerSecond(source));
    if (!std::in_range<int32_t>(hours)) Fail(Code::kInvalid, "{} is too far off for hour", FormatValue(value, source));
    return hours;
  }
  const int64_t days = source.IsTimestamp() ? FloorDivide(value, 86'400 * UnitsPerSecond(source)) : value;
  if (unit == TransformKind::kDay) return days;
  const CivilDate date = DateOfDay(days);
  return unit == TransformKind::kYear ? date.year - 1970 : ((date.year - 1970) * 12) + date.month - 1;
}

std::string DescribeValue(const Transform& transform, const Value& value, const Type& type) {
  const auto* count = std::get_if<int64_t>(&value);
  if (count != nullptr && transform.kind == TransformKind::kYear) return fmt::format("{:04}", 1970 + *count);
  if (count != nullptr && transform.kind == TransformKind::kMonth) {
    const int64_t years = FloorDivide(*count, 12);
    return fmt::format("{:04}-{:02}", 1970 + years, *count - (years * 12) + 1);
  }
  if (count != nullptr && transform.kind == TransformKind::kHour) {
    const int64_t days = FloorDivide(*count, 24);
    return fmt::format("{}-{:02}", FormatValue(days, {TypeKind::kDate}), *count - (days * 24));
  }
  return FormatValue(value, type);
}

}  // namespace

Value ApplyTransform(const Transform& transform, const Value& value, const Type& source) {
  if (transform.kind == TransformKind::kUnknown)
    Fail(Code::kInvalid, "unknown transform {}", Excerpt(transform.Name()));
  if (IsNull(value) || transform.kind == TransformKind::kVoid) return {};
  if (transform.kind == TransformKind::kIdentity) return value;
  if (transform.kind == TransformKind::kBucket) return int64_t{HashOf(value, source) & INT32_MAX} % transform.argument;
  if (transform.kind == TransformKind::kTruncate) return Truncate(value, source, transform.argument);
  return CountTime(transform.kind, std::get<int64_t>(value), source);
}

Type ResultType(const Transform& transform, const Type& source) {
  switch (transform.kind) {
    case TransformKind::kIdentity:
    case TransformKind::kTruncate:
      return source;
    case TransformKind::kVoid:
      return Transform().Accepts(source) && source.kind != TypeKind::kUnknown ? source : Type{TypeKind::kInt};
    case TransformKind::kDay:
      return {TypeKind::kDate};
    case TransformKind::kUnknown:
      return {TypeKind::kUnknown};
    default:
      return {TypeKind::kInt};
  }
}

const Field* FindFieldInAnySchema(const TableMetadata& table, FieldId id) {
  if (const Field* current = table.CurrentSchema().Find(id)) return current;
  const Schema* older = table.schemas.FindLast([id](const Schema& schema) { return schema.Find(id) != nullptr; });
  return older != nullptr ? older->Find(id) : nullptr;
}

std::vector<Field> PartitionFields(const TableMetadata& table, const PartitionSpec& spec) {
  std::vector<Field> fields;
  for (const PartitionField& field : spec.fields) {
    const Field* source = FindFieldInAnySchema(table, field.source_id);
    fields.push_back({field.id, field.name, ResultType(field.transform, source != nullptr ? source->type : Type())});
  }
  return fields;
}

std::string PartitionPath(const PartitionSpec& spec, const std::vector<Field>& fields, const Partition& partition) {
  const auto escape = [](std::string_view text) {
    std::string escaped = PercentEncode(text);
    for (size_t kept = kMaxPathSegmentBytes; escaped.size() > kMaxPathSegmentBytes; kept /= 2) {
      escaped = PercentEncode(FirstCodePoints(text, kept));
    }
    return escaped;
  };
  std::string path;
  for (size_t i = 0; i < spec.fields.size(); ++i) {
    const std::string text = DescribeValue(spec.fields[i].transform, partition.at(i), fields.at(i).type);
    const std::string segment = fmt::format("{}{}={}", i == 0 ? "" : "/", escape(spec.fields[i].name), escape(text));
    if (path.size() + segment.size() > kMaxPathBytes) break;
    path += segment;
  }
  return path;
}

std::string PartitionKey(SpecId spec, const Partition& partition) {
  std::string key = std::to_string(spec.value);
  for (const Value& value : partition) {
    // Any type that is not narrow will do, as the values say the rest.
    const std::string bytes = IsNull(value) || IsNan(value) ? "" : ToBytes(value, {TypeKind::kLong});
    key.append("/")
        .append(std::to_string(value.index()))
        .append(std::to_string(bytes.size()))
        .append(":")
        .append(bytes);
  }
  return key;
}

bool IsUnpartitioned(const PartitionSpec& spec) {
  return std::ranges::all_of(spec.fields,
                             [](const auto& field) { return field.transform.kind == TransformKind::kVoid; });
}

}  // namespace firn::iceberg

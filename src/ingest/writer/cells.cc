#include "ingest/writer/cells.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_nested.h>
#include <arrow/array/array_primitive.h>
#include <xxhash.h>

#include <algorithm>
#include <cstring>

#include "iceberg/data/arrow_types.h"
#include "ingest/files/column_builder.h"
#include "platform/base/error.h"
#include "platform/base/random.h"

namespace firn::ingest {
namespace cells {
namespace {

// A cell is one of these, and then its value. Bytes and nested cells have their length first.
enum Tag : char { kNull, kDefault, kUnchanged, kFalse, kTrue, kInteger, kReal, kDecimal, kBytes, kNested };
using Length = uint32_t;
constexpr size_t kHeadBytes = 1 + sizeof(Length);
constexpr std::string_view kNullCell("\0", 1);

template <typename T>
void PutFixed(std::string& row, Tag tag, T value) {
  std::array<char, 1 + sizeof value> bytes{tag};
  std::memcpy(&bytes[1], &value, sizeof value);
  row.append(bytes.data(), bytes.size());
}

template <typename T>
T Fixed(std::string_view cell) {
  T value{};
  std::memcpy(&value, &cell[1], sizeof value);
  return value;
}

Length Checked(size_t bytes) {
  if (bytes > INT32_MAX) Fail(Code::kTooLarge, "a value has over 2 GiB");
  return static_cast<Length>(bytes);
}

void AppendCell(ColumnBuilder& column, std::string_view cell) {
  switch (cell.front()) {
    case kNull:
      return column.AppendNull();
    case kDefault:
      return column.AppendDefault();
    case kBytes:
      return column.AppendBytes(cell.substr(kHeadBytes));
    case kNested:
      return AppendRow(column, cell.substr(kHeadBytes));
    default:
      FIRN_CHECK(cell.front() != kUnchanged);
      return column.AppendValue(ValueOf(cell));
  }
}

template <typename Array>
const Array& As(const arrow::Array& column) {
  return static_cast<const Array&>(column);
}

void NestedFromArrow(std::string& row, const arrow::Array& column, int64_t index) {
  const size_t begun = Begin(row);
  if (column.type_id() == arrow::Type::STRUCT) {
    for (const auto& field : As<arrow::StructArray>(column).fields()) FromArrow(row, *field, index);
  } else {
    const auto& list = As<arrow::ListArray>(column);
    for (int64_t item = list.value_offset(index); item < list.value_offset(index + 1); ++item) {
      if (column.type_id() == arrow::Type::MAP) FromArrow(row, *As<arrow::MapArray>(column).keys(), item);
      FromArrow(row, column.type_id() == arrow::Type::MAP ? *As<arrow::MapArray>(column).items() : *list.values(),
                item);
    }
  }
  End(row, begun);
}

}  // namespace

void Null(std::string& row) { row.push_back(kNull); }
void Default(std::string& row) { row.push_back(kDefault); }
void Unchanged(std::string& row) { row.push_back(kUnchanged); }

void Bytes(std::string& row, std::string_view bytes) {
  PutFixed(row, kBytes, Checked(bytes.size()));
  row += bytes;
}

void Put(std::string& row, const iceberg::Value& value) {
  if (const auto* integer = std::get_if<int64_t>(&value)) return PutFixed(row, kInteger, *integer);
  if (const auto* real = std::get_if<double>(&value)) return PutFixed(row, kReal, *real);
  if (const auto* unscaled = std::get_if<iceberg::Int128>(&value)) return PutFixed(row, kDecimal, *unscaled);
  if (const auto* bytes = std::get_if<std::string>(&value)) return Bytes(row, *bytes);
  if (iceberg::IsNull(value)) return Null(row);
  row.push_back(std::get<bool>(value) ? kTrue : kFalse);
}

size_t Begin(std::string& row) {
  PutFixed(row, kNested, Length{0});
  return row.size();
}

void End(std::string& row, size_t begun) {
  const Length length = Checked(row.size() - begun);
  std::memcpy(&row[begun - sizeof length], &length, sizeof length);
}

void FromArrow(std::string& row, const arrow::Array& column, int64_t index) {
  if (column.IsNull(index)) return Null(row);
  switch (column.type_id()) {
    case arrow::Type::INT64:
      return PutFixed(row, kInteger, As<arrow::Int64Array>(column).Value(index));
    case arrow::Type::STRING:
      return Bytes(row, As<arrow::StringArray>(column).GetView(index));
    case arrow::Type::STRUCT:
    case arrow::Type::LIST:
    case arrow::Type::MAP:
      return NestedFromArrow(row, column, index);
    default:
      return Put(row, iceberg::ValueAt(column, index));
  }
}

std::string_view Take(std::string_view& row) {
  if (row.empty()) return kNullCell;
  size_t size = 1;
  if (row.front() >= kBytes) {
    size = kHeadBytes + Fixed<Length>(row);
  } else if (row.front() >= kInteger) {
    size += row.front() == kDecimal ? sizeof(iceberg::Int128) : sizeof(int64_t);
  }
  const std::string_view cell = row.substr(0, size);
  row.remove_prefix(size);
  return cell;
}

bool IsNull(std::string_view cell) { return cell.front() == kNull; }

bool HasUnchanged(std::string_view row) {
  while (!row.empty()) {
    if (Take(row).front() == kUnchanged) return true;
  }
  return false;
}

iceberg::Value ValueOf(std::string_view cell) {
  switch (cell.front()) {
    case kFalse:
    case kTrue:
      return cell.front() == kTrue;
    case kInteger:
      return Fixed<int64_t>(cell);
    case kReal:
      return Fixed<double>(cell);
    case kDecimal:
      return Fixed<iceberg::Int128>(cell);
    case kBytes:
      return std::string(cell.substr(kHeadBytes));
    default:
      return {};
  }
}

void AppendRow(ColumnBuilder& rows, std::string_view row) {
  const iceberg::Type& type = rows.field().type;
  const size_t width = type.fields.size();
  if (type.kind == iceberg::TypeKind::kStruct) {
    for (size_t field = 0; field < width; ++field) AppendCell(rows.child(field), Take(row));
  } else {
    for (size_t part = 0; !row.empty(); ++part) AppendCell(rows.child(part % width), Take(row));
  }
  rows.EndNested();
}

std::string Complete(std::string_view row, std::string_view earlier, const iceberg::Schema& schema) {
  std::vector<std::string_view> merged;
  std::vector<std::string_view> kept;
  std::optional<size_t> rescue;
  std::string_view rescued_before;
  for (const iceberg::Field& field : schema.fields) {
    const std::string_view cell = Take(row);
    const std::string_view old = Take(earlier);
    if (cell.front() == kUnchanged) kept.emplace_back(field.name);
    if (field.name == kRescueColumn && old.front() == kNested) {
      rescue = merged.size();
      rescued_before = old.substr(kHeadBytes);
    }
    merged.push_back(cell.front() == kUnchanged ? old : cell);
  }
  std::string carried;
  while (!rescued_before.empty()) {
    const std::string_view name = Take(rescued_before);
    const std::string_view text = Take(rescued_before);
    if (std::ranges::count(kept, name.substr(kHeadBytes)) > 0) carried.append(name).append(text);
  }
  std::string whole;
  for (size_t i = 0; i < merged.size(); ++i) {
    if (i != rescue || carried.empty()) {
      whole += merged[i];
      continue;
    }
    const size_t begun = Begin(whole);
    whole.append(IsNull(merged[i]) ? "" : merged[i].substr(kHeadBytes)).append(carried);
    End(whole, begun);
  }
  return whole;
}

}  // namespace cells

iceberg::Type RescueType() {
  const iceberg::Type text{iceberg::TypeKind::kString};
  return {.kind = iceberg::TypeKind::kMap,
          .fields = {{.name = "key", .type = text, .required = true}, {.name = "value", .type = text}}};
}

// No hash is stored, so the seed can be one that nobody could choose keys for.
KeyHash KeyHash::Of(std::string_view cells) {
  static const uint64_t seed = std::hash<std::string>()(RandomBytes(16));
  const XXH128_hash_t hash = XXH3_128bits_withSeed(cells.data(), cells.size(), seed);
  return {hash.high64, static_cast<uint32_t>(hash.low64)};
}

}  // namespace firn::ingest

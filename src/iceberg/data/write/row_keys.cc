#include "iceberg/data/write/row_keys.h"

#include <arrow/array/builder_binary.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"

namespace firn::iceberg {
namespace {

constexpr uint64_t kSignBit = uint64_t{1} << 63;

void AppendBigEndian(uint64_t bits, std::string& key) {
  bits = __builtin_bswap64(bits);
  key.append(reinterpret_cast<const char*>(&bits), sizeof bits);
}

// Bytes that order as Compare does, none of which start those of another value.
void AppendAscending(const Value& value, std::string& key) {
  if (const auto* number = std::get_if<int64_t>(&value)) {
    AppendBigEndian(static_cast<uint64_t>(*number) ^ kSignBit, key);
  } else if (const auto* real = std::get_if<double>(&value)) {
    const uint64_t bits = std::isnan(*real) ? ~kSignBit : std::bit_cast<uint64_t>(*real);
    AppendBigEndian((bits & kSignBit) != 0 ? ~bits : bits ^ kSignBit, key);
  } else if (const auto* decimal = std::get_if<Int128>(&value)) {
    AppendBigEndian(static_cast<uint64_t>(*decimal >> 64) ^ kSignBit, key);
    AppendBigEndian(static_cast<uint64_t>(*decimal), key);
  } else if (const auto* bytes = std::get_if<std::string>(&value)) {
    for (const char byte : *bytes) {
      key.push_back(byte);
      if (byte == 0) key.push_back(1);
    }
    key.append(2, 0);
  } else {
    key.push_back(std::get<bool>(value) ? 1 : 0);
  }
}

void Append(const Value& value, const SortField& order, std::string& key) {
  key.push_back(IsNull(value) == order.nulls_first ? 0 : 1);
  if (IsNull(value)) return;
  const size_t start = key.size();
  AppendAscending(value, key);
  if (!order.descending) return;
  for (size_t i = start; i < key.size(); ++i) key[i] = static_cast<char>(~key[i]);
}

bool IsUnknown(const SortField& field) { return field.transform.kind == TransformKind::kUnknown; }

}  // namespace

RowKeys::RowKeys(const PartitionSpec& spec, const std::vector<SortField>& order, const StoredSchema& stored)
    : partition_parts_(spec.fields.size()) {
  const auto add = [&](const SortField& field) {
    const bool is_void = field.transform.kind == TransformKind::kVoid;
    const ColumnPath path = is_void ? ColumnPath() : FindColumn(stored.schema(), field.source_id);
    parts_.push_back({field, path, path.empty() ? Type() : stored.schema().Find(field.source_id)->type});
  };
  for (const PartitionField& field : spec.fields) {
    add({field.source_id, field.transform});
    if (IsUnknown(parts_.back().order)) {
      Fail(Code::kInvalid, "the partition field {} has the unknown transform {}", field.name,
           Excerpt(field.transform.Name()));
    }
  }
  if (std::ranges::none_of(order, IsUnknown)) std::ranges::for_each(order, add);
}

bool RowKeys::partitions() const {
  return std::ranges::any_of(std::span(parts_).first(partition_parts_),
                             [](const Part& part) { return !part.path.empty(); });
}

std::shared_ptr<arrow::Array> RowKeys::KeysOf(const Batch& batch) const {
  arrow::ArrayVector columns;
  for (const Part& part : parts_) columns.push_back(part.path.empty() ? nullptr : ColumnAt(batch, part.path));
  arrow::BinaryBuilder keys;
  Must(keys.Reserve(batch->num_rows()));
  std::string key;
  for (int64_t row = 0; row < batch->num_rows(); ++row) {
    key.clear();
    for (size_t i = 0; i < parts_.size(); ++i) {
      const Part& part = parts_[i];
      const Value value = columns[i] ? ValueAt(*columns[i], row) : Value();
      Append(ApplyTransform(part.order.transform, value, part.source), part.order, key);
    }
    Must(keys.Append(key));
  }
  return Must(keys.Finish());
}

Partition RowKeys::PartitionOf(const Batch& batch, int64_t row) const {
  Partition partition;
  for (const Part& part : std::span(parts_).first(partition_parts_)) {
    const Value value = part.path.empty() ? Value() : ValueAt(*ColumnAt(batch->Slice(row, 1), part.path), 0);
    partition.push_back(ApplyTransform(part.order.transform, value, part.source));
  }
  return partition;
}

std::string RowKeys::PrefixOf(const Partition& partition) {
  std::string prefix;
  for (const Value& value : partition) Append(value, {}, prefix);
  return prefix;
}

}  // namespace firn::iceberg

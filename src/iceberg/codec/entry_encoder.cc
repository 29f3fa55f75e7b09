#include "iceberg/codec/entry_encoder.h"

#include <algorithm>

#include "iceberg/codec/avro/schema_text.h"
#include "iceberg/codec/avro/values.h"
#include "iceberg/codec/manifest_fields.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

using namespace avro;

// Version 1 requires the field, and nothing reads it.
constexpr int64_t kNominalBlockBytes = 64 << 20;

template <typename T>
void WriteMetric(Encoder& out, const std::vector<ColumnMetrics>& columns, std::optional<T> ColumnMetrics::* metric) {
  const auto has_it = [metric](const ColumnMetrics& column) { return (column.*metric).has_value(); };
  const auto count = static_cast<size_t>(std::ranges::count_if(columns, has_it));
  if (!out.Present(count > 0)) return;
  out.Array(count, [&] {
    for (const ColumnMetrics& column : columns) {
      if (!has_it(column)) continue;
      out.Long(column.id.value);
      if constexpr (std::is_same_v<T, int64_t>) {
        out.Long(*(column.*metric));
      } else {
        out.Bytes(*(column.*metric));
      }
    }
  });
}

template <typename T, typename ToNumber = std::identity>
void WriteNumbers(Encoder& out, const std::vector<T>& items, ToNumber to_number = {}) {
  if (!out.Present(!items.empty())) return;
  out.Array(items.size(), [&] {
    for (const T& item : items) out.Long(std::invoke(to_number, item));
  });
}

}  // namespace

std::string EntryEncoder::AvroSchema() const {
  using namespace entry_field;
  std::vector<std::string> fields = {RequiredField(kStatus, "status", kIntType)};
  if (version_ == 1) {
    fields.push_back(RequiredField(kSnapshotId, "snapshot_id", kLongType));
  } else {
    fields.push_back(OptionalField(kSnapshotId, "snapshot_id", kLongType));
    fields.push_back(OptionalField(kDataSequence, "sequence_number", kLongType));
    fields.push_back(OptionalField(kFileSequence, "file_sequence_number", kLongType));
  }
  fields.push_back(RequiredField(kDataFile, "data_file", FileSchema()));
  return RecordType("manifest_entry", fields);
}

void EntryEncoder::Write(Encoder& out, const ManifestEntry& entry) const {
  out.Long(static_cast<int>(entry.status));
  if (version_ == 1) {
    out.Long(entry.snapshot_id.value);
  } else {
    if (entry.status == EntryStatus::kExisting && !entry.data_sequence) {
      Fail(Code::kInvalid, "the existing file {} needs its sequence number", entry.file.path);
    }
    out.OptionalLong(entry.snapshot_id.value);
    out.OptionalLong(entry.data_sequence);
    out.OptionalLong(entry.file_sequence);
  }
  WriteFile(out, entry.file);
}

std::string EntryEncoder::FileSchema() const {
  using namespace file_field;
  std::vector<std::string> fields;
  if (version_ >= 2) fields.push_back(RequiredField(kContent, "content", kIntType));
  fields.push_back(RequiredField(kPath, "file_path", kStringType));
  fields.push_back(RequiredField(kFormat, "file_format", kStringType));
  fields.push_back(RequiredField(kPartition, "partition", TupleType("r102", partition_fields_)));
  fields.push_back(RequiredField(kRecordCount, "record_count", kLongType));
  fields.push_back(RequiredField(kSize, "file_size_in_bytes", kLongType));
  if (version_ == 1) fields.push_back(RequiredField(kBlockSize, "block_size_in_bytes", kLongType));
  fields.push_back(OptionalField(kColumnSizes, "column_sizes", IntMapType(117, 118, kLongType)));
  fields.push_back(OptionalField(kValueCounts, "value_counts", IntMapType(119, 120, kLongType)));
  fields.push_back(OptionalField(kNullCounts, "null_value_counts", IntMapType(121, 122, kLongType)));
  fields.push_back(OptionalField(kNanCounts, "nan_value_counts", IntMapType(138, 139, kLongType)));
  fields.push_back(OptionalField(kLowerBounds, "lower_bounds", IntMapType(126, 127, kBytesType)));
  fields.push_back(OptionalField(kUpperBounds, "upper_bounds", IntMapType(129, 130, kBytesType)));
  fields.push_back(OptionalField(kKeyMetadata, "key_metadata", kBytesType));
  fields.push_back(OptionalField(kSplitOffsets, "split_offsets", ListType(133, kLongType)));
  if (version_ >= 2) fields.push_back(OptionalField(kEqualityIds, "equality_ids", ListType(136, kIntType)));
  fields.push_back(OptionalField(kSortOrderId, "sort_order_id", kIntType));
  if (version_ >= 3) fields.push_back(OptionalField(kFirstRowId, "first_row_id", kLongType));
  if (version_ >= 2) fields.push_back(OptionalField(kReferencedDataFile, "referenced_data_file", kStringType));
  if (version_ >= 3) {
    fields.push_back(OptionalField(kContentOffset, "content_offset", kLongType));
    fields.push_back(OptionalField(kContentSize, "content_size_in_bytes", kLongType));
  }
  return RecordType("r2", fields);
}

void EntryEncoder::WriteFile(Encoder& out, const DataFile& file) const {
  if (file.IsVector() && version_ < 3) Fail(Code::kInvalid, "deletion vectors need format version 3");
  if (file.partition.size() != partition_fields_.size()) {
    Fail(Code::kInvalid, "{} has {} partition values, but its spec has {} fields", file.path, file.partition.size(),
         partition_fields_.size());
  }
  if (version_ >= 2) out.Long(static_cast<int>(file.content));
  out.Bytes(file.path);
  out.Bytes(kFileFormatNames.at(static_cast<size_t>(file.format)));
  for (size_t i = 0; i < file.partition.size(); ++i) WriteOptionalValue(out, partition_fields_[i], file.partition[i]);
  out.Long(file.record_count);
  out.Long(file.size_bytes);
  if (version_ == 1) out.Long(kNominalBlockBytes);
  WriteMetric(out, file.metrics, &ColumnMetrics::size_bytes);
  WriteMetric(out, file.metrics, &ColumnMetrics::value_count);
  WriteMetric(out, file.metrics, &ColumnMetrics::null_count);
  WriteMetric(out, file.metrics, &ColumnMetrics::nan_count);
  WriteMetric(out, file.metrics, &ColumnMetrics::lower_bound);
  WriteMetric(out, file.metrics, &ColumnMetrics::upper_bound);
  out.OptionalBytes(file.key_metadata);
  WriteNumbers(out, file.split_offsets);
  if (version_ >= 2) WriteNumbers(out, file.equality_ids, &FieldId::value);
  if (out.Present(file.sort_order_id.has_value())) out.Long(file.sort_order_id->value);
  if (version_ >= 3) out.OptionalLong(file.first_row_id);
  if (version_ >= 2) out.OptionalBytes(file.referenced_data_file);
  if (version_ >= 3) {
    out.OptionalLong(file.content_offset);
    out.OptionalLong(file.content_size_bytes);
  }
}

}  // namespace firn::iceberg

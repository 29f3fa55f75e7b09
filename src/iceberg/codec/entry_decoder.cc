#include "iceberg/codec/entry_decoder.h"

#include <algorithm>
#include <span>

#include "iceberg/codec/avro/values.h"
#include "iceberg/codec/manifest_fields.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

using avro::Decoder;
using avro::Node;

// Columns with metrics, split offsets or equality ids, in one entry.
constexpr size_t kMaxItems = 100'000;

template <typename T>
T& Append(std::vector<T>& items, const Node& field) {
  if (items.size() == kMaxItems) field.Reject(fmt::format("has more than {} items", kMaxItems));
  return items.emplace_back();
}

// For EntryStatus and Content.
template <typename ThreeValued>
ThreeValued ReadChoice(Decoder& in, const Node& field) {
  const int64_t number = in.Long(field);
  if (number < 0 || number > 2) field.Reject(fmt::format("has the unknown value {}", number));
  return static_cast<ThreeValued>(number);
}

FileFormat ReadFormat(Decoder& in, const Node& field) {
  const std::string_view name = in.Bytes(field);
  for (size_t i = 0; i < kFileFormatNames.size(); ++i) {
    if (name == kFileFormatNames[i] || EqualsIgnoringCase(name, kFileFormatNames[i])) return static_cast<FileFormat>(i);
  }
  field.Reject("has the unknown value " + Excerpt(name));
}

template <typename ReadElement>
void ReadList(Decoder& in, const Node& list, const ReadElement& read_element) {
  if (list.kind != avro::Kind::kArray) list.Reject("is not an array");
  const Node& element = list.children.front();
  in.ForEachItem(list, [&] {
    if (!in.IsPresent(element)) list.Reject("holds a null");
    read_element(element);
  });
}

bool IsMetric(const Node& field) {
  using namespace file_field;
  return field.id == kColumnSizes || field.id == kValueCounts || field.id == kNullCounts || field.id == kNanCounts ||
         field.id == kLowerBounds || field.id == kUpperBounds;
}

void RequireIntMap(const Node& map) {
  if (map.kind == avro::Kind::kNull) return;
  if (map.kind != avro::Kind::kArray || map.children.front().kind != avro::Kind::kRecord ||
      map.children.front().children.size() != 2) {
    map.Reject("is not an array of keys and values");
  }
}

// As a new DataFile, but for the memory that it keeps.
void Reset(DataFile& file) {
  DataFile fresh{.path = std::move(file.path),
                 .partition = std::move(file.partition),
                 .metrics = std::move(file.metrics),
                 .split_offsets = std::move(file.split_offsets)};
  fresh.path.clear();
  fresh.partition.clear();
  fresh.metrics.clear();
  fresh.split_offsets.clear();
  file = std::move(fresh);
}

// Finds or adds columns while one metric is read. Writers mostly list them in order, which needs no search.
class ColumnFinder {
 public:
  ColumnFinder(std::vector<ColumnMetrics>& columns, const Node& map)
      : columns_(columns), map_(map), sorted_(columns.size()) {}

  ColumnMetrics& Find(FieldId id) {
    if (next_ >= sorted_ || columns_[next_].id != id) {
      const auto known = std::span(columns_).first(sorted_);
      next_ = static_cast<size_t>(std::ranges::lower_bound(known, id, {}, &ColumnMetrics::id) - known.begin());
    }
    if (next_ < sorted_ && columns_[next_].id == id) return columns_[next_++];
    in_order_ = in_order_ && (columns_.empty() || columns_.back().id < id);
    ColumnMetrics& added = Append(columns_, map_);
    added.id = id;
    return added;
  }

  void RestoreOrder() {
    if (in_order_) return;
    std::ranges::sort(columns_, {}, &ColumnMetrics::id);
    if (std::ranges::adjacent_find(columns_, {}, &ColumnMetrics::id) != columns_.end()) map_.Reject("repeats a column");
  }

 private:
  std::vector<ColumnMetrics>& columns_;
  const Node& map_;
  size_t sorted_;
  size_t next_ = 0;
  bool in_order_ = true;
};

}  // namespace

EntryDecoder::EntryDecoder(const Node& schema, std::vector<Field> partition_fields,
                           std::optional<std::vector<FieldId>> metrics_of)
    : schema_(schema), partition_fields_(std::move(partition_fields)), metrics_of_(std::move(metrics_of)) {
  if (metrics_of_) {
    std::ranges::sort(*metrics_of_);
    for (const FieldId id : *metrics_of_) maybe_wanted_.set(static_cast<uint8_t>(id.value));
  }
  schema.RequireFields({entry_field::kStatus, entry_field::kDataFile});
  const Node& file = *schema.Find(entry_field::kDataFile);
  file.RequireFields({file_field::kPath, file_field::kFormat, file_field::kRecordCount, file_field::kSize});
  for (const Node& field : file.children) {
    if (IsMetric(field)) RequireIntMap(field);
  }
  if (partition_fields_.empty()) return;
  file.RequireFields({file_field::kPartition});
  MatchPartitionFields(*file.Find(file_field::kPartition));
}

void EntryDecoder::MatchPartitionFields(const Node& tuple) {
  tuple.RequireFields({});
  partition_slots_.resize(tuple.children.size());
  for (size_t slot = 0; slot < partition_fields_.size(); ++slot) {
    const Field& wanted = partition_fields_[slot];
    if (const Node* found = tuple.Find(wanted.id.value)) {
      partition_slots_[static_cast<size_t>(found - tuple.children.data())] = slot;
    } else if (wanted.required) {
      tuple.Reject(fmt::format("lacks the partition field {} ({})", wanted.id, wanted.name));
    }
  }
}

void EntryDecoder::Read(Decoder& in, SnapshotId inherited, ManifestEntry& entry) const {
  using namespace entry_field;
  entry.snapshot_id = inherited;
  entry.data_sequence.reset();
  entry.file_sequence.reset();
  for (const Node& field : schema_.children) {
    if (!in.IsPresent(field)) {
      if (field.id == kStatus || field.id == kDataFile) field.Reject("is null");
      continue;
    }
    switch (field.id) {
      case kStatus:
        entry.status = ReadChoice<EntryStatus>(in, field);
        break;
      case kSnapshotId:
        entry.snapshot_id = SnapshotId(in.Long(field));
        break;
      case kDataSequence:
        entry.data_sequence = in.Long(field);
        break;
      case kFileSequence:
        entry.file_sequence = in.Long(field);
        break;
      case kDataFile:
        ReadFile(in, field, entry.file);
        break;
      default:
        in.SkipValue(field);
    }
  }
}

void EntryDecoder::ReadFile(Decoder& in, const Node& record, DataFile& file) const {
  using namespace file_field;
  Reset(file);
  file.partition.resize(partition_fields_.size());
  for (const Node& field : record.children) {
    if (in.IsPresent(field)) {
      ReadFileField(in, field, file);
    } else if (field.id >= kPath && field.id <= kSize && (field.id != kPartition || !partition_fields_.empty())) {
      field.Reject("is null");
    }
  }
}

void EntryDecoder::ReadFileField(Decoder& in, const Node& field, DataFile& file) const {
  using namespace file_field;
  switch (field.id) {
    case kContent:
      file.content = ReadChoice<Content>(in, field);
      break;
    case kPath:
      file.path = in.Bytes(field);
      break;
    case kFormat:
      file.format = ReadFormat(in, field);
      break;
    case kPartition:
      return ReadPartition(in, field, file.partition);
    case kRecordCount:
      file.record_count = in.Long(field);
      break;
    case kSize:
      file.size_bytes = in.Long(field);
      break;
    case kColumnSizes:
      return ReadMetric(in, field, &ColumnMetrics::size_bytes, file.metrics);
    case kValueCounts:
      return ReadMetric(in, field, &ColumnMetrics::value_count, file.metrics);
    case kNullCounts:
      return ReadMetric(in, field, &ColumnMetrics::null_count, file.metrics);
    case kNanCounts:
      return ReadMetric(in, field, &ColumnMetrics::nan_count, file.metrics);
    case kLowerBounds:
      return ReadMetric(in, field, &ColumnMetrics::lower_bound, file.metrics);
    case kUpperBounds:
      return ReadMetric(in, field, &ColumnMetrics::upper_bound, file.metrics);
    case kKeyMetadata:
      file.key_metadata = in.Bytes(field);
      break;
    case kSplitOffsets:
      return ReadList(in, field, [&](const Node& item) { Append(file.split_offsets, field) = in.Long(item); });
    case kEqualityIds:
      return ReadList(in, field, [&](const Node& item) { Append(file.equality_ids, field) = FieldId(in.Int(item)); });
    case kSortOrderId:
      file.sort_order_id = SortOrderId(in.Int(field));
      break;
    case kFirstRowId:
      file.first_row_id = in.Long(field);
      break;
    case kReferencedDataFile:
      file.referenced_data_file = in.Bytes(field);
      break;
    case kContentOffset:
      file.content_offset = in.Long(field);
      break;
    case kContentSize:
      file.content_size_bytes = in.Long(field);
      break;
    default:
      in.SkipValue(field);
  }
}

void EntryDecoder::ReadPartition(Decoder& in, const Node& tuple, Partition& partition) const {
  if (partition_fields_.empty()) return in.SkipValue(tuple);
  for (size_t i = 0; i < tuple.children.size(); ++i) {
    const Node& field = tuple.children[i];
    if (!in.IsPresent(field)) continue;
    if (const std::optional<size_t> slot = partition_slots_[i]) {
      partition[*slot] = avro::ReadValue(in, field, partition_fields_[*slot].type);
    } else {
      in.SkipValue(field);
    }
  }
}

inline bool EntryDecoder::Wants(int32_t id) const {
  return !metrics_of_ ||
         (maybe_wanted_[static_cast<uint8_t>(id)] && std::ranges::binary_search(*metrics_of_, FieldId(id)));
}

template <typename T>
void EntryDecoder::ReadMetric(Decoder& in, const Node& map, std::optional<T> ColumnMetrics::* metric,
                              std::vector<ColumnMetrics>& columns) const {
  if (metrics_of_ && metrics_of_->empty()) return in.SkipValue(map);
  constexpr bool kHoldsNumbers = std::is_same_v<T, int64_t>;
  using View = std::conditional_t<kHoldsNumbers, int64_t, std::string_view>;
  ColumnFinder finder(columns, map);
  const auto keep = [&](int32_t id, View value) {
    if (Wants(id)) (finder.Find(FieldId(id)).*metric).emplace(value);
  };
  if (map.plain_values == (kHoldsNumbers ? avro::Kind::kLong : avro::Kind::kBytes)) {
    in.ForEachPair<View>(map, keep);
  } else {
    ReadList(in, map, [&](const Node& pair) {
      if (!in.IsPresent(pair.children[0])) map.Reject("has a null key");
      const int32_t id = in.Int(pair.children[0]);
      if (!in.IsPresent(pair.children[1])) return;
      if constexpr (kHoldsNumbers) {
        keep(id, in.Long(pair.children[1]));
      } else {
        keep(id, in.Bytes(pair.children[1]));
      }
    });
  }
  finder.RestoreOrder();
}

}  // namespace firn::iceberg

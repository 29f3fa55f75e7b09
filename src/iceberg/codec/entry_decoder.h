#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "iceberg/codec/avro/decoder.h"
#include "iceberg/model/manifest.h"

namespace firn::iceberg {

// Decodes the rows of one manifest, whose schema it resolves once. Fails with kCorrupt.
class EntryDecoder {
 public:
  // The schema must outlive it. It must have the partition fields that are `required`; others that it lacks are null.
  EntryDecoder(const avro::Node& schema, std::vector<Field> partition_fields,
               std::optional<std::vector<FieldId>> metrics_of);

  // Overwrites the whole entry but reuses its memory. A snapshot id that the row lacks is `inherited`.
  void Read(avro::Decoder& in, SnapshotId inherited, ManifestEntry& entry) const;

 private:
  void MatchPartitionFields(const avro::Node& tuple);
  void ReadFile(avro::Decoder& in, const avro::Node& record, DataFile& file) const;
  void ReadFileField(avro::Decoder& in, const avro::Node& field, DataFile& file) const;
  void ReadPartition(avro::Decoder& in, const avro::Node& tuple, Partition& partition) const;
  bool Wants(int32_t id) const;
  template <typename T>
  void ReadMetric(avro::Decoder& in, const avro::Node& map, std::optional<T> ColumnMetrics::* metric,
                  std::vector<ColumnMetrics>& columns) const;

  const avro::Node& schema_;
  std::vector<Field> partition_fields_;
  std::vector<std::optional<size_t>> partition_slots_;  // For each field of the file's tuple, its place in ours.
  std::optional<std::vector<FieldId>> metrics_of_;      // Sorted.
  std::bitset<256> maybe_wanted_;                       // Their lowest bytes, which rule out most other ids at once.
};

}  // namespace firn::iceberg

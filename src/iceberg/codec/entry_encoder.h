#pragma once

#include <string>
#include <vector>

#include "iceberg/codec/avro/encoder.h"
#include "iceberg/model/manifest.h"

namespace firn::iceberg {

// The Avro schema and rows of manifests, for one format version and partition spec.
class EntryEncoder {
 public:
  EntryEncoder(int format_version, std::vector<Field> partition_fields)
      : version_(format_version), partition_fields_(std::move(partition_fields)) {}

  const std::vector<Field>& partition_fields() const { return partition_fields_; }

  std::string AvroSchema() const;
  // Fails with kInvalid if the version or the spec cannot express the entry.
  void Write(avro::Encoder& out, const ManifestEntry& entry) const;

 private:
  std::string FileSchema() const;
  void WriteFile(avro::Encoder& out, const DataFile& file) const;

  int version_;
  std::vector<Field> partition_fields_;
};

}  // namespace firn::iceberg

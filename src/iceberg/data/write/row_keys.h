#pragma once

#include <string>
#include <vector>

#include "iceberg/data/write/stored_schema.h"
#include "iceberg/model/partitioning.h"

namespace firn::iceberg {

// Gives each row a key of bytes that compare as rows are to be written: by partition, then by the sort order. A key
// starts with a partition's prefix exactly if the row is in that partition.
class RowKeys {
 public:
  // Fails with kInvalid if the spec has a transform that is unknown.
  RowKeys(const PartitionSpec& spec, const std::vector<SortField>& order, const StoredSchema& stored);

  bool partitions() const;
  // False also if the order has a transform that is unknown.
  bool sorts() const { return parts_.size() > partition_parts_; }

  // A binary array.
  std::shared_ptr<arrow::Array> KeysOf(const Batch& batch) const;
  Partition PartitionOf(const Batch& batch, int64_t row) const;
  static std::string PrefixOf(const Partition& partition);

 private:
  struct Part {
    SortField order;
    ColumnPath path;  // Empty if it is always null.
    Type source;
  };

  std::vector<Part> parts_;  // The partition's come first.
  size_t partition_parts_;
};

}  // namespace firn::iceberg

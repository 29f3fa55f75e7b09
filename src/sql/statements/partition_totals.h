#pragma once

#include <map>

#include "iceberg/model/data_file.h"
#include "sql/statements/rows.h"

namespace firn::sql::statements {

// The rows of "t$partitions", summed from data files. The table must outlive this.
class PartitionTotals {
 public:
  explicit PartitionTotals(const iceberg::TableMetadata& table);

  iceberg::Schema Schema() const;
  void Add(const iceberg::DataFile& file);
  void WriteTo(Rows& rows) const;

 private:
  // A bound is null once a file with values has none.
  struct Column {
    std::optional<iceberg::Value> lower;
    std::optional<iceberg::Value> upper;
    std::optional<int64_t> nulls = 0;
    std::optional<int64_t> nans = 0;
  };

  struct Total {
    iceberg::Partition partition;
    int64_t rows = 0;
    int64_t files = 0;
    int64_t bytes = 0;
    std::vector<Column> columns;
  };

  iceberg::Partition InAllSpecs(const iceberg::DataFile& file) const;

  const iceberg::TableMetadata& table_;
  std::vector<iceberg::Field> partition_fields_;  // Of all specs.
  std::vector<iceberg::Field> columns_;           // The primitive ones that are not partition values.
  std::map<std::string, Total> totals_;
};

}  // namespace firn::sql::statements

#pragma once

#include <map>
#include <vector>

#include "iceberg/model/expression.h"
#include "iceberg/model/manifest.h"

namespace firn::iceberg {

// Judges manifests and files by a filter, each through its own spec. Thread-safe; the table must outlive it.
//
// A partition value is turned back into a range of its source column, such as the day's first to last microsecond.
// The filter is then asked once, of all that is known, which serves for "may match" and "must match" alike.
class Pruner {
 public:
  // Fails with kInvalid if the filter names a column that it cannot be applied to.
  Pruner(const TableMetadata& table, const Expression& filter);

  bool MightMatch(const ManifestFile& manifest) const;
  // A delete file is judged by its partition alone, since its metrics are not those of the rows that it removes.
  bool MightMatch(const DataFile& file) const;
  bool MustMatch(const DataFile& file) const;

 private:
  struct Layout {
    const PartitionSpec* spec;
    std::vector<Field> fields;
    Expression with_buckets;  // The filter, and what it implies for the spec's bucket fields.
  };

  Expression WithBuckets(const Expression& filter, const PartitionSpec& spec) const;
  const Layout& LayoutOf(SpecId spec) const;
  ColumnRange Range(const Layout& layout, FieldId id, const std::function<ColumnRange(size_t)>& partition_range) const;
  ColumnRange RangeInRows(const DataFile& file, FieldId id) const;

  Expression filter_;
  std::map<FieldId, const Field*> columns_;
  std::map<SpecId, Layout> layouts_;
};

// Fails with kCorrupt if the table lacks it.
const PartitionSpec& SpecOf(const TableMetadata& table, SpecId id);

}  // namespace firn::iceberg

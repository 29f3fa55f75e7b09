#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "iceberg/data/batches.h"
#include "iceberg/model/expression.h"
#include "platform/base/stream.h"

namespace firn::iceberg {

// Rows that follow each other in a file.
struct FileRows {
  Batch batch;  // Null at the end.
  int64_t first_position = 0;
};

// Positions from `first` and below `end`.
struct RowRange {
  int64_t first = 0;
  int64_t end = INT64_MAX;
};

// What to read of a file. Its leaves, the columns that hold no others, are numbered depth first from 0.
struct Selection {
  // What the statistics of some rows say about a leaf, in values of the given type.
  using RangeOfLeaf = std::function<ColumnRange(int leaf, const Type& type)>;

  std::map<int, TypeKind> leaves;  // Each with the type that it will be read as.
  std::function<bool(const RangeOfLeaf&)> might_match;
  RowRange group_starts;  // Only the row groups that start in it. Only for Parquet.
};

// A Parquet, ORC or Avro file, in its own names and types.
class StoredFile {
 public:
  virtual ~StoredFile() = default;

  virtual std::shared_ptr<arrow::Schema> schema() const = 0;
  // Nothing while it is unknown. It is known once Next has reached the end.
  virtual std::optional<int64_t> row_count() const = 0;

  // Called once, before Next. A format may still return more columns and rows than that.
  virtual void Select(const Selection& selection) = 0;
  virtual FileRows Next() = 0;
};

// These and their results also throw their libraries' exceptions.
std::unique_ptr<StoredFile> OpenParquetFile(std::shared_ptr<const RandomAccess> bytes);
std::unique_ptr<StoredFile> OpenOrcFile(std::shared_ptr<const RandomAccess> bytes);
std::unique_ptr<StoredFile> OpenAvroFile(std::shared_ptr<const RandomAccess> bytes);

}  // namespace firn::iceberg

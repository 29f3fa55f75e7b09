#pragma once

#include "iceberg/data/batches.h"
#include "iceberg/model/schema.h"

namespace firn::iceberg {

// A schema as files hold it. Fields of the type `unknown` are left out, unless that would leave a group empty, and a
// variant lists its two parts as fields without ids.
class StoredSchema {
 public:
  explicit StoredSchema(const Schema& given);

  const Schema& schema() const { return stored_; }
  const std::shared_ptr<arrow::Schema>& arrow_schema() const { return arrow_stored_; }

  // Turns a batch of the given schema into one of the stored schema, sharing its buffers. Fails with kInvalid, naming
  // the column, if it has another type or a null where a value is required.
  Batch Conform(const Batch& batch) const;

 private:
  Schema given_;
  Schema stored_;
  std::shared_ptr<arrow::Schema> arrow_given_;
  std::shared_ptr<arrow::Schema> arrow_stored_;
};

// Where a field that lies outside lists and maps is: its index at each level. Empty if the schema lacks it.
using ColumnPath = std::vector<int>;
ColumnPath FindColumn(const Schema& schema, FieldId id);
// One value for each row, which is null also where a struct around it is.
std::shared_ptr<arrow::Array> ColumnAt(const Batch& batch, const ColumnPath& path);

}  // namespace firn::iceberg

#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "iceberg/data/batches.h"
#include "iceberg/data/read/name_mapping.h"
#include "iceberg/model/value.h"

namespace firn::iceberg {

// The values of a file's identity partition fields, by their source columns.
using IdentityValues = std::map<FieldId, Value>;

// A file's column, or as the root all of them, and the fields that it stands for.
struct StoredColumn {
  std::string name;
  std::shared_ptr<arrow::DataType> type;
  std::vector<StoredColumn> children;  // Those of a map are its key and value.
  std::map<FieldId, size_t> child_by_id;
  int first_leaf = 0;  // See Selection.
  int end_leaf = 0;

  // Null if the file does not have the field here.
  const StoredColumn* Find(FieldId id) const;
};

// A column without an id takes the mapping's, unless the partition has a value for that id: the specification puts
// that first.
StoredColumn IdentifyColumns(const arrow::Schema& schema, const NameMapping& mapping, const IdentityValues& identity);

}  // namespace firn::iceberg

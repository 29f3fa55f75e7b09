#pragma once

#include <optional>
#include <string>

#include "catalog/grants/selection.h"

namespace firn::catalog::grants {

struct FilterRecord {
  std::string id;
  TableId table_id;
  std::string name;
  int64_t version = 1;
  Selection selection;

  // Lists are ordered by it.
  std::string Key() const { return table_id.value + "/" + name; }
};

// The statements on `data_filters`.
namespace filter_rows {

std::optional<FilterRecord> Find(db::Transaction& txn, const TableId& table, const std::string& name);
// Fails with kNoSuchEntity.
FilterRecord Get(db::Transaction& txn, const TableRecord& table, const std::string& name);
int64_t Count(db::Transaction& txn, const TableId& table);
// Those of one table, or of all live ones in the account and region of `lake`.
Page<FilterRecord> List(db::Transaction& txn, const BucketName& lake, const std::optional<TableId>& table,
                        const PageRequest& page);
void Put(db::Transaction& txn, const FilterRecord& filter);
// The grants on it go too.
void Delete(db::Transaction& txn, const FilterRecord& filter);

}  // namespace filter_rows
}  // namespace firn::catalog::grants

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/grants/permission.h"
#include "catalog/grants/selection.h"
#include "catalog/state/namespace_rows.h"

namespace firn::catalog::grants {

// What a grant is on, by name. Parts below its level are empty.
struct Target {
  Level level = Level::kCatalog;
  TableName name;
  std::string filter;

  // For messages.
  std::string ToString() const;
};

// The same by ids, which renames keep and namesakes never get.
struct Subject {
  Level level = Level::kCatalog;
  std::string id;                   // Of the catalog, database, table or filter.
  std::optional<TableId> table_id;  // From kTable on.
};

struct Grant {
  std::string principal_id;
  Subject subject;
  Target target;  // As it is called now. Not stored.
  Permissions permissions;
  Permissions grantable;
  std::optional<Selection> selection;  // Of the columns, or the filter's.
  Instant updated_at;
  std::string updated_by;

  // Lists are ordered by it.
  std::string Key() const;
};

// The statements on `grants`.
namespace grant_rows {

std::optional<Grant> Find(db::Transaction& txn, const std::string& principal_id, const Subject& subject);
// Those on the table, its columns and filters, and on all tables of its database.
std::vector<Grant> OnTable(db::Transaction& txn, const std::string& principal_id, const TableRecord& table);
// Whether the table has a filter, or anybody a grant on some of its columns.
bool AnyPartOf(db::Transaction& txn, const TableId& table);

// These two leave out what has been dropped. `lake` gives the account and the region.
std::vector<Grant> OfPrincipal(db::Transaction& txn, const std::string& principal_id, const BucketName& lake);
// With a database, only those in one of that name.
Page<Grant> List(db::Transaction& txn, const BucketName& lake, const std::string& database, const PageRequest& page);

// One without permissions is removed.
void Put(db::Transaction& txn, const Grant& grant);

}  // namespace grant_rows
}  // namespace firn::catalog::grants

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/state/table_rows.h"

namespace firn::catalog {

// The setting that holds a table's Annotations.
inline constexpr std::string_view kAnnotationsSetting = "glue-annotations";

// The statements on `table_versions`.
namespace version_rows {

inline constexpr int64_t kVersionsKept = 100;  // Those of a table's last so many revisions.

struct Version {
  TableRecord record;  // With the revision, metadata_location and modified_at of its time.
  std::optional<std::string> annotations;
};

// Keeps the stored row's version, which is about to be superseded.
void Archive(db::Transaction& txn, const TableRecord& table);
// The present one, and then the earlier ones, newest first.
std::vector<Version> List(db::Transaction& txn, const TableRecord& table);
// Returns whether it was there.
bool Remove(db::Transaction& txn, const TableId& table, int64_t revision);

}  // namespace version_rows

// The statements on `second_names`. A table has one at most.
namespace second_names {

std::optional<TableId> Find(db::Transaction& txn, const TableName& name);
std::optional<TableName> Of(db::Transaction& txn, const TableRecord& table);
void Add(db::Transaction& txn, const TableId& table, const NamespaceId& space, const std::string& name);
void Remove(db::Transaction& txn, const TableId& table);

}  // namespace second_names
}  // namespace firn::catalog

#pragma once

#include "catalog/catalog.h"
#include "catalog/grants/grant_rows.h"

// From the names in a request to the ids that are stored. Nothing here checks rights.
namespace firn::catalog::grants {

// Each fails with the kNoSuch... of the first part that is missing.
TableRecord FindTable(db::Transaction& txn, const TableName& name);
Subject FindSubject(db::Transaction& txn, const Target& target);

// The current one. Fails with kInvalid for a view, or a table without metadata.
iceberg::Schema SchemaOf(Catalog& catalog, const TableRecord& table);

// The schema in which to name a stored selection's columns. It is empty if they can no longer be told.
iceberg::Schema SchemaToShow(Catalog& catalog, const TableRecord& table, const Selection& selection);

}  // namespace firn::catalog::grants

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "catalog/state/table_rows.h"
#include "platform/base/text.h"

// The catalog's things as policies see them.
namespace firn::catalog {

// With the condition keys for its namespace and name. A part of the name that is empty or "*" gives none.
access::Resource ResourceOf(const TableName& name, const TableId& id);
access::Resource ResourceOf(const TableRecord& table);

// What an action of S3 Tables is checked against while no table is at hand: the bucket, or, for what is asked of a
// table that is being created, any table in it.
access::Resource ResourceFor(std::string_view action, const TableName& name);

// Of a table bucket, table or workgroup. Anything else has none.
StringMap ReadResourceTags(db::Transaction& txn, std::string_view arn);

// Of an ordinary bucket or a table's own.
std::optional<std::string> OwnerOfBucket(db::Transaction& txn, const std::string& bucket);

}  // namespace firn::catalog

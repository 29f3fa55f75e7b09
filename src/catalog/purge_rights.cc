#include "catalog/purge_rights.h"

#include "catalog/grants/rules.h"
#include "catalog/grants/second_way.h"
#include "catalog/storage/folders.h"
#include "catalog/warehouse.h"
#include "platform/base/error.h"

namespace firn::catalog {

void CheckMayPurge(const Context& context, const access::Caller& caller, const TableRecord& table) {
  if (HasOwnBucket(table.warehouse)) return;
  const grants::SecondWay way(
      context, [&] { return grants::OpensAction(context, caller, "s3tables:DeleteTable", table.name, &table); });
  try {
    CheckWholeFolder(way.context(), caller, table.warehouse, ObjectUse::kWrite);
  } catch (const Error& error) {
    if (error.code() != Code::kNoSuchBucket) throw;  // Then nothing is left to erase.
  }
}

}  // namespace firn::catalog

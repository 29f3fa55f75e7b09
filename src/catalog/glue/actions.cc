#include "catalog/glue/actions.h"

#include <algorithm>
#include <array>

#include "catalog/default_catalog.h"
#include "catalog/storage/folders.h"
#include "catalog/warehouse.h"

namespace firn::catalog {
namespace {

using Counterpart = std::pair<std::string_view, std::string_view>;

constexpr auto kCounterparts = std::to_array<Counterpart>({
    {"s3tables:GetTableBucket", "glue:GetCatalog"},
    {"s3tables:CreateNamespace", "glue:CreateDatabase"},
    {"s3tables:GetNamespace", "glue:GetDatabase"},
    {"s3tables:ListNamespaces", "glue:GetDatabases"},
    {"s3tables:DeleteNamespace", "glue:DeleteDatabase"},
    {"s3tables:CreateTable", "glue:CreateTable"},
    {"s3tables:GetTable", "glue:GetTable"},
    {"s3tables:GetTableMetadataLocation", "glue:GetTable"},
    {"s3tables:ListTables", "glue:GetTables"},
    {"s3tables:UpdateTableMetadataLocation", "glue:UpdateTable"},
    {"s3tables:RenameTable", "glue:UpdateTable"},
    {"s3tables:DeleteTable", "glue:DeleteTable"},
    {"s3tables:GetTableMaintenanceJobStatus", "glue:ListTableOptimizerRuns"},
});

}  // namespace

void CheckGlueAction(const Context& context, const access::Caller& caller, std::string_view action,
                     const TableName& name) {
  const auto check = [&](const TableName& part) {
    context.authorizer.Check(caller, action, {GlueArn(part), name.bucket.account});
  };
  if (!name.name.empty()) check(name);
  if (!name.space.empty()) check({name.bucket, name.space});
  check({name.bucket});
}

void CheckInDefaultCatalog(const Context& context, const access::Caller& caller, std::string_view action,
                           const TableName& name, const std::string& warehouse) {
  const bool reads = action == "s3tables:GetTableData";
  if (reads || action == "s3tables:PutTableData") {
    // A new table's location is checked when it is chosen, and a view has no data.
    if (warehouse.empty() || HasOwnBucket(warehouse)) return;
    CheckWholeFolder(context, caller, warehouse, reads ? ObjectUse::kRead : ObjectUse::kWrite);
    return;
  }
  const auto* found = std::ranges::find(kCounterparts, action, &Counterpart::first);
  if (found == kCounterparts.end()) Fail(Code::kInvalid, "{} does not apply to {}", action, kDefaultCatalog);
  CheckGlueAction(context, caller, found->second, name);
}

}  // namespace firn::catalog

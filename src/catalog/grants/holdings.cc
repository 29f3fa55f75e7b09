#include "catalog/grants/holdings.h"

#include "access/identity.h"

namespace firn::catalog::grants {
namespace {

void GiveAll(db::Transaction& txn, const access::Caller& caller, Subject subject, Instant at) {
  const Permissions all = Permissions::Of({Permission::kAll});
  grant_rows::Put(txn, {.principal_id = GranteeOf(caller).value(),
                        .subject = std::move(subject),
                        .permissions = all,
                        .grantable = all,
                        .updated_at = at,
                        .updated_by = caller.arn});
}

}  // namespace

std::optional<std::string> GranteeOf(const access::Caller& caller) {
  if (!caller.identity || caller.identity->kind == access::PrincipalKind::kRoot) return std::nullopt;
  return caller.identity->id;
}

Office OfficeOf(db::Transaction& txn, const access::Caller& caller, const BucketName& lake) {
  if (caller.account != lake.account) return Office::kNone;
  const std::optional<std::string> grantee = GranteeOf(caller);
  if (!grantee) return caller.arn == access::RootArn(lake.account) ? Office::kAdministrator : Office::kNone;
  std::optional<db::Row> row = txn.QueryOne(
      "SELECT read_only FROM lake_administrators WHERE principal_id = $1 AND region = $2", {*grantee, lake.region});
  if (!row) return Office::kNone;
  return row->Integer() != 0 ? Office::kReadOnly : Office::kAdministrator;
}

TableHolding HeldOn(db::Transaction& txn, const access::Caller& caller, const TableRecord& table) {
  TableHolding holding;
  const std::optional<std::string> grantee = GranteeOf(caller);
  if (!grantee) return holding;
  for (Grant& grant : grant_rows::OnTable(txn, *grantee, table)) {
    if (!grant.selection) {
      holding.permissions = holding.permissions.With(grant.permissions);
      holding.grantable = holding.grantable.With(grant.grantable);
    } else if (grant.selection->Fits(table)) {
      holding.parts.push_back(std::move(grant.selection->cells));
    }
  }
  if (OfficeOf(txn, caller, table.name.bucket) != Office::kNone) {
    holding.permissions = holding.permissions.With(Permissions::Of({Permission::kDescribe}));
  }
  return holding;
}

Permissions HeldOn(db::Transaction& txn, const access::Caller& caller, const Subject& subject) {
  const std::optional<std::string> grantee = GranteeOf(caller);
  const std::optional<Grant> grant = grantee ? grant_rows::Find(txn, *grantee, subject) : std::nullopt;
  return grant ? grant->permissions : Permissions();
}

void GiveCreator(db::Transaction& txn, const access::Caller& caller, const NamespaceRecord& database) {
  if (!HeldOn(txn, caller, {Level::kCatalog, database.bucket_id.value}).Covers(Permission::kCreateDatabase)) return;
  GiveAll(txn, caller, {Level::kDatabase, database.id.value}, database.created_at);
}

void GiveCreator(db::Transaction& txn, const access::Caller& caller, const TableRecord& table) {
  if (!HeldOn(txn, caller, {Level::kDatabase, table.namespace_id.value}).Covers(Permission::kCreateTable)) return;
  GiveAll(txn, caller, {Level::kTable, table.id.value, table.id}, table.created_at);
}

}  // namespace firn::catalog::grants

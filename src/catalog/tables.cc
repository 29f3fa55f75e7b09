#include "catalog/tables.h"

#include "catalog/default_catalog.h"
#include "catalog/grants/second_way.h"
#include "catalog/purge_rights.h"
#include "catalog/receipts.h"
#include "catalog/resources.h"
#include "catalog/state/bucket_rows.h"
#include "catalog/state/namespace_rows.h"

namespace firn::catalog {
namespace {

// Policies may depend on the namespace, so a move that they allow must be allowed at both ends.
void CheckArrival(const access::Authorizer& authorizer, const access::Caller& caller, const TableRecord& table,
                  const std::string& space) {
  constexpr std::string_view kAction = "s3tables:RenameTable";
  const access::Resource there = ResourceOf({table.name.bucket, space, table.name.name}, table.id);
  const access::Verdict verdict = authorizer.Decide(caller, kAction, there);
  const bool by_grant = !authorizer.Decide(caller, kAction, ResourceOf(table)).allowed();
  if (!by_grant || verdict.decision == access::Decision::kExplicitDeny)
    access::Enforce(caller, kAction, there, verdict);
}

}  // namespace

TableRecord Tables::Get(const access::Caller& caller, const TableName& name, Kind kind) const {
  return finder_.Table(caller, name, kind, {"s3tables:GetTable"});
}

TableRecord Tables::Get(const access::Caller& caller, const TableArn& arn) const {
  return finder_.Table(caller, arn, {"s3tables:GetTable"});
}

TableRecord Tables::GetPointer(const access::Caller& caller, const TableName& name) const {
  return finder_.Table(caller, name, Kind::kTable, {"s3tables:GetTableMetadataLocation"});
}

Page<TableRecord> Tables::List(const access::Caller& caller, const BucketName& bucket,
                               const std::optional<std::string>& space, std::optional<Kind> kind,
                               const PageRequest& page) const {
  const auto sight =
      grants::AuthorizeListing(context_, caller, {bucket, space.value_or("*"), "*"}, "s3tables:ListTables");
  return context_.database.Read([&](db::Transaction& txn) {
    const BucketId id = space ? namespace_rows::Get(txn, bucket, *space).bucket_id : bucket_rows::Get(txn, bucket).id;
    const auto list = [&](const PageRequest& next) { return table_rows::List(txn, id, space, kind, next); };
    if (!sight) return list(page);
    return grants::FilteredPage(
        page, list, [&](const TableRecord& one) { return sight->Sees(one.name); },
        [&](const TableRecord& one) { return space ? one.name.name : one.name.space + "/" + one.name.name; });
  });
}

LoadedTable Tables::Load(const access::Caller& caller, const TableName& name) const {
  const TableRecord record = finder_.Table(caller, name, Kind::kTable, kLoadActions);
  return {record, versions_.Current(record)};
}

LoadedTable Tables::LoadById(const access::Caller& caller, const TableId& id) const {
  const TableRecord record = finder_.TableEvenIfDropped(caller, id, kLoadActions);
  return {record, versions_.Current(record)};
}

void Tables::Rename(const access::Caller& caller, const TableName& from, const TableName& to, Kind kind,
                    const std::optional<std::string>& version_token) const {
  FIRN_CHECK(from.bucket == to.bucket);
  LockedTable table = finder_.Lock(finder_.Table(caller, from, kind, {"s3tables:RenameTable"}));
  TableRecord& record = table.record;
  if (IsDefaultCatalog(to.bucket)) finder_.Authorize(caller, to, {"glue:CreateTable"});
  if (to.space != from.space) {
    if (!IsDefaultCatalog(to.bucket)) CheckArrival(context_.authorizer, caller, record, to.space);
    grants::CheckMove(context_, caller, record, to);
  }
  CheckVersionToken(record, version_token);
  record.name = to;
  record.modified_at = context_.clock.Now();
  record.modified_by = caller.account;
  context_.database.Write([&](db::Transaction& txn) {
    record.namespace_id = namespace_rows::Get(txn, to.bucket, to.space).id;
    CheckTableName(to.bucket, to.name);
    if (const std::optional<TableRecord> holder = table_rows::FindByName(txn, to)) {
      Fail(Code::kAlreadyExists, "Cannot rename {} to {}. {} already exists", from.ToString(), to.ToString(),
           holder->Noun());
    }
    table_rows::CheckNameIsFree(txn, record);
    table_rows::Rename(txn, record);
    LeaveReceipt(txn, caller, record.modified_at);
  });
  write_behind_.Notify(record.id);
}

TableRecord Tables::Drop(const access::Caller& caller, const TableName& name, Kind kind, State state,
                         const std::optional<std::string>& version_token) const {
  LockedTable table = finder_.Lock(finder_.Table(caller, name, kind, {"s3tables:DeleteTable"}));
  CheckVersionToken(table.record, version_token);
  Drop(caller, table, state);
  return std::move(table.record);
}

void Tables::Drop(const access::Caller& caller, LockedTable& table, State state) const {
  if (state == State::kPurged) CheckMayPurge(context_, caller, table.record);
  const Instant now = context_.clock.Now();
  context_.database.Write([&](db::Transaction& txn) {
    table_rows::Drop(txn, table.record, state, caller.arn, now);
    followers_.Tell(txn, table.record, Event::kDropped);
    LeaveReceipt(txn, caller, now, {.result = table.record.id.value});
  });
  write_behind_.Notify(table.record.id);
}

}  // namespace firn::catalog

#include "catalog/finder.h"

#include "catalog/default_catalog.h"
#include "catalog/glue/actions.h"
#include "catalog/grants/rules.h"
#include "catalog/grants/second_way.h"
#include "catalog/resources.h"
#include "catalog/state/bucket_rows.h"
#include "catalog/state/namespace_rows.h"
#include "catalog/warehouse.h"
#include "platform/base/random.h"

namespace firn::catalog {
namespace {

[[noreturn]] void FailAsAbsent(Kind kind, std::string_view name) {
  Fail(kind == Kind::kTable ? Code::kNoSuchTable : Code::kNoSuchView, "{} does not exist: {}", NounOf(kind), name);
}

}  // namespace

void Finder::Authorize(const access::Caller& caller, const BucketName& bucket, Actions actions) const {
  Authorize(caller, TableName{bucket}, actions);
}

void Finder::Authorize(const access::Caller& caller, const TableName& name, Actions actions) const {
  for (const std::string_view action : actions) Authorize(caller, name, ResourceFor(action, name), nullptr, {action});
}

void Finder::Authorize(const access::Caller& caller, const TableName& name, const access::Resource& resource,
                       const TableRecord* table, Actions actions) const {
  const BucketName& bucket = name.bucket;
  if (caller.region && *caller.region != bucket.region) {
    Fail(Code::kInvalid, "the request is signed for the region {}, but the bucket's ARN says {}", *caller.region,
         bucket.region);
  }
  for (const std::string_view action : actions) {
    const grants::SecondWay way(context_, [&] { return grants::OpensAction(context_, caller, action, name, table); });
    if (IsGlueAction(action)) {
      CheckGlueAction(context_, caller, action, name);
    } else if (IsDefaultCatalog(bucket)) {
      CheckInDefaultCatalog(way.context(), caller, action, name, table != nullptr ? table->warehouse : "");
      if (table != nullptr && grants::GuardsPointer(context_, action, *table)) {
        CheckInDefaultCatalog(way.context(), caller, "s3tables:GetTableData", name, table->warehouse);
      }
    } else {
      way.Check(caller, action == grants::kUpdateNamespace ? "s3tables:CreateNamespace" : action, resource);
    }
  }
}

TableRecord Finder::Table(const access::Caller& caller, const TableName& name, std::optional<Kind> kind,
                          Actions actions) const {
  auto record = context_.database.Read([&](db::Transaction& txn) { return table_rows::FindByName(txn, name); });
  if (record && kind && record->kind != kind) record.reset();
  Authorize(caller, name, ResourceOf(name, record ? record->id : TableId("*")), record ? &*record : nullptr, actions);
  if (record) return std::move(*record);
  context_.database.Read([&](db::Transaction& txn) { bucket_rows::Get(txn, name.bucket); });
  FailAsAbsent(kind.value_or(Kind::kTable), name.ToString());
}

TableRecord Finder::Table(const access::Caller& caller, const TableArn& arn, Actions actions) const {
  auto record = context_.database.Read([&](db::Transaction& txn) { return table_rows::FindById(txn, arn.id); });
  if (!record || record->state != State::kLive || record->kind != Kind::kTable || record->name.bucket != arn.bucket) {
    Authorize(caller, {arn.bucket, "*", "*"}, arn.AsResource(), nullptr, actions);
    FailAsAbsent(Kind::kTable, arn.ToString());
  }
  Authorize(caller, record->name, ResourceOf(*record), &*record, actions);
  return std::move(*record);
}

TableRecord Finder::TableEvenIfDropped(const access::Caller& caller, const TableId& id, Actions actions) const {
  auto record = context_.database.Read([&](db::Transaction& txn) { return table_rows::FindById(txn, id); });
  if (!record) FailAsAbsent(Kind::kTable, id.value);
  Authorize(caller, record->name, ResourceOf(*record), &*record, actions);
  return std::move(*record);
}

LockedTable Finder::Lock(const TableRecord& table) {
  KeyedMutex::Guard lock = LockInAnyState(table.id);
  auto record = context_.database.Read([&](db::Transaction& txn) { return table_rows::FindById(txn, table.id); });
  if (!record || record->state != State::kLive || record->name != table.name) {
    FailAsAbsent(table.kind, table.name.ToString());
  }
  return {std::move(*record), std::move(lock)};
}

TableRecord Finder::Candidate(const access::Caller& caller, const TableName& name, Kind kind, Actions actions) const {
  Authorize(caller, name, actions);
  CheckTableName(name.bucket, name.name);
  const NamespaceRecord space =
      context_.database.Read([&](db::Transaction& txn) { return namespace_rows::Get(txn, name.bucket, name.space); });
  const TableId id(NewUuid());
  const Instant now = context_.clock.Now();
  return {.id = id,
          .kind = kind,
          .bucket_id = space.bucket_id,
          .namespace_id = space.id,
          .name = name,
          .warehouse = NewWarehouse(id),
          .created_at = now,
          .created_by = caller.account,
          .modified_at = now,
          .modified_by = caller.account};
}

TableRecord Finder::NewTable(const access::Caller& caller, const TableName& name, Kind kind, Actions actions) const {
  TableRecord record = Candidate(caller, name, kind, actions);
  context_.database.Read([&](db::Transaction& txn) { table_rows::CheckNameIsFree(txn, record); });
  return record;
}

void CheckVersionToken(const TableRecord& record, const std::optional<std::string>& token) {
  if (!token || *token == record.VersionToken()) return;
  Fail(Code::kConflict, "the version token is not the current one of {}", record.name.ToString());
}

}  // namespace firn::catalog

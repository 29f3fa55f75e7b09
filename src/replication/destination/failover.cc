#include "replication/destination/failover.h"

#include "catalog/state/bucket_rows.h"
#include "platform/base/random.h"
#include "replication/destination/divergence.h"
#include "replication/destination/fences.h"

namespace firn::replication {

using catalog::TableRecord;

// Every table is checked before any is changed.
std::vector<TableRecord> Failover::Find(const access::Caller& caller, const catalog::TableName& name,
                                        std::string_view action) const {
  if (!name.name.empty()) return {catalog_.finder.Table(caller, name, catalog::Kind::kTable, {action})};
  catalog_.finder.Authorize(caller, name.bucket, {action});
  const std::vector<catalog::TableId> ids = database_.Read(
      [&](db::Transaction& txn) { return lineage_rows::ListIn(txn, catalog::bucket_rows::Get(txn, name.bucket).id); });
  std::vector<TableRecord> tables;
  tables.reserve(ids.size());
  for (const catalog::TableId& id : ids) tables.push_back(catalog_.finder.Table(caller, {name.bucket, id}, {action}));
  return tables;
}

// Maintenance and the bucket's rule treat the table differently from now on.
void Failover::StoreRole(db::Transaction& txn, TableRecord& table) const {
  catalog::table_rows::SetRole(txn, table);
  catalog_.followers.Tell(txn, table, catalog::Event::kCommitted);
}

std::optional<Promoted> Failover::PromoteOne(const TableRecord& found, bool fence_bucket) const {
  catalog::LockedTable locked = catalog_.finder.Lock(found);
  TableRecord& table = locked.record;
  std::optional<Promoted> promoted = database_.Write([&](db::Transaction& txn) -> std::optional<Promoted> {
    Lineage lineage = lineage_rows::Of(txn, table.id);
    if (!table.replica_of) {
      if (lineage.history.empty()) return std::nullopt;
      return Promoted{table, lineage.history.back().held};
    }
    if (fence_bucket) fences::Raise(txn, table.bucket_id, catalog::TableArn::Parse(*table.replica_of).bucket);
    if (!lineage.position) return Promoted{table};
    if (lineage.history.size() == kMaxPromotions)
      Fail(Code::kQuotaExceeded, "a table can be promoted {} times", kMaxPromotions);
    lineage.history.push_back({NewUuid(), *lineage.position, catalog_.context.clock.Now()});
    lineage_rows::Store(txn, table.id, {lineage.id, lineage.history});
    table.replica_of.reset();
    StoreRole(txn, table);
    return Promoted{table, lineage.position};
  });
  catalog_.write_behind.Notify(table.id);
  return promoted;
}

std::vector<Promoted> Failover::Promote(const access::Caller& caller, const catalog::TableName& name) const {
  const bool whole_bucket = name.name.empty();
  std::vector<Promoted> all;
  for (const TableRecord& table : Find(caller, name, "firn:PromoteReplica")) {
    if (std::optional<Promoted> one = PromoteOne(table, whole_bucket)) all.push_back(std::move(*one));
  }
  if (all.empty() && whole_bucket) Fail(Code::kInvalid, "the bucket {} holds no replica", name.bucket.name);
  if (all.empty()) Fail(Code::kInvalid, "{} is not a replica", name.ToString());
  if (!whole_bucket && !all.front().held)
    Fail(Code::kInvalid, "no commit has reached the replica {} yet", name.ToString());
  return all;
}

std::optional<Demoted> Failover::DemoteOne(const TableRecord& found, bool discard) const {
  catalog::LockedTable locked = catalog_.finder.Lock(found);
  TableRecord& table = locked.record;
  Lineage lineage = database_.Read([&](db::Transaction& txn) { return lineage_rows::Of(txn, table.id); });
  if (!lineage.claim) return std::nullopt;
  Claim& claim = *lineage.claim;
  const catalog::TableVersionPtr version = catalog_.versions.Current(table);
  Demoted demoted{table, claim.source, ChangesSince(version->metadata, Relate(lineage.history, claim.history).fork)};
  if (!discard) return demoted;

  claim.confirmed = true;
  if (!table.replica_of) lineage.position = Position::Of(*version, table.revision);
  table.replica_of = claim.source;
  database_.Write([&](db::Transaction& txn) {
    lineage_rows::Store(txn, table.id, lineage);
    StoreRole(txn, table);
  });
  catalog_.write_behind.Notify(table.id);
  return demoted;
}

std::vector<Demoted> Failover::Demote(const access::Caller& caller, const catalog::TableName& name,
                                      bool discard) const {
  std::vector<Demoted> all;
  for (const TableRecord& table : Find(caller, name, "firn:DemoteTable")) {
    if (std::optional<Demoted> one = DemoteOne(table, discard)) all.push_back(std::move(*one));
  }
  if (name.name.empty() && discard) {
    database_.Write(
        [&](db::Transaction& txn) { fences::LiftAll(txn, catalog::bucket_rows::Get(txn, name.bucket).id); });
  }
  return all;
}

}  // namespace firn::replication

#include "maintenance/maintenance.h"

#include "catalog/default_catalog.h"
#include "catalog/purge_rights.h"
#include "maintenance/expiry/records.h"
#include "maintenance/run_rows.h"
#include "platform/base/random.h"

namespace firn::maintenance {
namespace {

using catalog::Kind;
using catalog::TableRecord;

constexpr catalog::Actions kStatusActions = {"s3tables:GetTableMaintenanceJobStatus"};

template <typename Settings>
Settings MergeStored(db::Transaction& txn, const std::string& resource_id, const Json& value) {
  auto settings = ReadSettings<Settings>(txn, resource_id);
  Merge(value, settings);
  catalog::setting_rows::Put(txn, resource_id, Settings::kName, Print(settings));
  return settings;
}

Request GetRequest(db::Database& database, const std::string& id) {
  auto request = database.Read([&](db::Transaction& txn) { return request_rows::Find(txn, id); });
  if (!request) Fail(Code::kNoSuchObject, "there is no request {}", Excerpt(id));
  return std::move(*request);
}

bool Sorts(const Json& value) {
  CompactionSettings asked;
  Merge(value, asked);
  return asked.strategy == Strategy::kSort || asked.strategy == Strategy::kZOrder;
}

}  // namespace

template <typename Settings, typename Check>
void Maintenance::Change(const TableRecord& table, Step step, const Json& value, const Check& check) const {
  catalog_.context.database.Write([&](db::Transaction& txn) {
    check(MergeStored<Settings>(txn, table.id.value, value));
    Scheduler::RunSoon(txn, step, table.id, catalog_.context.clock.Now());
  });
}

void Maintenance::Configure(const access::Caller& caller, const catalog::TableName& name, std::string_view type,
                            const Json& value) const {
  const TableRecord table =
      catalog_.finder.Table(caller, name, Kind::kTable, {"s3tables:PutTableMaintenanceConfiguration"});
  if (type == SnapshotSettings::kName) {
    Change<SnapshotSettings>(table, Step::kSnapshotExpiry, value, [](const auto&) {});
    return;
  }
  if (type != CompactionSettings::kName) {
    Fail(Code::kInvalid, "the type must be {} or {}", CompactionSettings::kName, SnapshotSettings::kName);
  }
  catalog::CheckWritable(table);
  if (Sorts(value)) {
    catalog_.finder.Table(caller, table.Arn(), {"s3tables:GetTableData"});
    if (!table.metadata_location || catalog_.versions.Current(table)->metadata.DefaultSortOrder().fields.empty()) {
      Fail(Code::kInvalid, "the strategies sort and z-order need a sort order, and {} has none", name.ToString());
    }
  }
  Change<CompactionSettings>(table, Step::kCompaction, value, [](const auto&) {});
}

void Maintenance::Configure(const access::Caller& caller, const catalog::BucketName& name, std::string_view type,
                            const Json& value) const {
  catalog_.finder.Authorize(caller, name, {"s3tables:PutTableBucketMaintenanceConfiguration"});
  if (type != RemovalSettings::kName) Fail(Code::kOutOfRange, "the type must be {}", RemovalSettings::kName);
  catalog_.context.database.Write([&](db::Transaction& txn) {
    const catalog::BucketId bucket = catalog::bucket_rows::Get(txn, name).id;
    if (!MergeStored<RemovalSettings>(txn, bucket.value, value).enabled) return;
    for (db::Row& row : txn.Query("SELECT id FROM tables WHERE bucket_id = $1 AND state = 'live'", {bucket})) {
      Scheduler::RunSoon(txn, Step::kRemoval, catalog::TableId(row.Text()), catalog_.context.clock.Now());
    }
  });
}

void Maintenance::ConfigureRecordExpiration(const access::Caller& caller, const catalog::TableArn& arn,
                                            const Json& value) const {
  const TableRecord table = catalog_.finder.Table(caller, arn, {"s3tables:PutTableRecordExpirationConfiguration"});
  catalog::CheckWritable(table);
  const catalog::TableVersionPtr version = table.metadata_location ? catalog_.versions.Current(table) : nullptr;
  Change<RecordSettings>(table, Step::kRecordExpiration, value, [&](const RecordSettings& settings) {
    if (settings.enabled) ExpirationColumn(version ? version->metadata : iceberg::TableMetadata());
  });
}

RemovalSettings Maintenance::BucketSettings(const access::Caller& caller, const catalog::BucketName& name) const {
  catalog_.finder.Authorize(caller, name, {"s3tables:GetTableBucketMaintenanceConfiguration"});
  return catalog_.context.database.Read([&](db::Transaction& txn) {
    return ReadSettings<RemovalSettings>(txn, catalog::bucket_rows::Get(txn, name).id.value);
  });
}

TableStatus Maintenance::StatusOf(const TableRecord& table) const {
  return catalog_.context.database.Read([&](db::Transaction& txn) {
    return TableStatus{table, Configuration::Read(txn, table), run_rows::Latest(txn, table.id)};
  });
}

bool Maintenance::RunsUnasked(Step step, const Configuration& configuration) const {
  return options().automatic && IsEnabled(step, configuration);
}

std::vector<Run> Maintenance::History(const access::Caller& caller, const catalog::TableName& name) const {
  const TableRecord table = catalog_.finder.Table(caller, name, Kind::kTable, kStatusActions);
  return catalog_.context.database.Read([&](db::Transaction& txn) { return run_rows::History(txn, table.id); });
}

std::string Maintenance::Ask(const access::Caller& caller, const catalog::TableId& id, const Wishes& wishes) {
  const TableRecord table = wishes.purge ? catalog_.finder.TableEvenIfDropped(caller, id, {"s3tables:DeleteTable"})
                                         : catalog_.finder.TableEvenIfDropped(caller, id, catalog::kCommitActions);
  if (wishes.purge) CheckMayPurge(catalog_.context, caller, table);
  if (wishes.purge && !table.dropped_at) {
    Fail(Code::kInvalid, "{} has not been dropped, so it cannot be purged", table.name.ToString());
  }
  if (!wishes.purge && table.state != catalog::State::kLive) {
    Fail(Code::kNoSuchTable, "Table does not exist: {}", table.name.ToString());
  }
  if (wishes.part == Wishes::Part::kCompaction) catalog::CheckWritable(table);
  const Request request{.id = NewUuid(), .table = table.Arn(), .wishes = wishes};
  scheduler_.Submit(request);
  return request.id;
}

Request Maintenance::Follow(const access::Caller& caller, const std::string& request_id) const {
  Request request = GetRequest(catalog_.context.database, request_id);
  try {
    catalog_.finder.TableEvenIfDropped(caller, request.table.id, kStatusActions);
  } catch (const Error& error) {
    if (error.code() != Code::kNoSuchTable) throw;
    // The request was for a purge, and no name is left to check.
    if (catalog::IsDefaultCatalog(request.table.bucket)) {
      catalog_.finder.Authorize(caller, request.table.bucket, kStatusActions);
    } else {
      catalog_.context.authorizer.Check(caller, *kStatusActions.begin(), request.table.AsResource());
    }
  }
  return request;
}

void Maintenance::Withdraw(const access::Caller& caller, const std::string& request_id) const {
  Request request = GetRequest(catalog_.context.database, request_id);
  catalog_.finder.TableEvenIfDropped(caller, request.table.id, catalog::kCommitActions);
  request.ended = true;
  const Instant now = catalog_.context.clock.Now();
  catalog_.context.database.Write([&](db::Transaction& txn) { request_rows::Update(txn, request, now); });
}

}  // namespace firn::maintenance

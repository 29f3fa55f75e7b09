#include "maintenance/optimizers/optimizers.h"

#include <array>

#include "catalog/default_catalog.h"
#include "catalog/warehouse.h"
#include "maintenance/run_rows.h"
#include "maintenance/scheduler.h"
#include "platform/aws/arn.h"

namespace firn::maintenance {
namespace {

using catalog::TableRecord;

Step StepOf(OptimizerType type) {
  constexpr std::array kSteps = {Step::kCompaction, Step::kSnapshotExpiry, Step::kRemoval};
  return kSteps.at(static_cast<size_t>(type));
}

std::string Stored(db::Transaction& txn, const TableRecord& table, OptimizerType type) {
  std::optional<std::string> stored = catalog::setting_rows::Find(txn, table.id.value, SettingOf(type));
  if (!stored) Fail(Code::kNoSuchObject, "{} has no {} optimizer", table.name.ToString(), NameOf(type));
  return std::move(*stored);
}

}  // namespace

TableRecord Optimizers::Find(const access::Caller& caller, const catalog::TableName& name,
                             std::string_view action) const {
  if (!catalog::IsDefaultCatalog(name.bucket)) {
    Fail(Code::kInvalid, "a table bucket maintains its tables itself: see PutTableMaintenanceConfiguration");
  }
  return catalog_.finder.Table(caller, name, catalog::Kind::kTable, {action});
}

void Optimizers::Check(const access::Caller& caller, const TableRecord& table, OptimizerType type,
                       const Json& configuration) const {
  Configuration applied;
  ApplyOptimizer(type, configuration, applied);
  // The jobs run as the server, so whoever starts them must be able to do their work.
  catalog_.finder.Table(caller, table.Arn(), catalog::kCommitActions);
  if (const std::optional<Json> role = configuration.Find("roleArn")) {
    const std::optional<aws::Arn> arn = aws::Arn::Parse(role->As<std::string_view>());
    if (!arn || arn->service != "iam" || !arn->resource.starts_with("role/") || arn->resource.size() > 2048) {
      role->Reject("must be a role's ARN");
    }
    catalog_.context.authorizer.Check(caller, "iam:PassRole", {arn->ToString(), arn->account});
  }
  const Strategy strategy = applied.compaction.strategy;
  if ((strategy == Strategy::kSort || strategy == Strategy::kZOrder) &&
      (!table.metadata_location || catalog_.versions.Current(table)->metadata.DefaultSortOrder().fields.empty())) {
    Fail(Code::kInvalid, "the strategies sort and z-order need a sort order, and {} has none", table.name.ToString());
  }
  if (const auto folder = OrphanLocation(configuration); folder && catalog::WarehouseAt(*folder) != table.warehouse) {
    Fail(Code::kNotImplemented, "the location of orphan files can only be the table's own, {}", table.warehouse);
  }
}

void Optimizers::Store(db::Transaction& txn, const TableRecord& table, OptimizerType type,
                       const Json& configuration) const {
  catalog::setting_rows::Put(txn, table.id.value, SettingOf(type), configuration.Print());
  const Instant now = catalog_.context.clock.Now();
  Scheduler::RunSoon(txn, StepOf(type), table.id, now);
  if (type == OptimizerType::kRetention) Scheduler::RunSoon(txn, Step::kRemoval, table.id, now);
}

void Optimizers::Create(const access::Caller& caller, const catalog::TableName& name, OptimizerType type,
                        const Json& configuration) const {
  const TableRecord table = Find(caller, name, "glue:CreateTableOptimizer");
  Check(caller, table, type, configuration);
  catalog_.context.database.Write([&](db::Transaction& txn) {
    if (catalog::setting_rows::Find(txn, table.id.value, SettingOf(type))) {
      Fail(Code::kAlreadyExists, "{} already has a {} optimizer", name.ToString(), NameOf(type));
    }
    Store(txn, table, type, configuration);
  });
}

void Optimizers::Update(const access::Caller& caller, const catalog::TableName& name, OptimizerType type,
                        const Json& configuration) const {
  const TableRecord table = Find(caller, name, "glue:UpdateTableOptimizer");
  Check(caller, table, type, configuration);
  catalog_.context.database.Write([&](db::Transaction& txn) {
    Stored(txn, table, type);
    Store(txn, table, type, configuration);
  });
}

void Optimizers::Delete(const access::Caller& caller, const catalog::TableName& name, OptimizerType type) const {
  const TableRecord table = Find(caller, name, "glue:DeleteTableOptimizer");
  catalog_.context.database.Write([&](db::Transaction& txn) {
    Stored(txn, table, type);
    catalog::setting_rows::Remove(txn, table.id.value, SettingOf(type));
    // The optimizer of orphan files may take over from that of retention.
    Scheduler::RunSoon(txn, Step::kRemoval, table.id, catalog_.context.clock.Now());
  });
}

Optimizer Optimizers::Get(const access::Caller& caller, const catalog::TableName& name, OptimizerType type,
                          std::string_view action) const {
  const TableRecord table = Find(caller, name, action);
  return catalog_.context.database.Read([&](db::Transaction& txn) {
    Optimizer optimizer{Stored(txn, table, type)};
    const std::map<Step, Run> latest = run_rows::Latest(txn, table.id);
    const auto last = latest.find(StepOf(type));
    if (last == latest.end()) return optimizer;
    optimizer.runs.push_back(last->second);
    for (const Run& run : run_rows::History(txn, table.id)) {
      if (run.step == last->first && run.started_at != last->second.started_at) optimizer.runs.push_back(run);
    }
    return optimizer;
  });
}

}  // namespace firn::maintenance

#include "iceberg/data/copy/copy_plan.h"

namespace firn::iceberg {
namespace {

// The first failure among files and those that they name. Each file is looked at once.
class Faults {
 public:
  const Error* Among(const std::vector<const NeededFile*>& files) {
    for (const NeededFile* file : files) {
      if (const Error* fault = Under(*file)) return fault;
    }
    return nullptr;
  }

 private:
  const Error* Under(const NeededFile& file) {
    if (file.failure) return &*file.failure;
    if (file.next.empty()) return nullptr;
    if (!known_.contains(&file)) known_.emplace(&file, Among(file.next));
    return known_.at(&file);
  }

  std::map<const NeededFile*, const Error*> known_;
};

// A refusal, or a path under no mapping, hides a file that may well be there.
void RequireLoss(const Error& fault) {
  if (fault.code() != Code::kNoSuchObject && fault.code() != Code::kCorrupt) throw fault;
}

void LeaveOutSnapshots(CopyPlan& plan) {
  TableMetadata& table = plan.table;
  Faults faults;
  const auto fault_of = [&](SnapshotId snapshot) { return faults.Among(plan.inventory.roots.at(snapshot)); };
  if (const SnapshotRef* main = table.FindRef(kMainBranch)) {
    if (const Error* fault = fault_of(main->snapshot_id)) {
      throw fault->Within(fmt::format("the current snapshot, {}, cannot be read", main->snapshot_id));
    }
  }
  std::set<SnapshotId> lost;
  table.snapshots.EraseIf([&](const Snapshot& snapshot) {
    const Error* fault = fault_of(snapshot.id);
    if (fault == nullptr) return false;
    RequireLoss(*fault);
    plan.warnings.push_back(fmt::format("snapshot {} is left out: {}", snapshot.id, fault->what()));
    lost.insert(snapshot.id);
    return true;
  });
  std::erase_if(table.refs, [&](const auto& named) {
    const auto& [name, ref] = named;
    if (!lost.contains(ref.snapshot_id)) return false;
    plan.warnings.push_back(fmt::format("the {} {} is left out with its snapshot", ref.TypeName(), name));
    return true;
  });
  // With a gap in the log, a time within the gap would find the wrong snapshot.
  table.snapshot_log.EraseThroughLast([&](const SnapshotLogEntry& entry) { return lost.contains(entry.snapshot_id); });
  plan.left_out.assign(lost.begin(), lost.end());
}

void PlanStatistics(CopyPlan& plan, SharedList<StatisticsFile>& statistics, std::set<const NeededFile*>& seen) {
  statistics.EraseIf([&](const StatisticsFile& described) {
    if (plan.table.FindSnapshot(described.snapshot_id) == nullptr) return true;
    const NeededFile& file = plan.inventory.files.at(described.path);
    if (file.failure) {
      RequireLoss(*file.failure);
      plan.warnings.push_back(fmt::format("a statistics file is left out: {}", file.failure->what()));
    } else if (seen.insert(&file).second) {
      plan.files.push_back(&file);
    }
    return file.failure.has_value();
  });
}

}  // namespace

CopyPlan PlanCopy(FileIo& source, const TableMetadata& table, const ProgressReport& report) {
  if (!table.encryption_keys.empty() || table.properties.contains("encryption.key-id")) {
    Fail(Code::kNotImplemented, "an encrypted table cannot be copied");
  }
  CopyPlan plan{TakeInventory(source, table, Scrutiny::kForCopying, report), table};
  LeaveOutSnapshots(plan);
  std::set<const NeededFile*> seen;
  for (const Snapshot& snapshot : plan.table.snapshots) {
    const std::vector<const NeededFile*> more = plan.inventory.FilesOf(snapshot.id, seen);
    plan.files.insert(plan.files.end(), more.begin(), more.end());
  }
  PlanStatistics(plan, plan.table.statistics, seen);
  PlanStatistics(plan, plan.table.partition_statistics, seen);
  return plan;
}

}  // namespace firn::iceberg

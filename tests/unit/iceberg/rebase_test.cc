#include "iceberg/ops/rebase.h"

#include "iceberg/ops/maintenance_mark.h"
#include "iceberg/ops/refs.h"
#include "iceberg/ops/snapshot_builder.h"
#include "support/table_rig.h"

namespace firn::iceberg {
namespace {

using testing::Data;
using testing::Names;
using testing::TableRig;

// A table without the property, with the files a and b, and a writer that loaded it then.
class OverMaintenance : public ::testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    rig.Append({Data("a")});
    rig.Append({Data("b")});
    view = rig.table;
  }

  // Each adds to the writer's transaction.
  void Stage(const std::vector<Update>& updates) {
    std::ranges::copy(updates, std::back_inserter(change.updates));
    view = Apply(view, updates, {});
  }

  void Stage(const Edit& edit) {
    std::vector<std::string> written;
    const Change one = BuildSnapshot(rig.io, view, edit, {.id = SnapshotId(++last_id), .timestamp_ms = 7}, written);
    if (change.requirements.empty()) change.requirements = one.requirements;
    Stage(one.updates);
  }

  void Compact() {
    rig.Do({.read_snapshot = rig.Head(),
            .added = {Data("ab")},
            .removed = {Data("a"), Data("b")},
            .preserves_rows = true,
            .summary = mark});
  }

  // As the server does.
  void Send() { view = rig.Commit(RebaseAppend(rig.io, rig.table, change).value_or(change)); }

  TableRig rig{GetParam()};
  TableMetadata view;
  Change change;
  int64_t last_id = 0;
  StringMap mark{{std::string(kMaintenanceMark), "compaction"}};
};
INSTANTIATE_TEST_SUITE_P(Rebase, OverMaintenance, ::testing::Values(1, 2, 3));

TEST_P(OverMaintenance, AnAppendLandsOnceAndItsWriterGoesOn) {
  Stage({.added = {Data("c")}});
  Compact();
  Send();
  Send();
  EXPECT_EQ(rig.table.snapshots.size(), 4);
  change = {};
  Stage({.added = {Data("d")}});
  Send();
  EXPECT_EQ(rig.Plan(), Names({"ab", "c", "d"}));
}

TEST_P(OverMaintenance, ExpiredRecordsDoNotComeBack) {
  Stage({.added = {Data("c")}});
  rig.Do({.read_snapshot = rig.Head(), .removed = {Data("a")}, .summary = mark});
  Send();
  EXPECT_EQ(rig.Plan(), Names({"b", "c"}));
}

TEST_P(OverMaintenance, NoFileIsOpenedForAFreshAppendOrOneThatAWriterOvertook) {
  Stage({.added = {Data("c")}});
  testing::MemoryFiles none;
  EXPECT_FALSE(RebaseAppend(none, rig.table, change));
  rig.Append({Data("other")});
  Compact();
  EXPECT_FALSE(RebaseAppend(none, rig.table, change));
}

TEST_P(OverMaintenance, ATransactionKeepsItsAppendsAndOtherUpdates) {
  Stage({.added = {Data("c")}});
  Stage({SetProperties{{{"offset", "9"}}}, AddSpec{testing::By("identity")}, SetDefaultSpec{SpecId(kLastAdded)}});
  DataFile partitioned = Data("d", 4, 4, {int64_t{4}});
  partitioned.spec_id = view.default_spec_id;
  Stage({.added = {partitioned}});
  Compact();
  Send();
  Send();
  EXPECT_EQ(rig.Plan(), Names({"ab", "c", "d"}));
  EXPECT_EQ(rig.Plan({.snapshot = SnapshotId(1)}), Names({"ab", "c"}));
  EXPECT_EQ(rig.table.properties.at("offset"), "9");
  EXPECT_EQ(rig.table.snapshots.back().summary.at("total-records"), "30");
  std::set<std::optional<int64_t>> row_ids;
  for (const FileTask& task : PlanScan(rig.io, rig.table).tasks) row_ids.insert(task.data.file.first_row_id);
  EXPECT_EQ(row_ids.size(), GetParam() == 3 ? 3 : 1);
}

TEST_P(OverMaintenance, AndItsUpgradeAndATagOnAnOlderSnapshot) {
  const SnapshotId before = rig.Head();
  Stage({UpgradeFormatVersion{3}, SetRef{"before", {.snapshot_id = before, .is_tag = true}}});
  Stage({.added = {Data("c")}});
  Compact();
  Send();
  EXPECT_EQ(rig.Plan(), Names({"ab", "c"}));
  EXPECT_EQ(ResolveSnapshot(rig.table, "before"), before);
  std::set<int64_t> row_ids;
  for (const FileTask& task : PlanScan(rig.io, rig.table).tasks) row_ids.insert(task.data.file.first_row_id.value());
  EXPECT_EQ(row_ids.size(), 2);
}

TEST_P(OverMaintenance, ANewerSnapshotOfAnotherBranchThatTheWriterSawIsNoObstacle) {
  rig.Do({.branch = "side", .added = {Data("other")}});
  view = rig.table;
  Stage({.added = {Data("c")}});
  Compact();
  Send();
  EXPECT_EQ(rig.Plan(), Names({"ab", "c"}));
}

TEST_P(OverMaintenance, NorIsTheExpiryOfSnapshotsBeforeItsBase) {
  Stage({.added = {Data("c")}});
  Compact();
  rig.Commit({{}, {RemoveSnapshots{{rig.table.snapshots.begin()->id}}}});
  Send();
  EXPECT_EQ(rig.Plan(), Names({"ab", "c"}));
}

TEST_P(OverMaintenance, AnotherBranchGetsNewNumbersAndNoneOfMainsFiles) {
  Stage({.branch = "side", .added = {Data("c")}});
  Compact();
  Send();
  change = {};
  Stage({.branch = "side", .added = {Data("d")}});
  rig.Do({.read_snapshot = rig.Head(), .preserves_rows = true, .summary = mark});
  Send();
  EXPECT_EQ(rig.Plan({.snapshot = ResolveSnapshot(rig.table, "side")}), Names({"a", "b", "c", "d"}));
  EXPECT_EQ(rig.Plan(), Names({"ab"}));
}

TEST_P(OverMaintenance, AStagedAppendStaysOnItsParent) {
  Stage({.added = {Data("c")}});
  change = {{}, {change.updates[0]}};
  Compact();
  Send();
  EXPECT_EQ(rig.Plan({.snapshot = SnapshotId(1)}), Names({"a", "b", "c"}));
  EXPECT_EQ(rig.Plan(), Names({"ab"}));
}

TEST_P(OverMaintenance, AFileThatWasCompactedMeanwhileIsNotAddedAgain) {
  Stage({.added = {Data("a")}});
  Compact();
  EXPECT_FAILS(Send(), kConflict, "already taken a");
}

TEST_P(OverMaintenance, ATransactionThatAlsoDeletesIsAConflict) {
  Stage({.added = {Data("c")}});
  Stage({.read_snapshot = SnapshotId(1), .added = {Data("d")}, .removed = {Data("a")}});
  Compact();
  EXPECT_FAILS(Send(), kConflict, "main has changed");
}

TEST_P(OverMaintenance, SoIsAnAppendOnASnapshotThatWasRolledBack) {
  Stage({.added = {Data("c")}});
  rig.Commit(RollBack(rig.table, "main", rig.table.snapshots.begin()->id));
  rig.Do({.read_snapshot = rig.Head(), .preserves_rows = true, .summary = mark});
  EXPECT_FAILS(Send(), kConflict, "main has changed");
}

}  // namespace
}  // namespace firn::iceberg

#include "maintenance/compaction/compaction.h"

#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/ops/maintenance_mark.h"
#include "iceberg/ops/refs.h"
#include "iceberg/ops/snapshot_builder.h"
#include "support/row_rig.h"

namespace firn::maintenance {
namespace {

using iceberg::DataFile;
using iceberg::FileTask;
using testing::IdRange;
using testing::Ids;
using testing::Names;
using testing::RowRig;
using testing::TableRig;
using enum RowRig::By;

const CompactionOptions kThorough{.thorough = true};

// Each hundred ids are a partition. The parameter is the format version.
class Compacting : public ::testing::TestWithParam<int> {
 protected:
  Outcome Run(const CompactionOptions& options = {}) { return Compact(rig, options, rig.clock, report); }

  // Files of 20 rows.
  void AppendFiles(int64_t first, int64_t count = 5) {
    for (int64_t i = 0; i < count; ++i) rows.Append(IdRange(first + (20 * i), first + (20 * i) + 20));
  }

  void Set(const StringMap& properties) { rig.Commit({{}, {iceberg::SetProperties{properties}}}); }

  void SortDescending() {
    const iceberg::SortField by_id{TableRig::kId, iceberg::Transform::Parse("identity"), true};
    rig.Commit({{},
                {iceberg::AddSortOrder{{.fields = {by_id}}},
                 iceberg::SetDefaultSortOrder{iceberg::SortOrderId(iceberg::kLastAdded)}}});
  }

  void PartitionBy(std::string_view transform) {
    rig.Commit({{}, {iceberg::AddSpec{testing::By(transform)}, iceberg::SetDefaultSpec{iceberg::SpecId(-1)}}});
  }

  const iceberg::Snapshot& Head() const { return *rig.table.FindSnapshot(rig.Head()); }
  size_t DataFiles() { return rows.Tasks().size(); }
  std::string DeleteFiles() const { return Head().summary.at("total-delete-files"); }

  void ExpectSettled(const CompactionOptions& options = {}) {
    const iceberg::SnapshotId head = rig.Head();
    EXPECT_FALSE(Run(options).ChangedAnything());
    EXPECT_EQ(rig.Head(), head);
  }

  void TearDown() override {
    EXPECT_EQ(rows.Read(), rows.model);
    EXPECT_EQ(rows.Strays().size(), expected_strays);
  }

  TableRig rig{GetParam(), testing::By("truncate[100]")};
  RowRig rows{rig};
  iceberg::ProgressReport report = [](std::string_view, size_t done, size_t total) { EXPECT_LE(done, total); };
  size_t expected_strays = 0;
};
INSTANTIATE_TEST_SUITE_P(Compaction, Compacting, ::testing::Values(1, 2, 3));

class WithDeletes : public Compacting {};
INSTANTIATE_TEST_SUITE_P(Compaction, WithDeletes, ::testing::Values(2, 3));

TEST_P(Compacting, PartitionsWithFiveSmallFilesAreMergedInOneCommit) {
  EXPECT_FALSE(Run().ChangedAnything());
  AppendFiles(0, 14);
  const size_t snapshots = rig.table.snapshots.size();
  const Outcome outcome = Run();
  EXPECT_EQ(outcome.before.files, 10);
  EXPECT_EQ(outcome.after.files, 2);
  EXPECT_EQ(DataFiles(), 6);
  EXPECT_EQ(rig.table.snapshots.size(), snapshots + 1);
  EXPECT_EQ(Head().summary.at("operation"), "replace");
  EXPECT_TRUE(Head().summary.contains(iceberg::kMaintenanceMark));
  EXPECT_EQ(ReadManifestList(rig.io, Head()).size(), 1);
  ExpectSettled();
  Run(kThorough);
  EXPECT_EQ(DataFiles(), 3);
  ExpectSettled(kThorough);
}

TEST_P(Compacting, ADryRunWritesNothingAndForetellsTheRealOne) {
  AppendFiles(0);
  const size_t stored = rig.io.contents.size();
  const Outcome foretold = Run({.dry_run = true});
  EXPECT_EQ(rig.io.contents.size(), stored);
  const Outcome real = Run();
  EXPECT_EQ(foretold.before, real.before);
  EXPECT_EQ(foretold.after.files, real.after.files);
}

TEST_P(Compacting, SortingNeedsASortOrderAndAutoUsesIt) {
  AppendFiles(0);
  EXPECT_FAILS(Run({.strategy = Strategy::kSort}), kInvalid, "sort needs a sort order");
  EXPECT_FAILS(Run({.strategy = Strategy::kZOrder}), kInvalid, "z-order needs a sort order");
  SortDescending();
  rows.Append({100});
  Run();
  EXPECT_EQ(std::ranges::count_if(
                rows.Tasks(), [](const auto& task) { return task.data.file.sort_order_id == iceberg::SortOrderId(1); }),
            1);
  EXPECT_EQ(Run(kThorough).before.files, 1) << "the file that is not sorted";
  ExpectSettled(kThorough);
}

TEST_P(Compacting, AFilterAndColdnessKeepFilesOut) {
  AppendFiles(0, 15);
  const auto is_cold = [](const DataFile& file) { return std::get<int64_t>(file.partition[0]) == 100; };
  const Outcome outcome =
      Run({.filter = {iceberg::Expression::Op::kLess, TableRig::kId, {int64_t{200}}}, .is_cold = is_cold});
  EXPECT_EQ(outcome.note, "5 cold files were left alone");
  EXPECT_EQ(DataFiles(), 11);
  Run({.thorough = true, .is_cold = is_cold});
  EXPECT_EQ(DataFiles(), 3);
}

TEST_P(Compacting, OtherBranchesKeepTheirFiles) {
  AppendFiles(0);
  const iceberg::SnapshotId side = rig.Do({.branch = "side", .added = rows.Write({7})}).id;
  Run();
  EXPECT_EQ(rig.table.FindRef("side")->snapshot_id, side);
  for (const std::string& path : rig.Plan({.snapshot = side})) EXPECT_TRUE(rig.io.contents.contains(path));
}

TEST_P(Compacting, ManySmallManifestsAreMergedWithNoFileRewritten) {
  for (int64_t partition = 0; partition < 19; ++partition) rows.Append({100 * partition, (100 * partition) + 1});
  ExpectSettled();
  rows.Append({5000});
  const Names files = rig.Plan();
  const RowRig::Lineage lineage = rows.ReadLineage();
  Set({{"commit.manifest-merge.enabled", "false"}});
  ExpectSettled();
  Set({{"commit.manifest-merge.enabled", "true"}});
  EXPECT_EQ(Run().before.files, 20);
  EXPECT_EQ(ReadManifestList(rig.io, Head()).size(), 1);
  EXPECT_EQ(rig.Plan(), files);
  EXPECT_EQ(rows.ReadLineage(), lineage);
  ExpectSettled(kThorough);
}

TEST_P(Compacting, ATableOfAnotherFormatIsLeftWithTheReason) {
  AppendFiles(0);
  Set({{"write.format.default", "orc"}});
  EXPECT_NE(Run().note.find("write.format.default is \"orc\""), std::string::npos);
  EXPECT_EQ(DataFiles(), 5);
}

TEST_P(Compacting, ADamagedFileFailsTheRunButNotOtherPartitions) {
  AppendFiles(0, 10);
  const std::string path = rows.Tasks().front().data.file.path;
  const std::string bytes = std::exchange(rig.io.contents.at(path), "not Parquet");
  EXPECT_FAILS(Run(), kCorrupt, path);
  EXPECT_EQ(DataFiles(), 6);
  rig.io.contents.at(path) = bytes;
}

TEST_P(Compacting, AStoppedOrRefusedRunLeavesNoFile) {
  AppendFiles(0, 10);
  rig.before_next_commit = [] { Fail(Code::kAccessDenied, "the lease is lost"); };
  EXPECT_FAILS(Run(), kAccessDenied, "lease");
  report = [](std::string_view, size_t done, size_t total) {
    if (done == total) Fail(Code::kBusy, "shutting down");
  };
  EXPECT_FAILS(Run(), kBusy, "shutting down");
  EXPECT_EQ(DataFiles(), 10);
}

TEST_P(Compacting, ALongRunMakesRoomForOtherJobsAndComesBack) {
  AppendFiles(0, 10);
  const CompactionOptions a_commit_each{.target_file_bytes = 6 * rows.Tasks().front().data.file.size_bytes};
  rig.after_next_commit = [&] { rig.clock.Advance(std::chrono::minutes(1)); };
  const Outcome first = Run(a_commit_each);
  EXPECT_EQ(first.before.files, 5);
  EXPECT_EQ(first.again_at, rig.clock.Now());
  EXPECT_EQ(Run(a_commit_each).before.files, 5);
}

TEST_P(Compacting, ALostReplyCostsNoFile) {
  AppendFiles(0);
  rig.before_next_commit = [] { Fail(Code::kOutcomeUnknown, "timed out"); };
  EXPECT_FAILS(Run(), kOutcomeUnknown, "may or may not");
  expected_strays = 1;
  rig.after_next_commit = [] { Fail(Code::kOutcomeUnknown, "timed out"); };
  EXPECT_EQ(Run().after.files, 1);
  EXPECT_EQ(DataFiles(), 1);
}

TEST_P(Compacting, OnlyTheGroupWhoseFileWasRemovedIsGivenUp) {
  AppendFiles(0, 10);
  rig.before_next_commit = [&] { rows.Overwrite({3}); };
  const Outcome outcome = Run();
  EXPECT_EQ(DataFiles(), 6);
  EXPECT_EQ(outcome.before.files, 5);
  EXPECT_TRUE(outcome.again_at);
}

TEST_P(Compacting, AWriterThatWinsEveryRaceIsHeldOff) {
  AppendFiles(0);
  std::weak_ptr<void> held;
  rig.hold_off = [&] {
    const auto hold = std::make_shared<int>();
    held = hold;
    return hold;
  };
  std::function<void()> race = [&] {
    if (!held.expired()) return;
    rows.Append({100});
    rig.before_next_commit = race;
  };
  rig.before_next_commit = race;
  EXPECT_EQ(Run().before.files, 5);
  EXPECT_TRUE(held.expired());
}

TEST_P(Compacting, APartitionThatIsBeingOverwrittenWaitsUntilItIsQuiet) {
  AppendFiles(0, 10);
  rows.Overwrite({3});
  const Outcome outcome = Run();
  EXPECT_EQ(DataFiles(), 6);
  EXPECT_EQ(outcome.note, "5 files wait in partitions that are being overwritten");
  rig.clock.Advance(outcome.again_at.value() - rig.clock.Now());
  EXPECT_FALSE(Run().again_at);
  EXPECT_EQ(DataFiles(), 2);
}

TEST_P(Compacting, AndSoDoItsManifests) {
  for (int64_t id = 0; id < 25; ++id) rows.Append({id});
  rows.Overwrite({3});
  ExpectSettled();
}

TEST_P(Compacting, ButNotWithAThousandFiles) {
  std::vector<DataFile> files(1000);
  for (DataFile& file : files) {
    file = rows.Write({0}).at(0);
    rows.model.insert(0);
  }
  rig.Append(files);
  rows.Append({1});
  rows.Overwrite({1});
  Run();
  EXPECT_EQ(DataFiles(), 1);
}

TEST_P(Compacting, NorForEver) {
  AppendFiles(0);
  for (int minutes = 0; minutes < 10; minutes += 5) {
    rows.Overwrite({minutes});
    ExpectSettled();
    rig.clock.Advance(std::chrono::minutes(5));
  }
  rows.Overwrite({10});
  Run();
  EXPECT_EQ(DataFiles(), 1);
}

TEST_P(WithDeletes, EveryKindIsAppliedAndDroppedAndRowsKeepTheirLineage) {
  AppendFiles(0);
  rows.Delete(kPosition, {1, 21});
  rows.Delete(kPosition, {2});
  rows.Upsert(kKey, {3, 40}, {40});
  const RowRig::Lineage lineage = rows.ReadLineage();
  EXPECT_EQ(Run().rows_removed, 5);
  EXPECT_EQ(DataFiles(), 1);
  EXPECT_EQ(DeleteFiles(), "0");
  if (GetParam() == 3) {
    EXPECT_EQ(rows.ReadLineage(), lineage);
  }
  ExpectSettled(kThorough);
}

TEST_P(WithDeletes, AFileWithNoRowLeftHasNoSuccessor) {
  AppendFiles(0, 1);
  rows.Delete(kPosition, IdRange(0, 20));
  EXPECT_EQ(Run().after.files, 0);
  EXPECT_EQ(DataFiles(), 0);
}

TEST_P(WithDeletes, ADeleteFileStaysWhileItAppliesToAFileThatStays) {
  Set({{"write.delete.granularity", "partition"}});
  AppendFiles(0, 6);
  rows.Append({99});
  const std::string cold = rows.Tasks().back().data.file.path;  // The oldest.
  rows.Delete(kPosition, {1, 21});
  rows.Delete(kKey, {2, 22});
  Run({.is_cold = [&](const DataFile& file) { return file.path == cold; }});
  EXPECT_EQ(DataFiles(), 3);
  EXPECT_EQ(DeleteFiles(), "2");
  EXPECT_EQ(rows.Read(), rows.model);
  Run(kThorough);
  EXPECT_EQ(DeleteFiles(), "0");
  ExpectSettled(kThorough);
}

TEST_P(WithDeletes, AGlobalDeleteStaysForAPartitionThatWasFilteredOut) {
  AppendFiles(0, 6);
  rig.Commit({{}, {iceberg::AddSpec{}, iceberg::SetDefaultSpec{iceberg::SpecId(-1)}}});
  rows.Delete(kKey, {1, 101});
  Run({.thorough = true, .filter = {iceberg::Expression::Op::kLess, TableRig::kId, {int64_t{100}}}});
  EXPECT_EQ(DataFiles(), 2);
  EXPECT_EQ(DeleteFiles(), "1");
}

TEST_P(WithDeletes, DeadDeleteFilesGoWithNoFileRewritten) {
  rows.Append({1});
  rows.Upsert(kKey, {100}, {100});
  const Names files = rig.Plan();
  EXPECT_EQ(Run({.dry_run = true}).before.files, 1);
  EXPECT_EQ(Run().before.files, 1);
  EXPECT_EQ(DeleteFiles(), "0");
  EXPECT_EQ(rig.Plan(), files);
  ExpectSettled();
}

TEST_P(WithDeletes, LateDeletesAreCarriedThroughEachRetry) {
  SortDescending();
  AppendFiles(0);
  rows.Delete(kPosition, {1});
  rig.before_next_commit = [&] {
    rows.Upsert(kPosition, {2, 30}, {30});
    rows.Upsert(kKey, {50, 51}, {51});
    rig.before_next_commit = [&] { rows.Delete(kPosition, {3, 99}); };
  };
  EXPECT_EQ(Run().note, "");
  EXPECT_EQ(DataFiles(), 3);
  EXPECT_EQ(DeleteFiles(), "2") << "the keys, and one for the new file";
  EXPECT_EQ(rows.Read(), rows.model);
  rows.Delete(kPosition, {4});
}

TEST_P(WithDeletes, AWriterThatExpiresAllButItsOwnSnapshotDoesNotStarveIt) {
  AppendFiles(0);
  const iceberg::SnapshotId read = rig.Head();
  rig.before_next_commit = [&] {
    rows.Delete(kPosition, {1});
    rig.Commit({{}, {iceberg::RemoveSnapshots{{read}}}});
  };
  EXPECT_EQ(Run().before.files, 6);
  EXPECT_EQ(DataFiles(), 1);
}

TEST_P(WithDeletes, ALateDeleteFileForAWholePartitionIsCarriedToo) {
  Set({{"write.delete.granularity", "partition"}});
  AppendFiles(0);
  rig.before_next_commit = [&] { rows.Delete(kPosition, {1, 21, 99}); };
  Run();
  EXPECT_EQ(DataFiles(), 1);
  EXPECT_EQ(DeleteFiles(), "1");
}

TEST_P(WithDeletes, ARollbackOfADeleteThatWasAppliedLosesNoRow) {
  AppendFiles(0);
  const iceberg::SnapshotId whole = rig.Head();
  rows.Delete(kPosition, {1});
  rig.before_next_commit = [&] { rig.Commit(RollBack(rig.table, "main", whole)); };
  rows.model.insert(1);
  EXPECT_FALSE(Run().ChangedAnything());
}

TEST_P(WithDeletes, NorDoesTheRemovalOfItsFile) {
  for (const RowRig::By by : {kPosition, kKey}) {
    const int64_t first = by == kKey ? 100 : 0;
    AppendFiles(first);
    const iceberg::Edit deletion = rows.PlanDelete(by, {first});
    rig.Do(deletion);
    rig.before_next_commit = [&] {
      std::vector<std::string> written;
      rig.Commit(BuildSnapshot(rig.io, rig.table, {.removed = deletion.added}, {.id = iceberg::SnapshotId(first + 1)},
                               written));
    };
    EXPECT_TRUE(Run().again_at);
    EXPECT_EQ(rows.Read(), rows.model);
  }
}

TEST_P(WithDeletes, AWriterThatStillHasTheOldSpecCanDeleteCompactedRows) {
  AppendFiles(0);
  const iceberg::Edit during = rows.PlanDelete(kKey, {1});
  const iceberg::Edit after = rows.PlanDelete(kKey, {2});
  PartitionBy("truncate[50]");
  SortDescending();
  rig.before_next_commit = [&] { rig.Do(during); };
  EXPECT_EQ(Run().after.files, 1);
  rig.Do(after);
  rows.model.erase(1);
  rows.model.erase(2);
}

TEST_P(WithDeletes, FilesOfAnOldSpecMoveToTheNewOneOnRequest) {
  AppendFiles(0);
  rows.Delete(kKey, {1});
  PartitionBy("truncate[50]");
  Run(kThorough);
  EXPECT_EQ(DataFiles(), 2);
  for (const FileTask& task : rows.Tasks()) EXPECT_EQ(task.data.file.spec_id, rig.table.default_spec_id);
  ExpectSettled();
}

TEST_P(WithDeletes, ButNotPastLateKeysOfEitherSpec) {
  AppendFiles(0);
  const iceberg::Edit of_old_spec = rows.PlanDelete(kKey, {1});
  PartitionBy("truncate[50]");
  rig.before_next_commit = [&] { rig.Do(of_old_spec); };
  rows.model.erase(1);
  EXPECT_FALSE(Run(kThorough).ChangedAnything());
  rig.before_next_commit = [&] { rig.Do(rows.PlanDelete(kKey, {2})); };  // It applies to no file.
  EXPECT_FALSE(Run(kThorough).ChangedAnything());
}

TEST_P(WithDeletes, ADeleteThatComesAfterAndNamesAReplacedFileIsRefused) {
  AppendFiles(0);
  const iceberg::Edit late = rows.PlanDelete(kPosition, {1});
  Run();
  EXPECT_FAILS(rig.Do(late), kConflict, "no longer in the table");
  expected_strays = 1;
}

// Writers commit before each run, during its rewrite and between its attempts.
TEST_P(WithDeletes, AStreamOfUpsertsNeitherStarvesItNorGetsARowBack) {
  testing::Dice dice(static_cast<uint64_t>(GetParam()));
  const auto some_ids = [&] {
    std::set<int64_t> ids;
    for (size_t left = 1 + dice.Below(8); left > 0; --left) ids.insert(static_cast<int64_t>(dice.Below(200)));
    return Ids(ids.begin(), ids.end());
  };
  const auto write = [&] {
    const Ids ids = some_ids();
    Set({{"write.delete.granularity", dice.OneIn(2) ? "file" : "partition"}});
    rows.Upsert(dice.OneIn(3) ? kKey : kPosition, ids, dice.OneIn(4) ? Ids() : ids);
  };
  AppendFiles(0, 10);
  SortDescending();
  for (int round = 0; round < 25; ++round) {
    write();
    RowRig::Lineage lineage = rows.ReadLineage();
    rig.before_next_commit = [&] {
      write();
      lineage = rows.ReadLineage();
      if (dice.OneIn(2)) return;
      rig.before_next_commit = [&] {
        write();
        lineage = rows.ReadLineage();
      };
    };
    const auto strategy = dice.Pick<Strategy>({Strategy::kBinpack, Strategy::kSort, Strategy::kZOrder});
    ASSERT_EQ(Run({.strategy = strategy, .thorough = dice.OneIn(8)}).note, "") << round;
    rig.before_next_commit = nullptr;
    ASSERT_EQ(rows.Read(), rows.model) << round;
    ASSERT_LE(DataFiles(), 12) << round;
    ASSERT_TRUE(GetParam() < 3 || rows.ReadLineage() == lineage) << round;
  }
  Run();
  ExpectSettled();
}

TEST(Compaction, AfterAnUpgradePositionDeleteFilesGoAndRowsKeepTheIdsThatTheyGot) {
  TableRig rig(2);
  RowRig rows(rig);
  for (int64_t first = 0; first < 100; first += 20) rows.Append(IdRange(first, first + 20));
  rows.Delete(kPosition, {1, 21});
  rig.Commit({{}, {iceberg::UpgradeFormatVersion{3}}});
  RowRig::Lineage lineage;
  rig.before_next_commit = [&] {
    rows.Delete(kPosition, {2});
    lineage = rows.ReadLineage();
  };
  EXPECT_FALSE(Compact(rig, {}, rig.clock, {}).ChangedAnything());
  Compact(rig, {}, rig.clock, {});
  EXPECT_EQ(rows.Tasks().size(), 1);
  EXPECT_EQ(rig.table.snapshots.back().summary.at("total-delete-files"), "0");
  EXPECT_EQ(rows.Read(), rows.model);
  EXPECT_EQ(rows.ReadLineage(), lineage);
}

}  // namespace
}  // namespace firn::maintenance

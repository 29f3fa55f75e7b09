#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/ops/rebase.h"
#include "iceberg/ops/refs.h"
#include "iceberg/ops/snapshot_builder.h"
#include "support/table_rig.h"

namespace firn::iceberg {
namespace {

using namespace testing;
constexpr FieldId kId = TableRig::kId;

Expression Below(int64_t id) { return {Expression::Op::kLess, kId, {id}}; }

std::map<std::string, ManifestEntry> Entries(TableRig& rig) {
  std::map<std::string, ManifestEntry> entries;
  for (const ManifestFile& manifest : ReadManifestList(rig.io, *rig.table.FindSnapshot(rig.Head()))) {
    ReadManifest(rig.io, rig.table, manifest, [&](ManifestEntry& entry) { entries[entry.file.path] = entry; });
  }
  return entries;
}

class EveryVersion : public ::testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Edit, EveryVersion, ::testing::Values(1, 2, 3));

TEST_P(EveryVersion, RandomEditsWithRacesAndMergingMatchAModelAtEverySnapshot) {
  Dice dice(static_cast<uint64_t>(GetParam()));
  TableRig rig(GetParam(), By("identity"), {{"commit.manifest.min-count-to-merge", "4"}});
  std::map<std::string, DataFile> live;
  std::map<std::string, ManifestEntry> first_seen;
  std::map<SnapshotId, Names> history;
  auto add = [&, next = 0]() mutable {
    const auto id = static_cast<int64_t>(dice.Below(5));
    const DataFile file = Data(std::to_string(++next), id, id, {id});
    return live[file.path] = file;
  };
  for (int step = 0; step < 60; ++step) {
    Edit edit{.read_snapshot = step == 0 ? std::nullopt : std::optional(rig.Head())};
    if (dice.OneIn(3) && !live.empty()) {
      edit.removed = {live.extract(std::next(live.begin(), static_cast<int>(dice.Below(live.size())))).mapped()};
    }
    edit.added = {add(), add()};
    if (dice.OneIn(3)) rig.before_next_commit = [&] { rig.Append({add()}); };
    const Snapshot snapshot = rig.Do(edit);
    for (const auto& [path, file] : live) history[snapshot.id].insert(path);
    ASSERT_EQ(snapshot.summary.at("total-records"), std::to_string(10 * live.size()));
    for (const auto& [path, entry] : Entries(rig)) {
      const ManifestEntry& first = first_seen.try_emplace(path, entry).first->second;
      ASSERT_EQ(std::tie(entry.data_sequence, entry.file_sequence, entry.file.first_row_id),
                std::tie(first.data_sequence, first.file_sequence, first.file.first_row_id));
    }
  }
  for (const auto& [id, names] : history) EXPECT_EQ(rig.Plan({.snapshot = id}), names);
  EXPECT_LE(ReadManifestList(rig.io, *rig.table.FindSnapshot(rig.Head())).size(), 7U);
  std::set<int64_t> row_ids;
  for (const auto& [path, entry] : first_seen) row_ids.insert(entry.file.first_row_id.value_or(-1));
  EXPECT_EQ(row_ids.size(), GetParam() == 3 ? first_seen.size() : 1);
}

TEST(Edit, MergingCopiesAnEntryOnlyAFewTimesInALongHistory) {
  constexpr int kCommits = 600;
  TableRig rig(2, {}, {{"commit.manifest.min-count-to-merge", "24"}});
  int copied = 0;
  for (int commit = 0; commit < kCommits; ++commit) {
    const Snapshot snapshot = rig.Append({Data(std::to_string(commit))});
    const std::vector<ManifestFile> manifests = ReadManifestList(rig.io, snapshot);
    ASSERT_LE(manifests.size(), 24U);
    for (const ManifestFile& manifest : manifests) {
      if (manifest.added_snapshot_id == snapshot.id) copied += manifest.existing.files.value();
    }
  }
  EXPECT_EQ(rig.Plan().size(), size_t{kCommits});
  EXPECT_LE(copied, 4 * kCommits);  // Copying all at each merge comes to 13 times.
}

TEST_P(EveryVersion, AnOverwriteByFilterRemovesWholeFilesAndForgetsTheirBounds) {
  TableRig rig(GetParam());
  rig.Append({Data("low", 0, 9), Data("high", 10, 19)});
  EXPECT_FAILS(rig.Do({.remove_matching = Below(15)}), kInvalid, "high cannot be removed whole");
  EXPECT_EQ(rig.Do({.added = {Data("new")}, .remove_matching = Below(10)}).summary.at("operation"), "overwrite");
  EXPECT_EQ(rig.Plan(), Names({"high", "new"}));
  const ManifestEntry removed = Entries(rig).at("low");
  EXPECT_EQ(removed.snapshot_id, rig.Head());
  EXPECT_FALSE(removed.IsLive() || removed.file.MetricsOf(kId)->lower_bound);
}

TEST(Edit, ARewriteMovesNoRowIntoTheReachOfLateKeys) {
  TableRig rig(2);
  const SnapshotId read = rig.Append({Data("old")}).id;
  rig.Commit({{}, {AddSpec{By("identity")}, SetDefaultSpec{SpecId(kLastAdded)}}});
  DataFile keys = Keys("k", {int64_t{1}});
  DataFile moved = Data("new", 1, 1, {int64_t{1}});
  keys.spec_id = moved.spec_id = rig.table.default_spec_id;
  rig.Append({keys});
  EXPECT_FAILS(rig.Do({.read_snapshot = read, .added = {moved}, .removed = {Data("old")}, .preserves_rows = true}),
               kConflict, "rows are moving to");
}

TEST(Edit, RowsFromBeforeAnUpgradeGetIdsOfTheirOwn) {
  TableRig rig(1);
  rig.Append({Data("a"), Data("b")});
  rig.Commit({{}, {UpgradeFormatVersion{3}}});
  rig.Append({Data("c")});
  std::set<int64_t> first_ids;
  for (const auto& [path, entry] : Entries(rig)) first_ids.insert(entry.file.first_row_id.value());
  EXPECT_EQ(first_ids, std::set<int64_t>({0, 10, 20}));
  EXPECT_EQ(rig.table.next_row_id, 30);
}

// Two edits are made from the same snapshot, of the files a (ids 0-9) and b (10-19). The second meets the first.
struct Race {
  const char* name;
  int format_version;
  Edit first;
  Edit second;
  Names outcome;  // Empty for a conflict.
};

TEST(Edit, ConflictsAreThoseThatWouldLoseOrReviveRows) {
  const DataFile a = Data("a");
  const Edit rewrite{.added = {Data("a2")}, .removed = {a}, .preserves_rows = true};
  const Edit overwrite{.added = {Data("a3")}, .removed = {a}};
  const Edit position{.added = {Positions("p", "a")}};
  const Edit vector{.added = {Vector("v", "a")}};
  const Edit keys{.added = {Keys("k")}};
  const Edit serializable{.added = {Data("n")}, .read_filter = Below(10)};
  const std::vector<Race> races = {
      {"rewrite after keys", 2, keys, rewrite, {"a2-k", "b-k"}},
      {"rewrite after positions", 2, position, rewrite},
      {"rewrite after a vector", 3, vector, rewrite},
      {"rewrite after positions elsewhere", 2, {.added = {Positions("p", "b")}}, rewrite, {"a2", "b-p"}},
      {"rewrite after overwrite", 1, overwrite, rewrite},
      {"overwrite after keys", 2, keys, overwrite},
      {"positions after rewrite", 2, rewrite, position},
      {"untargeted positions after rewrite", 2, rewrite, {.added = {Positions("p", std::nullopt)}}},
      {"positions after positions", 2, position, {.added = {Positions("q", "a")}}, {"a-p-q", "b"}},
      {"update after positions", 2, position, {.added = {Positions("q", "a"), Data("n")}}},
      {"two vectors for a file", 3, vector, {.added = {Vector("w", "a")}}},
      {"vectors for two files", 3, vector, {.added = {Vector("w", "b")}}, {"a-v", "b-w"}},
      {"serializable after a matching append", 2, {.added = {Data("m", 5, 5)}}, serializable},
      {"serializable after another append", 2, {.added = {Data("m", 50, 59)}}, serializable, {"a", "b", "m", "n"}},
      {"serializable after a removal", 2, {.removed = {a}}, serializable},
      {"serializable after a rewrite", 2, rewrite, serializable, {"a2", "b", "n"}},
  };
  for (Race race : races) {
    SCOPED_TRACE(race.name);
    TableRig rig(race.format_version);
    race.first.read_snapshot = race.second.read_snapshot = rig.Append({a, Data("b", 10, 19)}).id;
    auto files_after_first = rig.io.contents;
    rig.before_next_commit = [&] {
      const auto with_second = rig.io.contents;
      rig.Do(race.first);
      for (const auto& file : rig.io.contents) {
        if (!with_second.contains(file.first)) files_after_first.insert(file);
      }
    };
    if (race.outcome.empty()) {
      EXPECT_FAILS(rig.Do(race.second), kConflict, "");
      EXPECT_EQ(rig.io.contents.size(), files_after_first.size());
    } else {
      rig.Do(race.second);
      EXPECT_EQ(rig.Plan(), race.outcome);
    }
  }
}

TEST(Edit, ARewriteIntoAnotherSpecDoesNotEscapeALateEqualityDelete) {
  TableRig rig(2, By("identity"));
  const DataFile old = Data("a", 1, 1, {int64_t{1}});
  const SnapshotId read = rig.Append({old}).id;
  rig.Commit({{}, {AddSpec{}, SetDefaultSpec{SpecId(kLastAdded)}}});
  rig.Append({Keys("k", {int64_t{1}})});
  DataFile rewritten = Data("b");
  rewritten.spec_id = SpecId(1);
  EXPECT_FAILS(rig.Do({.read_snapshot = read, .added = {rewritten}, .removed = {old}, .preserves_rows = true}),
               kConflict, "deleted concurrently");
}

TEST(Edit, OneThatDependsOnWhatItReadIsNeverCalledAnAppend) {
  TableRig rig(2);
  EXPECT_EQ(rig.Do({.added = {Data("a")}, .remove_matching = Below(0)}).summary.at("operation"), "overwrite");
  EXPECT_EQ(
      rig.Do({.read_snapshot = rig.Head(), .added = {Data("b")}, .read_filter = Below(0)}).summary.at("operation"),
      "overwrite");
}

TEST(Edit, AnEditFromASnapshotThatWasRolledBackIsAConflict) {
  TableRig rig(2);
  const SnapshotId first = rig.Append({Data("a")}).id;
  const SnapshotId second = rig.Append({Data("b")}).id;
  rig.Commit(RollBack(rig.table, "main", first));
  EXPECT_FAILS(rig.Do({.read_snapshot = second, .removed = {Data("a")}}), kConflict, "rolled back");
}

TEST(Edit, AVectorIsReplacedByItsSuccessorAndGoesWithItsFile) {
  TableRig rig(3);
  rig.Append({Data("a"), Data("b")});
  rig.Do({.read_snapshot = rig.Head(), .added = {Vector("v", "a", 4), Vector("v", "b", 44)}});
  EXPECT_FAILS(rig.Do({.read_snapshot = rig.Head(), .added = {Vector("w", "a")}}), kConflict, "does not absorb");
  rig.Do({.read_snapshot = rig.Head(), .added = {Vector("w", "a")}, .removed = {Vector("v", "a", 4)}});
  EXPECT_EQ(rig.Plan(), Names({"a-w", "b-v"}));
  EXPECT_EQ(rig.Do({.read_snapshot = rig.Head(), .removed = {Data("b")}}).summary.at("total-delete-files"), "1");
}

TEST(Edit, ADeleteFileStaysWhileItAppliesToASurvivor) {
  TableRig rig(2);
  rig.Append({Data("a"), Data("b")});
  const DataFile spanning = Positions("p", std::nullopt);
  rig.Do({.read_snapshot = rig.Head(), .added = {spanning}});
  Edit rewrite{
      .read_snapshot = rig.Head(), .added = {Data("c")}, .removed = {Data("a"), spanning}, .preserves_rows = true};
  EXPECT_FAILS(rig.Do(rewrite), kConflict, "still deletes rows of b");
  rewrite.removed.push_back(Data("b"));
  rig.Do(rewrite);
  EXPECT_EQ(rig.Plan(), Names({"c"}));
}

TEST(Edit, ACommitThatLandedIsFoundWhateverTheReplySaid) {
  for (const Code reply : {Code::kOutcomeUnknown, Code::kConflict}) {
    TableRig rig(2);
    rig.after_next_commit = [reply] { Fail(reply, "lost"); };
    rig.Append({Data("a")});
    EXPECT_EQ(rig.table.snapshots.size(), 1U);
    EXPECT_EQ(rig.Plan(), Names({"a"}));
  }
}

TEST(Edit, AfterAnUnknownOutcomeNothingIsDeletedAndNoFailureIsCertain) {
  TableRig rig(2);
  const Edit removal{.read_snapshot = rig.Append({Data("a")}).id, .removed = {Data("a")}};
  size_t files = 0;
  rig.before_next_commit = [&] {
    rig.Do(removal);
    files = rig.io.contents.size();
    Fail(Code::kOutcomeUnknown, "timed out");
  };
  EXPECT_FAILS(rig.Do(removal), kOutcomeUnknown, "may or may not");
  EXPECT_EQ(rig.io.contents.size(), files);
}

TEST(Refs, BranchesMoveAndTagsDoNot) {
  TableRig rig(2);
  const SnapshotId first = rig.Append({Data("a")}).id;
  rig.Commit(CreateRef(rig.table, "v1", {.snapshot_id = first, .is_tag = true}));
  const SnapshotId audited = rig.Do({.branch = "audit", .added = {Data("b")}}).id;
  EXPECT_EQ(rig.Plan(), Names({"a"}));
  rig.clock.Advance(Millis(10));
  rig.Commit(RollBack(rig.table, "main", ResolveSnapshot(rig.table, "audit")));
  EXPECT_EQ(rig.Plan(), Names({"a", "b"}));
  EXPECT_EQ(SnapshotAsOf(rig.table, EpochMillis(rig.clock.Now()) - 1), first);
  EXPECT_FAILS(RollBack(rig.table, "v1", audited), kInvalid, "is a tag");
  EXPECT_FAILS(rig.Do({.branch = "v1", .added = {Data("c")}}), kInvalid, "is a tag");
  EXPECT_FALSE(rig.Commit(DropRef(rig.table, "v1")).FindRef("v1"));
}

class Rebasing : public ::testing::TestWithParam<int> {
 protected:
  // What a client that holds the present state would send.
  Change Prepare(const Edit& edit) {
    std::vector<std::string> written;
    Change change = BuildSnapshot(rig.io, rig.table, edit, {.id = SnapshotId(42), .timestamp_ms = 7}, written);
    std::get<AddSnapshot>(change.updates[0]).snapshot.summary["operation"] = "append";
    return change;
  }

  std::optional<Change> Rebase(const Change& change) { return RebaseAppend(rig.io, rig.table, change); }

  TableRig rig{GetParam(), {}, {{"commit.manifest.min-count-to-merge", "2"}, {"firn.commit.rebase-appends", "true"}}};
};
INSTANTIATE_TEST_SUITE_P(Edit, Rebasing, ::testing::Values(1, 2, 3));

TEST_P(Rebasing, AMergingAppendBringsOnlyItsOwnFilesAndLandsOnce) {
  rig.Append({Data("a")});
  rig.Append({Data("b")});
  const Change stale = Prepare({.added = {Data("new")}});
  EXPECT_FALSE(Rebase(stale));
  const SnapshotId head = rig.Do({.read_snapshot = rig.Head(),
                                  .added = {Data("ab")},
                                  .removed = {Data("a"), Data("b")},
                                  .preserves_rows = true})
                              .id;
  rig.Commit(Rebase(stale).value());
  EXPECT_EQ(rig.Plan(), Names({"ab", "new"}));
  EXPECT_EQ(rig.Head(), SnapshotId(42));
  EXPECT_EQ(rig.table.snapshots.back().parent_id, head);
  EXPECT_EQ(rig.table.snapshots.back().summary.at("total-records"), "20");
  EXPECT_TRUE(Rebase(stale).value().updates.empty());
}

TEST_P(Rebasing, WhatOnlyCallsItselfAnAppendIsRefused) {
  rig.Append({Data("a")});
  const Change removes = Prepare({.added = {Data("new")}, .removed = {Data("a")}});
  rig.Append({Data("b")});
  EXPECT_FAILS(Rebase(removes), kConflict, "more than add");
}

TEST_P(Rebasing, AFileThatAnotherWriterAddedMeanwhileIsNotAddedAgain) {
  const Change stale = Prepare({.added = {Data("same")}});
  rig.Append({Data("same")});
  EXPECT_FAILS(Rebase(stale), kConflict, "already brought same");
}

TEST(Rebase, ManifestsThatDescribeTooMuchAreRefused) {
  TableRig rig(2, {}, {{"firn.commit.rebase-appends", "true"}});
  const TableMetadata empty = rig.table;
  rig.Append({Data("first")});
  std::vector<std::string> written;
  const Change stale =
      BuildSnapshot(rig.io, empty, {.added = {Data(std::string(1 << 20, 'x'))}}, {.id = SnapshotId(42)}, written);
  const Snapshot& snapshot = std::get<AddSnapshot>(stale.updates[0]).snapshot;
  WriteManifestList(rig.io, empty, snapshot, std::vector(300, ReadManifestList(rig.io, snapshot).at(0)));
  EXPECT_FAILS(RebaseAppend(rig.io, rig.table, stale), kConflict, "bytes to describe");
}

TEST_P(Rebasing, AnExpiredBaseOrAnotherFailedRequirementStaysAConflict) {
  const SnapshotId base = rig.Append({Data("a")}).id;
  const Change stale = Prepare({.added = {Data("new")}});
  rig.Append({Data("b")});
  Change demanding = stale;
  demanding.requirements.emplace_back(AssertNumber{AssertNumber::Of::kCurrentSchemaId, 9});
  EXPECT_FAILS(Rebase(demanding), kConflict, "current schema changed");
  rig.Commit({{}, {RemoveSnapshots{{base}}}});
  EXPECT_FALSE(Rebase(stale));
}

}  // namespace
}  // namespace firn::iceberg

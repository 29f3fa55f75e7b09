#include "iceberg/codec/change_json.h"
#include "support/warehouse_rig.h"

namespace firn::maintenance {
namespace {

using namespace std::chrono_literals;
using testing::Data;
using testing::Names;

struct Removal : testing::WarehouseRig {
  size_t MetadataFiles() {
    return static_cast<size_t>(
        std::ranges::count_if(Stored(), [](const std::string& key) { return key.ends_with(".metadata.json"); }));
  }
  size_t Uploads() { return store->ListUploads(Path("").bucket).size(); }
};

TEST_F(Removal, AnOrphanBecomesNoncurrentAndIsErasedLater) {
  Add("data/kept");
  Put("data/orphan");
  Wait(kUnreferenced - 1s);
  EXPECT_TRUE(IsVisible("data/orphan"));
  Wait(1s);
  EXPECT_FALSE(IsVisible("data/orphan"));
  Wait(kNoncurrent - 1s);
  EXPECT_TRUE(IsStored("data/orphan"));
  Wait(1s);
  EXPECT_EQ(Stored("data/"), Names{"data/kept"});
  EXPECT_FALSE(NextJob());
  EXPECT_EQ(RowsOf("hidden_objects"), 0);
}

TEST_F(Removal, AnExpiredFileCanBeReadForAnHourAndThenTakesBothStages) {
  const std::string list = ListOf(Add("data/old"));
  Remove("data/old");
  Wait(30 * kDay);
  Expire();
  Collect();
  EXPECT_TRUE(IsVisible("data/old") && IsVisible(list));
  Wait(2h);
  EXPECT_FALSE(IsVisible("data/old") || IsVisible(list));
  Wait(kNoncurrent - 2h);
  EXPECT_TRUE(IsStored("data/old"));
  Wait(2h);
  EXPECT_FALSE(IsStored("data/old") || IsStored(list));
  EXPECT_EQ(RowsOf("released_files"), 0);
}

TEST_F(Removal, WhatAClientLeavesOnAnIdleTableWakesTheJob) {
  Wait(30 * kDay);
  Put("data/deleted");
  Delete("data/deleted");
  Wait(kNoncurrent - 1s);
  EXPECT_TRUE(IsStored("data/deleted"));
  Wait(1s);
  EXPECT_FALSE(IsStored("data/deleted"));
  ASSERT_FALSE(NextJob());

  const objects::Upload upload = catalog->objects.BeginUpload(root, {.path = Path("data/big")});
  Wait(2 * kDay);
  catalog->objects.PutPart(root, upload.path, upload.id, 1, [](auto&&...) {});
  Wait(kUnreferenced - 1s);
  EXPECT_EQ(Uploads(), 1U);
  Wait(1s);
  EXPECT_EQ(Uploads(), 0U);
}

TEST_F(Removal, AShortAgeErasesWhatWasCommittedAndSparesWritesInFlight) {
  AddExpired("data/unseen");  // It came and went between two looks of the index.
  Add("data/seen");
  Collect();
  Remove("data/seen");
  Expire();
  Put("data/flying");
  const iceberg::Change flying = Prepare({.added = {Data(Uri("data/flying"))}});
  catalog->objects.BeginUpload(root, {.path = Path("data/big")});

  const Outcome pretended = CollectNow(/*dry_run=*/true);
  EXPECT_EQ(Stored("data/").size(), 3U);
  EXPECT_EQ(CollectNow().before, pretended.before);
  EXPECT_EQ(Stored("data/"), Names{"data/flying"});
  EXPECT_EQ(Uploads(), 1U);
  Send(flying);
  EXPECT_EQ(PlanScan(Table().files(), Load()).tasks.size(), 1U);
}

TEST_F(Removal, AKeyThatIsWrittenAgainCountsAsNeverCommitted) {
  AddExpired("data/reused");
  Put("data/reused");
  CollectNow();
  EXPECT_TRUE(IsVisible("data/reused"));
}

TEST_F(Removal, TagsBranchesAndUnpublishedSnapshotsKeepTheirFiles) {
  Update({iceberg::SetRef{"audit", {.snapshot_id = Add("data/tagged"), .is_tag = true}}});
  Remove("data/tagged");
  Add("data/branch", "dev");
  AddExpired("data/gone");
  Add("data/staged", "wap");
  Update({iceberg::RemoveRef{"wap"}});
  Wait(30 * kDay);
  EXPECT_EQ(Stored("data/"), (Names{"data/branch", "data/staged", "data/tagged"}));
  Update({iceberg::RemoveRef{"audit"}});
  Expire();
  CollectNow();
  EXPECT_EQ(Stored("data/"), Names{"data/branch"});
}

TEST_F(Removal, APuffinFileStaysWhileOneOfItsVectorsIsLive) {
  Update({iceberg::UpgradeFormatVersion{3}});
  Add("data/a");
  Add("data/b");
  Put("data/vectors");
  Commit({.added = {testing::Vector(Uri("data/vectors"), Uri("data/a"), 4),
                    testing::Vector(Uri("data/vectors"), Uri("data/b"), 44)}});
  Remove("data/a");
  Expire();
  CollectNow();
  EXPECT_EQ(Stored("data/"), (Names{"data/b", "data/vectors"}));
  Remove("data/b");
  Expire();
  CollectNow();
  EXPECT_EQ(Stored("data/"), Names());
}

TEST_F(Removal, StatisticsStayUntilReplacedOrExpiredAndTheVersionHintForGood) {
  const SnapshotId id = Add("data/a");
  for (const char* key : {"stats/1", "stats/2", "stats/parts", "metadata/version-hint.text"}) Put(key);
  Update({iceberg::SetPartitionStatistics{{id, Uri("stats/parts")}}});
  for (const char* key : {"stats/1", "stats/2"}) {
    const JsonDocument updates(fmt::format(R"([{{"action": "set-statistics", "statistics": {{"snapshot-id": {},
        "statistics-path": "{}", "file-size-in-bytes": 1, "file-footer-size-in-bytes": 1, "blob-metadata": []}}}}])",
                                           id, Uri(key)));
    Update(iceberg::ReadUpdates(updates.root()));
  }
  Wait(30 * kDay);
  EXPECT_EQ(Stored("stats/"), (Names{"stats/2", "stats/parts"}));
  EXPECT_TRUE(IsVisible("metadata/version-hint.text"));
  Add("data/b");
  Expire();
  CollectNow();
  EXPECT_EQ(Stored("stats/"), Names());
}

TEST_F(Removal, MetadataFilesGoPromptlyBeyondAHundredAndLaterBeyondTheLog) {
  Update({iceberg::SetProperties{{{"write.metadata.previous-versions-max", "2"}}}});
  for (int version = 0; version < 120; ++version) {
    Update({iceberg::SetProperties{{{"version", std::to_string(version)}}}});
    if (version == 60) Wait(0s);
  }
  Wait(10s);
  EXPECT_EQ(MetadataFiles(), 101U);
  Wait(kUnreferenced + kNoncurrent);
  EXPECT_EQ(MetadataFiles(), 3U);
  EXPECT_EQ(RowsOf("metadata_files"), 3);
  Restart();
  EXPECT_EQ(Load().properties.at("version"), "119");
}

TEST_F(Removal, TheFileThatTheJournalBuildsOnStays) {
  Update({iceberg::SetProperties{{{"write.metadata.previous-versions-max", "1"}}}});
  for (int version = 0; version < 110; ++version)
    Update({iceberg::SetProperties{{{"version", std::to_string(version)}}}});
  FollowCommits(Subject());
  EXPECT_FAILS(Put(Key(*record.metadata_location)), kAccessDenied, "is needed");
  Restart();
  EXPECT_EQ(Load().properties.at("version"), "109");
}

TEST_F(Removal, NothingGoesWhileAManifestIsUnreadable) {
  AddExpired("data/expired");
  Put("data/orphan");
  const std::string list = ListOf(Add("data/a"));
  const std::string manifest = Key(catalog::ManifestsOf(Table().files(), catalog::RootsOf(Load()).back()).at(0).path);
  clock.Advance(30 * kDay);
  for (const std::string& key : {list, manifest}) {
    const std::string content = ReadAll(*store->Open(Path(key)).value().bytes, 1 << 20);
    store->Put(Path(key), content.substr(0, content.size() - 20));
    EXPECT_FAILS(CollectNow(), kCorrupt, key);
    EXPECT_FAILS(Delete("data/orphan"), kAccessDenied, key);
    EXPECT_TRUE(IsVisible("data/expired") && IsVisible("data/orphan") && IsVisible("data/a"));
    store->Put(Path(key), content);
  }
  CollectNow();
  EXPECT_FALSE(IsStored("data/expired") || IsVisible("data/orphan"));
}

TEST_F(Removal, OtherSpellingsOfALocationKeepTheFile) {
  const Names keys = {"data//a", "data/b", "data/c", "data/d"};
  for (const std::string& key : keys) Put(key);
  const std::string name = Path("").bucket;
  Commit({.added = {Data(Uri("data//a")), Data(Uri("data/./b")), Data("s3a://" + name + "/data/c"),
                    Data("https://" + name + ".s3.example/data/d")}});
  Put("data/orphan");
  Wait(30 * kDay);
  EXPECT_EQ(Stored("data/"), keys);
}

TEST_F(Removal, OrphansStayWhileANeededFileIsMissing) {
  Put("data/a b");
  Commit({.added = {Data(Uri("data/a%20b"))}});
  Wait(30 * kDay);
  EXPECT_TRUE(IsVisible("data/a b"));
  EXPECT_NE(Collect().note.find("data/a%20b is needed but missing"), std::string::npos);
  Put("data/a%20b");
  Wait(30 * kDay);
  EXPECT_EQ(Stored("data/"), Names{"data/a%20b"});
}

TEST_F(Removal, APinKeepsItsVersionsFilesButNoEarlierOnes) {
  AddExpired("data/before");
  Add("data/read");
  Collect();
  std::optional<catalog::Pin> pin = catalog->pins.Hold(catalog->tables.Get(root, Name("t"), record.kind));
  Remove("data/read");
  Expire();
  clock.Advance(30 * kDay);
  EXPECT_TRUE(CollectNow().again_at);
  Wait(3h);
  EXPECT_EQ(Stored("data/"), Names{"data/read"});
  EXPECT_FAILS(Put("data/read"), kAccessDenied, "is needed");
  pin.reset();
  Wait(14 * kDay);
  EXPECT_EQ(Stored("data/"), Names());
}

TEST_F(Removal, HonoursGcEnabled) {
  Update({iceberg::SetProperties{{{"gc.enabled", "false"}}}});
  AddExpired("data/expired");
  Put("data/orphan");
  Wait(30 * kDay);
  EXPECT_NE(CollectNow().note.find("gc.enabled"), std::string::npos);
  EXPECT_TRUE(IsVisible("data/expired") && IsVisible("data/orphan"));
  Update({iceberg::RemoveProperties{{"gc.enabled"}}});
  Wait(11 * kDay);
  EXPECT_EQ(Stored("data/"), Names());
}

TEST_F(Removal, InAnOrdinaryBucketOnlyTheTablesOwnExpiredFilesGo) {
  MoveToOrdinaryBucket();
  store->Put({"files", "t2/shared"}, "");
  Commit({.added = {Data("s3://files/t2/shared")}});
  Commit({.removed = {Data("s3://files/t2/shared")}});
  AddExpired("data/expired");
  AddExpired("data/reused");
  Put("data/foreign");
  Wait(5 * kDay);
  Put("data/reused");
  Wait(30 * kDay);
  EXPECT_EQ(Stored("data/"), (Names{"data/foreign", "data/reused"}));
  EXPECT_TRUE(store->Open({"files", "t2/shared"}));
  EXPECT_EQ(RowsOf("released_files") + RowsOf("hidden_objects"), 0);
}

TEST_F(Removal, ACrashAfterCondemningIsResumedAndSparesWhatWasWrittenSince) {
  AddExpired("data/a");
  AddExpired("data/b");
  hook = [](Moment moment, const std::string&) {
    if (moment == Moment::kDelete) Fail(Code::kInternal, "injected");
  };
  EXPECT_FAILS(CollectNow(), kInternal, "injected");
  hook = nullptr;
  Restart();
  EXPECT_TRUE(IsStored("data/a") && !IsVisible("data/a"));
  EXPECT_FAILS(Commit({.added = {Data(Uri("data/a"))}}), kConflict, "data/a");
  Put("data/b");
  Collect();
  EXPECT_EQ(Stored("data/"), Names{"data/b"});
  EXPECT_TRUE(IsVisible("data/b"));
}

TEST_F(Removal, AJobThatLostItsLeaseErasesNothing) {
  AddExpired("data/a");
  fence = [] { Fail(Code::kPreconditionFailed, "taken over"); };
  EXPECT_FAILS(CollectNow(), kPreconditionFailed, "taken over");
  EXPECT_TRUE(IsVisible("data/a"));
}

}  // namespace
}  // namespace firn::maintenance

#include "support/warehouse_rig.h"

namespace firn::maintenance {
namespace {

using namespace std::chrono_literals;
using catalog::State;
using testing::Names;

struct Purging : testing::WarehouseRig {
  static constexpr Millis kUndrop = 7 * kDay;

  Outcome PurgeNow(bool dry_run = false) { return Purge(Subject(dry_run), {.now = true}); }
  void Undrop() { catalog->dropped.Restore(root, record.id, Name("t")); }
  // As Spark does after its drop.
  void DeleteAllBut(const std::string& spared = "") {
    ASSERT_TRUE(catalog->write_behind.Flush());
    for (const std::string& key : Stored()) {
      if (key != spared) Delete(key);
    }
  }

  void ExpectNothingLeft() {
    EXPECT_EQ(Stored(), Names());
    EXPECT_TRUE(store->ListUploads(Path("").bucket).empty());
    EXPECT_FALSE(store->Open({"_tables", Path("").bucket + ".json"}));
    for (const char* table : {"hidden_objects", "holders", "holdings", "metadata_files", "journal"})
      EXPECT_EQ(RowsOf(table), 0) << table;
  }
};

TEST_F(Purging, ErasesEverythingAfterTheUndropPeriod) {
  Add("data/a");
  Put("data/hidden");
  Delete("data/hidden");
  catalog->objects.BeginUpload(root, {.path = Path("data/big")});
  Drop(State::kPurged);
  Wait(kUndrop - 1s);
  EXPECT_TRUE(IsVisible("data/a"));
  Wait(1s);
  ExpectNothingLeft();
  Wait(1min);
  EXPECT_FALSE(NextJob());
  EXPECT_FAILS(Undrop(), kNoSuchTable, "");
  EXPECT_FAILS(Put("data/late"), kNoSuchBucket, "");
}

TEST_F(Purging, APlainDropKeepsTheFilesUntilSomebodyAsks) {
  Add("data/a");
  Drop(State::kDropped);
  Wait(1000 * kDay);
  EXPECT_FALSE(NextJob());
  const int64_t files = PurgeNow(/*dry_run=*/true).before.files;
  EXPECT_EQ(files, std::ssize(Stored()));
  EXPECT_TRUE(IsVisible("data/a"));
  EXPECT_EQ(PurgeNow().before.files, files);
  ExpectNothingLeft();
}

TEST_F(Purging, AClientThatDeletesAllFilesAfterItsDropHasPurged) {
  Add("data/a");
  Drop(State::kDropped);
  DeleteAllBut("data/a");
  Wait(30 * kDay);
  EXPECT_TRUE(IsVisible("data/a"));
  Delete("data/a");
  Wait(kUndrop);
  EXPECT_TRUE(IsStored("data/a"));
  Wait(1min);
  ExpectNothingLeft();
}

TEST_F(Purging, UndropAndRegisteringCancelItAndUndoTheClientsDeletes) {
  Add("data/a");
  for (const State state : {State::kPurged, State::kDropped}) {
    for (const bool registers : {false, true}) {
      Drop(state);
      DeleteAllBut();
      Wait(kUndrop - 1s);
      EXPECT_FALSE(IsVisible("data/a"));
      registers ? Register(*record.metadata_location) : Undrop();
      Wait(30 * kDay);
      ASSERT_TRUE(IsVisible("data/a"));
      EXPECT_FAILS(Delete("data/a"), kAccessDenied, "is needed");
    }
  }
}

TEST_F(Purging, LeavesALiveTableAlone) {
  Add("data/a");
  EXPECT_FALSE(PurgeNow().ChangedAnything());
  EXPECT_TRUE(IsVisible("data/a"));
}

TEST_F(Purging, AnUndropThatGetsInFirstWins) {
  MoveToOrdinaryBucket();
  const std::string list = Path(ListOf(Add("data/a"))).key;
  Drop(State::kPurged);
  bool undropped = false;
  hook = [&](Moment, const std::string& key) {
    if (key == list && !std::exchange(undropped, true)) Undrop();
  };
  EXPECT_FAILS(PurgeNow(), kConflict, "concurrently");
  EXPECT_TRUE(IsStored("data/a"));
}

TEST_F(Purging, ARegistrationThatItOvertakesFails) {
  MoveToOrdinaryBucket();
  AddExpired("data/expired");
  CollectNow();
  const std::string list = Path(ListOf(Add("data/a"))).key;
  store->Put(Path("copy.metadata.json"), iceberg::PrintTableMetadata(Load()).Flatten());
  Drop(State::kPurged);
  // The list is opened twice: to see that it is there, and to read it.
  int opened = 0;
  hook = [&](Moment moment, const std::string& key) {
    if (moment == Moment::kOpen && key == list && ++opened == 2) PurgeNow();
  };
  EXPECT_FAILS(Register(Uri("copy.metadata.json")), kInvalid, "being purged");
}

TEST_F(Purging, OneThatWasInterruptedCannotBeUndoneAndIsFinished) {
  Add("data/a");
  Drop(State::kDropped);
  Wait(kDay);
  hook = [](Moment moment, const std::string& key) {
    if (moment == Moment::kDeleted && key == "data/a") Fail(Code::kInternal, "injected");
  };
  EXPECT_FAILS(PurgeNow(), kInternal, "injected");
  hook = nullptr;
  Restart();
  EXPECT_FAILS(Undrop(), kNoSuchTable, "");
  EXPECT_FAILS(Register(*record.metadata_location), kNoSuchBucket, "");
  Wait(1min);
  ExpectNothingLeft();
}

TEST_F(Purging, WaitsForAPin) {
  Add("data/a");
  std::optional<catalog::Pin> pin = catalog->pins.Hold(record);
  Drop(State::kPurged);
  EXPECT_FAILS(catalog->pins.Hold(record), kNoSuchTable, "dropped");
  EXPECT_FAILS(PurgeNow(), kConflict, "running query");
  Wait(kUndrop + 5min);
  EXPECT_TRUE(IsStored("data/a"));
  pin.reset();
  Wait(1min);
  ExpectNothingLeft();
}

TEST_F(Purging, HonoursGcEnabledUnlessAsked) {
  Update({iceberg::SetProperties{{{"gc.enabled", "false"}}}});
  Add("data/a");
  Drop(State::kPurged);
  Wait(30 * kDay);
  EXPECT_TRUE(IsVisible("data/a"));
  PurgeNow();
  ExpectNothingLeft();
}

TEST_F(Purging, TakesAStagedTableOnceNothingIsWrittenToIt) {
  const iceberg::Schema schema = Load().CurrentSchema();
  record.warehouse = catalog->commits.Stage(root, Name("new"), {.schema = schema}).record.warehouse;
  Wait(12 * kDay);
  Put("data/a");
  Wait(kUnreferenced + kNoncurrent - 1s);
  EXPECT_TRUE(IsVisible("data/a"));
  Wait(1s);
  EXPECT_EQ(Stored(), Names());
  EXPECT_EQ(RowsOf("tables"), 1);
}

TEST_F(Purging, InAnOrdinaryBucketTakesOnlyWhatTheTableNamed) {
  MoveToOrdinaryBucket();
  AddExpired("data/expired");
  Add("data/live");
  Add("data/reused");
  Put("foreign");
  Drop(State::kPurged);
  Wait(kDay);
  Put("data/reused");
  Wait(kUndrop);
  EXPECT_EQ(Stored(), (Names{"data/reused", "foreign"}));
  EXPECT_EQ(RowsOf("holdings"), 0);
}

TEST_F(Purging, WithoutItsMetadataATableWaitsToBeAskedAndCostsNothing) {
  MoveToOrdinaryBucket();
  Add("data/a");
  Wait(1min);
  Drop(State::kPurged);
  Delete(Key(*record.metadata_location));
  Restart();
  Wait(kUndrop + 1h);
  EXPECT_FALSE(NextJob());
  EXPECT_TRUE(IsStored("data/a"));
  PurgeNow();
  EXPECT_EQ(Stored(), Names());
}

}  // namespace
}  // namespace firn::maintenance

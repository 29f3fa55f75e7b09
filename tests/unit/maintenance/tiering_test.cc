// Intelligent-Tiering, with a real catalog and the real jobs, on a clock that the tests move.

#include <arrow/array/builder_primitive.h>
#include <arrow/record_batch.h>

#include <fstream>

#include "catalog/hosted_table.h"
#include "catalog/warehouse.h"
#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"
#include "iceberg/data/table_writer.h"
#include "iceberg/ops/commit.h"
#include "iceberg/ops/scan.h"
#include "maintenance/maintenance.h"
#include "maintenance/storage/storage.h"
#include "platform/objects/local/encryption.h"
#include "support/catalog_rig.h"
#include "support/faulty_store.h"

namespace firn::maintenance {
namespace {

using namespace std::chrono_literals;
using objects::ObjectPath;
using std::chrono::days;
using Moment = testing::FaultyStore::Moment;

class TieringTest : public ::testing::Test {
 protected:
  TieringTest() {
    rig.catalog.reset();
    hot = std::move(rig.store);
    cold.emplace(objects::OpenLocalStore(rig.folder.path() + "/cold", rig.clock),
                 [this](Moment moment, const std::string&) { on_cold(moment); });
    Restart();
    Create("t", kIntelligentTiering);
  }

  void Restart(bool with_cold_store = true) {
    maintenance.reset();
    storage.reset();
    rig.catalog.reset();
    // A store that never moves anything is as good as the hot one alone.
    auto both = std::make_unique<objects::TieredStore>(*hot, *cold);
    objects::TieredStore* tiers = with_cold_store ? both.get() : nullptr;
    rig.store = std::move(both);
    rig.Crash();
    storage.emplace(
        *rig.catalog,
        StorageOptions{.tiers = tiers, .check_encryption = objects::CheckLocalEncryption, .background = false});
    maintenance.emplace(*rig.catalog, Options{.workers = 0, .tiering = &storage->tiering()});
  }

  void Create(const std::string& name, std::string_view storage_class) {
    const iceberg::Schema schema{.fields = {{iceberg::FieldId(1), "id", {iceberg::TypeKind::kLong}}}};
    const StringMap settings = {{std::string(catalog::setting_rows::kStorageClass), std::string(storage_class)}};
    table = rig.catalog->commits.Create(rig.root, rig.Name(name), {{.schema = schema}}, {}, settings).record;
  }

  // Random numbers do not compress, so the default gives a file that is large enough to move.
  ObjectPath Append(int64_t rows = 20'000) {
    catalog::HostedTable handle(*rig.catalog, table, rig.root);
    const iceberg::TableMetadata metadata = handle.Load();
    arrow::Int64Builder ids;
    for (int64_t row = 0; row < rows; ++row) iceberg::Must(ids.Append(static_cast<int64_t>(dice.Bits())));
    iceberg::TableWriter writer(handle.files(), metadata);
    writer.Write(arrow::RecordBatch::Make(ToArrow(metadata.CurrentSchema()), rows, {iceberg::Must(ids.Finish())}));
    const std::vector<iceberg::DataFile> files = writer.Finish();
    CommitEdit(handle, {.added = files}, rig.clock);
    return catalog::ParseLocation(files.at(0).path);
  }

  // Time goes by, and the jobs that fall due run. So do those that they wake, which takes two more minutes.
  void Pass(Millis time) {
    for (const Millis step : {time, Millis(1min), Millis(1min)}) {
      rig.clock.Advance(step);
      ASSERT_TRUE(rig.catalog->write_behind.Flush());
      while (maintenance->runner().RunOne()) {
      }
    }
  }

  std::string Read(const ObjectPath& path) {
    const catalog::Download download = rig.catalog->objects.BeginRead(rig.root, path);
    rig.catalog->objects.CountRead(download, download.object.info.size);
    return ReadAll(*download.object.bytes, SIZE_MAX);
  }

  bool IsCold(const ObjectPath& path) { return objects::TieredStore::IsCold(rig.store->Open(path).value()); }
  StorageStatus Status() { return storage->StatusOf(rig.root, table.name); }
  firn::maintenance::Run LastRun() { return maintenance->StatusOf(table).latest.at(Step::kTiering); }
  size_t ColdObjects() { return cold->List({.bucket = catalog::ParseLocation(table.warehouse).bucket}).entries.size(); }

  std::set<std::string> DataFiles() {
    catalog::HostedTable handle(*rig.catalog, table, rig.root);
    std::set<std::string> files;
    for (const iceberg::FileTask& task : PlanScan(handle.files(), handle.Load()).tasks)
      files.insert(task.data.file.path);
    return files;
  }

  // The sum over the metric's samples.
  double Figure(std::string_view name) {
    storage->metrics().Measure();
    double sum = 0;
    for (const Metrics::Family& family : storage->Scrape()) {
      for (const auto& [labels, value] : family.samples) sum += family.name == name ? value : 0;
    }
    return sum;
  }

  std::function<void(Moment)> on_cold = [](Moment) {};
  std::unique_ptr<objects::ObjectStore> hot;
  std::optional<testing::FaultyStore> cold;
  testing::CatalogRig rig;
  std::optional<Storage> storage;
  std::optional<Maintenance> maintenance;
  catalog::TableRecord table;
  testing::Dice dice{1};
};

TEST_F(TieringTest, AFileIsInfrequentAfter30IdleDaysAndArchivedAfter90) {
  const ObjectPath large = Append();
  const ObjectPath small = Append(100);
  Pass(days(29));
  EXPECT_EQ(ColdObjects(), 0U);
  Pass(days(1));
  EXPECT_TRUE(IsCold(large));
  EXPECT_FALSE(IsCold(small));
  EXPECT_EQ(ColdObjects(), 1U);
  const Amount moved{1, static_cast<int64_t>(rig.store->Open(large).value().info.size)};
  EXPECT_EQ(LastRun().outcome.before, moved);
  Pass(days(59));
  EXPECT_EQ(Status().tiers[kInfrequent], moved);
  Pass(days(1));
  EXPECT_EQ(Status().tiers[kInfrequent], Amount());
  EXPECT_EQ(Status().tiers[kArchiveInstant], moved);
}

TEST_F(TieringTest, ReadsPastWhatMayWaitAreNotNoted) {
  ReadLog reads(rig.catalog->context);
  for (size_t file = 0; file <= ReadLog::kMaxPending; ++file) reads.Note(table.id, std::to_string(file));
  EXPECT_TRUE(reads.LastRead(table.id, std::to_string(ReadLog::kMaxPending - 1)));
  EXPECT_FALSE(reads.LastRead(table.id, std::to_string(ReadLog::kMaxPending)));
}

TEST_F(TieringTest, ColdFilesPastWhatMayWaitAreNotQueued) {
  const ObjectPath path = Append();
  Pass(days(30));
  IntelligentTiering& tiering = storage->tiering();
  for (size_t file = 0; file < IntelligentTiering::kMaxRecalls; ++file) {
    tiering.QueueRecall({path.bucket, std::to_string(file)});
  }
  Read(path);
  storage->Recall();
  EXPECT_TRUE(IsCold(path));
  storage->reads().Flush();
  Pass(days(1));
  EXPECT_FALSE(IsCold(path));
}

TEST_F(TieringTest, AStandardTableStaysHot) {
  Create("standard", catalog::kStandardClass);
  Append();
  Pass(days(100));
  EXPECT_EQ(ColdObjects(), 0U);
}

TEST_F(TieringTest, AReadKeepsAFileHotThroughARestartButALookAtItsSizeDoesNot) {
  const ObjectPath read = Append();
  const ObjectPath queried = Append();
  const ObjectPath looked_at = Append();
  Pass(days(20));
  Read(read);
  rig.catalog->objects.ReportRead(table, queried.Uri(), 1);
  rig.catalog->objects.Open(rig.root, looked_at);
  storage->reads().Flush();
  Restart();
  Pass(days(29));
  EXPECT_EQ((std::array{IsCold(read), IsCold(queried), IsCold(looked_at)}), (std::array{false, false, true}));
  Pass(days(1));
  EXPECT_EQ(ColdObjects(), 3U);
  Pass(days(60));
  EXPECT_TRUE(storage->reads().Stored(table.id).empty());
  EXPECT_EQ(Status().tiers[kArchiveInstant].files, 3);
}

TEST_F(TieringTest, AReadBringsAFileBackFor30DaysEvenIfACrashFollows) {
  const ObjectPath file = Append();
  const std::string content = ReadAll(*rig.store->Open(file).value().bytes, SIZE_MAX);
  Pass(days(100));
  ASSERT_TRUE(IsCold(file));
  EXPECT_EQ(Read(file), content);
  storage->Recall();
  EXPECT_EQ(ColdObjects(), 0U);
  Restart();
  Pass(days(29));
  EXPECT_FALSE(IsCold(file));
  Pass(days(1));
  EXPECT_EQ(Status().tiers[kInfrequent].files, 1);
  EXPECT_EQ(Read(file), content);
}

TEST_F(TieringTest, TheJobBringsBackWhatWasReadJustBeforeAStop) {
  const ObjectPath file = Append();
  Pass(days(30));
  Read(file);
  storage->reads().Flush();
  Restart();
  ASSERT_TRUE(IsCold(file));
  Pass(days(1));
  EXPECT_FALSE(IsCold(file));
}

TEST_F(TieringTest, WithoutAColdStoreTheStatusSaysSoAndFilesMoveOnceThereIsOne) {
  Restart(/*with_cold_store=*/false);
  const ObjectPath file = Append();
  Pass(days(40));
  Pass(days(40));
  EXPECT_FALSE(IsCold(file));
  EXPECT_TRUE(Status().note.starts_with("nothing moves"));
  EXPECT_EQ(LastRun().outcome.note, Status().note);
  Restart();
  Pass(days(1));
  EXPECT_TRUE(IsCold(file));
  EXPECT_EQ(Status().note, "");
}

TEST_F(TieringTest, AFullColdStoreFailsTheJobUntilThereIsRoom) {
  const ObjectPath file = Append();
  on_cold = [](Moment moment) {
    if (moment == Moment::kCreate) Fail(Code::kStorageFull, "no room");
  };
  Pass(days(30));
  EXPECT_EQ(LastRun().failure, "no room");
  EXPECT_FALSE(IsCold(file));
  on_cold = [](Moment) {};
  Pass(15min);
  EXPECT_TRUE(IsCold(file));
}

TEST_F(TieringTest, ADamagedFileIsNamedAndHoldsUpNoOther) {
  const ObjectPath damaged = std::min({Append(), Append(), Append()}, [](auto& a, auto& b) { return a.key < b.key; });
  const std::string path = rig.folder.path() + "/objects/" + damaged.bucket + "/" + damaged.key;
  const auto modified = std::filesystem::last_write_time(path);
  std::fstream(path, std::ios::in | std::ios::out) << "XX";
  std::filesystem::last_write_time(path, modified);
  Pass(days(30));
  EXPECT_EQ(ColdObjects(), 2U);
  EXPECT_NE(LastRun().failure.value_or("").find(damaged.Uri()), std::string::npos);
}

TEST_F(TieringTest, SlowMovesLeaveTurnsForTheTablesOtherJobs) {
  for (int file = 0; file < 3; ++file) Append();
  Pass(days(29));
  on_cold = [&](Moment moment) {
    if (moment == Moment::kCreate) rig.clock.Advance(IntelligentTiering::kMovingTime);
  };
  Pass(days(1));
  EXPECT_EQ(ColdObjects(), 3U);
  EXPECT_EQ(LastRun().outcome.before.files, 1);
}

TEST_F(TieringTest, CommitsDoNotMakeItListTheColdStoreAgainAndAgain) {
  Append();
  Pass(days(30));
  Pass(days(1));
  std::atomic<int> listings = 0;
  on_cold = [&](Moment moment) { listings += moment == Moment::kList ? 1 : 0; };
  const auto commit = [&] {
    Append(1);
    Pass(1min);
    return listings.exchange(0);
  };
  EXPECT_GT(commit(), 0);
  EXPECT_EQ(commit(), 0);
}

TEST_F(TieringTest, CompactionLeavesColdFilesAloneAndItsReadsDoNotCount) {
  const ObjectPath old = Append();
  Pass(days(30));
  rig.clock.Advance(1h);
  storage->settings().PutMetrics(rig.root, rig.bucket);
  for (int file = 0; file < 5; ++file) Append();
  Pass(1min);
  EXPECT_EQ(DataFiles().size(), 2U);
  EXPECT_TRUE(DataFiles().contains(old.Uri()));
  storage->Recall();
  EXPECT_TRUE(IsCold(old));
  EXPECT_TRUE(storage->reads().Stored(table.id).empty());
  EXPECT_EQ(Figure("firn_table_compacted_files_total"), 5);
  Restart();
  EXPECT_EQ(Figure("firn_table_compacted_files_total"), 0);
}

TEST_F(TieringTest, TheCollectorErasesColdFilesThatNoSnapshotNeeds) {
  Append();
  Append();
  Pass(days(30));
  ASSERT_EQ(ColdObjects(), 2U);
  maintenance->Ask(rig.root, table.id, {.expire_older_than = 0s});
  Pass(0s);
  EXPECT_EQ(DataFiles().size(), 1U);
  EXPECT_EQ(ColdObjects(), 0U);
  EXPECT_NO_THROW(objects::CheckNothingIsCold(*hot));
}

TEST_F(TieringTest, APurgeErasesColdFilesAndTheRecordOfReads) {
  Append();
  const ObjectPath read = Append();
  Pass(days(30));
  Read(read);
  storage->Recall();
  rig.catalog->tables.Drop(rig.root, table.name, catalog::Kind::kTable, catalog::State::kPurged);
  Pass(days(6));
  EXPECT_EQ(ColdObjects(), 1U);
  Pass(days(1));
  EXPECT_TRUE(rig.store->List({.bucket = read.bucket}).entries.empty());
  EXPECT_TRUE(storage->reads().Stored(table.id).empty());
  EXPECT_NO_THROW(objects::CheckNothingIsCold(*hot));
}

TEST_F(TieringTest, ABucketAndItsSettingsAreCreatedInOneTransaction) {
  const catalog::BucketName name{rig.root.account, "eu-west-1", "tiered"};
  const JsonDocument request(R"({"storageClassConfiguration": {"storageClass": "INTELLIGENT_TIERING"}})");
  const StringMap settings = storage->settings().OfNewBucket(rig.root, name, request.root());
  rig.database.FailNextWrite(testing::FaultyDatabase::Fault::kLostAfterCommit);
  EXPECT_FAILS(rig.catalog->buckets.Create(rig.root, name, {}, settings), kOutcomeUnknown, "injected");
  EXPECT_EQ(storage->settings().StorageClass(rig.root, name), kIntelligentTiering);
}

}  // namespace
}  // namespace firn::maintenance

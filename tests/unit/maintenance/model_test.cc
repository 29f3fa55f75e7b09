// Clients and every job work on one table, with faults and restarts. Each retained snapshot must always hold the rows
// that a map says, and in the end nothing else may be left.

#include <arrow/array/builder_primitive.h>
#include <arrow/array/util.h>
#include <arrow/record_batch.h>

#include "catalog/hosted_table.h"
#include "catalog/warehouse.h"
#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"
#include "iceberg/data/delete_writer.h"
#include "iceberg/data/table_reader.h"
#include "iceberg/data/table_writer.h"
#include "iceberg/ops/commit.h"
#include "iceberg/ops/maintenance_mark.h"
#include "iceberg/ops/refs.h"
#include "iceberg/ops/snapshot_builder.h"
#include "maintenance/expiry/records.h"
#include "maintenance/maintenance.h"
#include "platform/base/log.h"
#include "support/catalog_rig.h"
#include "support/faulty_store.h"

namespace firn::maintenance {
namespace {

using namespace std::chrono_literals;
using iceberg::DataFile;
using iceberg::FieldId;
using iceberg::Must;
using iceberg::SnapshotId;
using iceberg::TableMetadata;
using iceberg::TypeKind;
using Moment = testing::FaultyStore::Moment;
using Rows = std::multimap<int64_t, int64_t>;  // From id to the time of writing, in microseconds.

constexpr int kRecordDays = 12;

iceberg::Schema FirstSchema() {
  return {.fields = {{FieldId(1), "id", {TypeKind::kLong}}, {FieldId(2), "at", {TypeKind::kTimestampTz}}}};
}

class World {
 public:
  explicit World(uint64_t seed) : dice_(seed), fault_dice_(seed) {
    rig_.catalog.reset();
    rig_.store = std::make_unique<testing::FaultyStore>(std::move(rig_.store), std::bind_front(&World::Meddle, this));
    Restart();
    const StringMap properties = {{std::string(kExpirationColumnProperty), "at"},
                                  {"write.metadata.previous-versions-max", "5"}};
    record_ =
        rig_.catalog->commits.Create(rig_.root, rig_.Name("t"), {{.schema = FirstSchema(), .properties = properties}})
            .record;
    const JsonDocument setting(fmt::format(R"({{"status": "enabled", "settings": {{"days": {}}}}})", kRecordDays));
    maintenance_->ConfigureRecordExpiration(rig_.root, record_.Arn(), setting.root());
    Append("main");
  }

  void TakeStep() {
    const size_t roll = dice_.Below(100);
    if (roll < 45) return Write();
    if (roll < 55) return Evolve();
    if (roll < 62) return MoveRefs();
    if (roll < 66) return AppendAroundMaintenance();
    if (roll < 70) return Abandon();
    if (roll < 74) return Restart();
    if (roll < 80) maintenance_->Ask(rig_.root, record_.id, {.expire_older_than = dice_.Pick<Millis>({0s, 24h})});
    rig_.clock.Advance(dice_.Pick<Millis>({3s, 3s, 6s, 2min, 2h, 50h}));
    RunJobs(/*with_faults=*/true);
    Verify();
  }

  void CheckThatNothingLeaks() {
    Settle();
    Verify();
    const TableMetadata table = Table().Load();
    std::set<std::string> needed = {rig_.catalog->tables.Load(rig_.root, rig_.Name("t")).version->location};
    for (const iceberg::MetadataLogEntry& entry : table.metadata_log) needed.insert(entry.metadata_file);
    const auto inventory = TakeInventory(Table().files(), table, iceberg::Scrutiny::kReadAll, [](auto&&...) {});
    for (const auto& [path, file] : inventory.files) needed.insert(path);
    EXPECT_EQ(Stored(), needed);
    EXPECT_TRUE(rig_.store->ListUploads(Bucket()).empty());
    EXPECT_TRUE(Head("main").empty());

    rig_.catalog->tables.Drop(rig_.root, rig_.Name("t"), catalog::Kind::kTable, catalog::State::kPurged);
    Settle();
    EXPECT_EQ(Stored(), std::set<std::string>());
    const std::set<std::string> may_have_rows = {
        "schema_migrations", "table_buckets", "namespaces", "maintenance_requests",
        "access_state",      "accounts",      "job_clock"};
    rig_.database.Read([&](db::Transaction& txn) {
      for (db::Row& row : txn.Query("SELECT name FROM sqlite_schema WHERE type = 'table'")) {
        const std::string name = row.Text();
        EXPECT_TRUE(may_have_rows.contains(name) || !txn.QueryOne("SELECT 1 FROM " + name)) << name;
      }
    });
  }

  int compactions = 0;

 private:
  catalog::HostedTable Table() { return {*rig_.catalog, record_, rig_.root}; }
  std::string Bucket() const { return catalog::ParseLocation(record_.warehouse).bucket; }

  std::set<std::string> Stored() {
    std::set<std::string> stored;
    for (const auto& entry : rig_.store->List({.bucket = Bucket(), .limit = 100'000}).entries) {
      stored.insert(record_.warehouse + "/" + entry.key);
    }
    return stored;
  }

  void Restart() {
    maintenance_.reset();
    rig_.Crash();
    rig_.database.Write([&](db::Transaction& txn) { jobs::EndAllAttempts(txn, rig_.clock.Now()); });
    maintenance_.emplace(*rig_.catalog, Options{.workers = 0});
  }

  // Jobs meet failing storage, a failing database, and a client who gets in just before they commit.
  void Meddle(Moment moment, const std::string& key) {
    const bool before_commit =
        moment == Moment::kCreate && key.find("/snap-") != std::string::npos && std::this_thread::get_id() == thread_;
    if (before_commit) Learn();  // The same job may expire this commit's parent.
    std::unique_lock lock(meddling_);
    if (!faults_) return;
    if (fault_dice_.OneIn(150)) Fail(Code::kInternal, "injected");
    if (fault_dice_.OneIn(300)) {
      using enum testing::FaultyDatabase::Fault;
      rig_.database.FailNextWrite(
          fault_dice_.Pick<testing::FaultyDatabase::Fault>({kLostBeforeCommit, kLostAfterCommit}));
    }
    if (!before_commit || !std::exchange(may_race_, false)) return;
    faults_ = false;
    rig_.database.FailNextWrite({});
    lock.unlock();
    Write();
  }

  void RunJobs(bool with_faults) {
    for (bool more = true; more; Learn()) {
      may_race_ = dice_.OneIn(2);
      faults_ = with_faults;
      try {
        more = maintenance_->runner().RunOne();
      } catch (const Error& error) {
        EXPECT_EQ(error.code(), Code::kOutcomeUnknown) << error.what();
      }
      faults_ = false;
      rig_.database.FailNextWrite({});
    }
  }

  void Settle() {
    for (int turn = 0; turn < 20; ++turn, rig_.clock.Advance(72h)) {
      ASSERT_TRUE(rig_.catalog->write_behind.Flush());
      RunJobs(/*with_faults=*/false);
    }
  }

  // Works out what the snapshots that maintenance made must hold.
  void Learn() {
    if (!rig_.database.Read([&](db::Transaction& txn) { return catalog::table_rows::FindByName(txn, rig_.Name("t")); }))
      return;
    const TableMetadata table = Table().Load();
    for (const iceberg::Snapshot& snapshot : table.snapshots) {
      if (model_.contains(snapshot.id)) continue;
      Rows rows = model_.at(snapshot.parent_id.value());
      if (snapshot.summary.at(std::string(iceberg::kMaintenanceMark)) == "record-expiration") {
        const int64_t cutoff = (snapshot.timestamp_ms - Millis(kRecordDays * 24h).count()) * 1000;
        std::erase_if(rows, [&](const auto& row) { return row.second < cutoff; });
      } else {
        ++compactions;
      }
      model_[snapshot.id] = rows;
    }
  }

  void Verify() {
    catalog::HostedTable handle = Table();
    const TableMetadata table = handle.Load();
    for (const auto& [name, id] : tags_) ASSERT_EQ(table.refs.at(name).snapshot_id, id);
    for (const iceberg::Snapshot& snapshot : table.snapshots) {
      Rows rows;
      const auto tasks = PlanScan(handle.files(), table, {.snapshot = snapshot.id}).tasks;
      const auto source = ReadTasks(handle.files(), table, FirstSchema(), tasks);
      while (const iceberg::Batch batch = source->Next()) {
        for (int64_t row = 0; row < batch->num_rows(); ++row) rows.emplace(At(batch, 0, row), At(batch, 1, row));
      }
      ASSERT_EQ(rows, model_.at(snapshot.id)) << "at sequence number " << *snapshot.sequence_number;
    }
  }

  static int64_t At(const iceberg::Batch& batch, int column, int64_t row) {
    return std::get<int64_t>(iceberg::ValueAt(*batch->column(column), row));
  }

  Rows Head(const std::string& branch) {
    Learn();
    const TableMetadata table = Table().Load();
    const iceberg::Snapshot* head = HeadOf(table, branch);
    return head == nullptr ? Rows() : model_.at(head->id);
  }

  std::vector<DataFile> WriteRows(const TableMetadata& table, const Rows& rows) {
    const std::shared_ptr<arrow::Schema> schema = ToArrow(table.CurrentSchema());
    arrow::Int64Builder ids;
    arrow::TimestampBuilder times(schema->field(1)->type(), arrow::default_memory_pool());
    for (const auto& [id, at] : rows) {
      Must(ids.Append(id));
      Must(times.Append(at));
    }
    arrow::ArrayVector columns = {Must(ids.Finish()), Must(times.Finish())};
    columns.resize(schema->fields().size(), Must(arrow::MakeArrayOfNull(arrow::int64(), std::ssize(rows))));
    catalog::HostedTable handle = Table();
    iceberg::TableWriter writer(handle.files(), table);
    writer.Write(arrow::RecordBatch::Make(schema, std::ssize(rows), columns));
    return writer.Finish();
  }

  Rows NewRows() {
    Rows rows;
    for (size_t count = 1 + dice_.Below(5); count > 0; --count) rows.emplace(next_id_++, NowMicros());
    return rows;
  }
  int64_t NowMicros() const { return EpochMillis(rig_.clock.Now()) * 1000; }

  void Commit(const iceberg::Edit& edit, const Rows& result) {
    catalog::HostedTable handle = Table();
    model_[CommitEdit(handle, edit, rig_.clock).id] = result;
  }

  void Write() {
    const size_t roll = dice_.Below(10);
    if (roll < 5) return Append("main");
    if (roll < 6) return Append("dev");
    if (roll < 8) return DeleteByPosition();
    Upsert();
  }

  void Append(const std::string& branch) {
    Rows rows = NewRows();
    const std::vector<DataFile> files = WriteRows(Table().Load(), rows);
    rows.merge(Head(branch));
    Commit({.branch = branch, .added = files}, rows);
  }

  void DeleteByPosition() {
    Rows rows = Head("main");
    catalog::HostedTable handle = Table();
    const TableMetadata table = handle.Load();
    const iceberg::Schema projection{
        .fields = {FirstSchema().fields[0], {iceberg::kPositionColumn, "_pos", {TypeKind::kLong}}}};
    const auto residue = static_cast<int64_t>(dice_.Below(7));
    std::vector<iceberg::RowDeletes> deletes;
    for (const iceberg::FileTask& task : PlanScan(handle.files(), table).tasks) {
      iceberg::PositionSet positions;
      const auto source = ReadTasks(handle.files(), table, projection, {task});
      while (const iceberg::Batch batch = source->Next()) {
        for (int64_t row = 0; row < batch->num_rows(); ++row) {
          if (At(batch, 0, row) % 7 == residue) positions.Add(At(batch, 1, row));
        }
      }
      if (positions.size() > 0) deletes.push_back({task, std::move(positions)});
    }
    if (deletes.empty()) return;
    iceberg::Edit edit{.read_snapshot = table.refs.at("main").snapshot_id};
    AddRowDeletes(handle.files(), table, deletes, edit);
    std::erase_if(rows, [&](const auto& row) { return row.first % 7 == residue; });
    Commit(edit, rows);
  }

  // As Flink does it: an equality delete of the key, with the new row.
  void Upsert() {
    const Rows changed = {{static_cast<int64_t>(dice_.Below(static_cast<size_t>(next_id_))), NowMicros()}};
    Rows rows = Head("main");
    TableMetadata table = Table().Load();
    iceberg::Edit edit{.added = WriteRows(table, changed)};
    table.default_spec_id = iceberg::SpecId(0);
    DataFile keys = WriteRows(table, changed).at(0);
    keys.content = iceberg::Content::kEqualityDeletes;
    keys.equality_ids = {FieldId(1)};
    edit.added.push_back(keys);
    rows.erase(changed.begin()->first);
    rows.insert(*changed.begin());
    Commit(edit, rows);
  }

  // A client that does not retry, and whose files are in flight during the most eager clean-up.
  void AppendAroundMaintenance() {
    Rows rows = NewRows();
    const std::vector<DataFile> files = WriteRows(Table().Load(), rows);
    maintenance_->Ask(rig_.root, record_.id, {.expire_older_than = 0s});
    RunJobs(/*with_faults=*/false);
    Append("main");

    catalog::HostedTable handle = Table();
    const iceberg::Snapshot seed{.id = SnapshotId(next_id_), .timestamp_ms = EpochMillis(rig_.clock.Now())};
    std::vector<std::string> written;
    const iceberg::Change stale = BuildSnapshot(handle.files(), handle.Load(), {.added = files}, seed, written);
    maintenance_->Ask(rig_.root, record_.id, {});
    RunJobs(/*with_faults=*/false);
    rows.merge(Head("main"));
    rig_.catalog->commits.Commit(rig_.root, {{rig_.Name("t"), stale}});
    model_[seed.id] = rows;
  }

  void Abandon() {
    const objects::ObjectPath path{Bucket(), "data/" + NewUuid()};
    if (dice_.OneIn(2)) {
      rig_.catalog->objects.BeginUpload(rig_.root, {.path = path});
    } else {
      rig_.catalog->objects.Put(rig_.root, path, {}, [](objects::Draft&) {});
    }
  }

  void Evolve() {
    const TableMetadata table = Table().Load();
    iceberg::Schema wider = table.CurrentSchema();
    wider.fields.push_back({FieldId(table.last_column_id.value + 1), NewUuid(), {TypeKind::kLong}});
    const iceberg::PartitionSpec spec{
        .fields = {{.source_id = FieldId(1), .name = "part", .transform = iceberg::Transform::Parse("bucket[2]")}}};
    const iceberg::SortOrder order{.id = iceberg::SortOrderId(1),
                                   .fields = {{.source_id = FieldId(1), .descending = true}}};
    using namespace iceberg;
    Table().Commit(
        {{},
         dice_.Pick<std::vector<Update>>({{AddSchema{wider}, SetCurrentSchema{SchemaId(kLastAdded)}},
                                          {AddSpec{spec}, SetDefaultSpec{SpecId(kLastAdded)}},
                                          {SetDefaultSpec{SpecId(0)}},
                                          {AddSortOrder{order}, SetDefaultSortOrder{SortOrderId(kLastAdded)}},
                                          {UpgradeFormatVersion{3}}})});
  }

  void MoveRefs() {
    const TableMetadata table = Table().Load();
    const SnapshotId id = dice_.Pick(Ancestry(table, table.refs.at("main").snapshot_id))->id;
    const std::string tag = dice_.Pick<std::string>({"a", "b"});
    if (dice_.OneIn(4)) {
      Table().Commit(RollBack(table, "main", id));
    } else if (tags_.erase(tag) > 0) {
      Table().Commit(DropRef(table, tag));
    } else {
      Table().Commit(CreateRef(table, tag, {.snapshot_id = tags_[tag] = id, .is_tag = true}));
    }
  }

  testing::Dice dice_;
  testing::Dice fault_dice_;  // Threads draw from it in no fixed order.
  std::mutex meddling_;
  std::atomic<bool> faults_ = false;
  bool may_race_ = false;
  const std::thread::id thread_ = std::this_thread::get_id();

  testing::CatalogRig rig_;
  std::optional<Maintenance> maintenance_;
  catalog::TableRecord record_;
  int64_t next_id_ = 0;
  std::map<SnapshotId, Rows> model_;
  std::map<std::string, SnapshotId> tags_;
};

TEST(MaintenanceModel, EverySnapshotKeepsItsRowsAndNothingLeaks) {
  SetLogLevel(LogLevel::kError);
  for (int round = 0; round < 4 && !HasFailure(); ++round) {
    const int seed = (GTEST_FLAG_GET(shuffle) ? 4 * ::testing::UnitTest::GetInstance()->random_seed() : 0) + round;
    SCOPED_TRACE(fmt::format("seed {}", seed));
    World world(static_cast<uint64_t>(seed));
    for (int step = 0; step < 200 && !HasFailure(); ++step) world.TakeStep();
    world.CheckThatNothingLeaks();
    EXPECT_GT(world.compactions, 5);
  }
}

}  // namespace
}  // namespace firn::maintenance

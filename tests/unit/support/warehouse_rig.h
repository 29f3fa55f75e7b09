#pragma once

#include "catalog/hosted_table.h"
#include "catalog/warehouse.h"
#include "iceberg/codec/table_json.h"
#include "iceberg/ops/snapshot_builder.h"
#include "maintenance/maintenance.h"
#include "maintenance/removal/removal.h"
#include "platform/base/log.h"
#include "support/catalog_rig.h"
#include "support/faulty_store.h"
#include "support/table_rig.h"

namespace firn::testing {

// The table "t" in a real catalog, with the jobs that clean up. Its data files hold no rows, so compaction is off, and
// so is expiry. Keys are relative to its warehouse.
struct WarehouseRig : CatalogRig, ::testing::Test {
  using Moment = FaultyStore::Moment;
  using Outcome = maintenance::Outcome;
  using SnapshotId = iceberg::SnapshotId;

  static constexpr std::chrono::days kDay{1};
  static constexpr Millis kUnreferenced = 3 * kDay;
  static constexpr Millis kNoncurrent = 10 * kDay;

  WarehouseRig() {
    SetLogLevel(LogLevel::kError);
    catalog.reset();
    store = std::make_unique<FaultyStore>(std::move(store), [this](Moment moment, const std::string& key) {
      if (hook) hook(moment, key);
    });
    Restart();
    Adopt(Create("t").record);
  }

  void Restart() {
    jobs.reset();
    Crash();
    jobs.emplace(*catalog, maintenance::Options{.workers = 0});
  }

  void Adopt(const catalog::TableRecord& table) {
    record = table;
    const JsonDocument off(R"({"status": "disabled"})");
    for (const char* type : {"icebergCompaction", "icebergSnapshotManagement"})
      jobs->Configure(root, table.name, type, off.root());
  }

  // Puts a table at s3://files/t in the place of "t".
  void MoveToOrdinaryBucket() {
    iceberg::TableMetadata table = Load();
    Drop(catalog::State::kDropped);
    table.location = "s3://files/t";
    catalog->object_buckets.Create(root, "files", bucket.region);
    store->Put({"files", "t/metadata/0.metadata.json"}, iceberg::PrintTableMetadata(table).Flatten());
    Register("s3://files/t/metadata/0.metadata.json");
  }

  void Register(const std::string& location) {
    Adopt(catalog->registrar.Register(root, Name("t"), catalog::Kind::kTable, location, false));
  }
  void Drop(catalog::State state) { record = catalog->tables.Drop(root, Name("t"), catalog::Kind::kTable, state); }

  std::string Uri(const std::string& key) const { return record.warehouse + "/" + key; }
  objects::ObjectPath Path(const std::string& key) const { return catalog::ParseLocation(Uri(key)); }
  std::string Key(const std::string& location) const { return location.substr(record.warehouse.size() + 1); }

  // As a client.
  void Put(const std::string& key) {
    catalog->objects.Put(root, Path(key), {}, [](objects::Draft&) {});
  }
  void Delete(const std::string& key) {
    std::vector<catalog::Deletion> deletions = {{.key = Path(key).key}};
    catalog->objects.Delete(root, Path(key).bucket, deletions);
    if (deletions[0].failure) throw Error(*deletions[0].failure);
  }
  bool IsVisible(const std::string& key) {
    return !FailsWith(Code::kNoSuchObject, "", [&] { catalog->objects.Open(root, Path(key)); });
  }

  bool IsStored(const std::string& key) { return store->Open(Path(key)).has_value(); }
  Names Stored(const std::string& prefix = "") {
    Names keys;
    const objects::ObjectPath path = Path(prefix);
    for (const auto& entry : store->List({.bucket = path.bucket, .prefix = path.key, .limit = 100'000}).entries)
      keys.insert(Key("s3://" + path.bucket + "/" + entry.key));
    return keys;
  }

  catalog::HostedTable Table() { return {*catalog, record, root}; }
  iceberg::TableMetadata Load() { return Table().Load(); }
  void Update(std::vector<iceberg::Update> updates) { Table().Commit({{}, std::move(updates)}); }
  void Send(const iceberg::Change& change) { catalog->commits.Commit(root, {{Name("t"), change}}); }

  // Writes the manifests and the list, as a client does before its commit.
  iceberg::Change Prepare(const iceberg::Edit& edit) {
    std::vector<std::string> written;
    const iceberg::Snapshot seed{.id = SnapshotId(++last_id), .timestamp_ms = EpochMillis(clock.Now())};
    return BuildSnapshot(Table().files(), Load(), edit, seed, written);
  }
  SnapshotId Commit(const iceberg::Edit& edit) {
    Send(Prepare(edit));
    return SnapshotId(last_id);
  }
  SnapshotId Add(const std::string& key, const std::string& branch = "main") {
    Put(key);
    return Commit({.branch = branch, .added = {Data(Uri(key))}});
  }
  SnapshotId Remove(const std::string& key) { return Commit({.removed = {Data(Uri(key))}}); }
  std::string ListOf(SnapshotId id) { return Key(Load().FindSnapshot(id)->manifest_list.value()); }

  // Leaves only what a branch or tag points to.
  void Expire() {
    const iceberg::TableMetadata table = Load();
    iceberg::RemoveSnapshots removal;
    for (const iceberg::Snapshot& snapshot : table.snapshots) removal.ids.push_back(snapshot.id);
    for (const auto& [name, ref] : table.refs) std::erase(removal.ids, ref.snapshot_id);
    Update({removal});
  }
  // Makes a file that was once committed and that no snapshot needs.
  void AddExpired(const std::string& key) {
    Add(key);
    Remove(key);
    Expire();
  }

  maintenance::Subject Subject(bool dry_run = false) {
    return {*catalog, record, [this](db::Transaction&) { fence(); }, [](auto&&...) {}, dry_run};
  }
  Outcome Collect() { return RemoveUnreferencedFiles(Subject(), {kUnreferenced, kNoncurrent}); }
  // As after --expire-older-than.
  Outcome CollectNow(bool dry_run = false) {
    return RemoveUnreferencedFiles(Subject(dry_run), {kUnreferenced, kNoncurrent, true});
  }

  // Moves the clock, and runs each job when it falls due.
  void Wait(Millis time) {
    ASSERT_TRUE(catalog->write_behind.Flush());
    const Instant end = clock.Now() + time;
    for (auto next = NextJob(); next && *next <= end; next = NextJob()) {
      clock.Advance(std::max(*next - clock.Now(), Millis(0)));
      ASSERT_TRUE(jobs->runner().RunOne());
    }
    clock.Advance(end - clock.Now());
  }
  std::optional<Instant> NextJob() {
    return database.Read(
        [](db::Transaction& txn) { return txn.QueryOne("SELECT MIN(ready_at) FROM jobs").value().OptionalTime(); });
  }
  int64_t RowsOf(const std::string& table) {
    return database.Read(
        [&](db::Transaction& txn) { return txn.QueryOne("SELECT COUNT(*) FROM " + table).value().Integer(); });
  }

  FaultyStore::Hook hook;  // Erasing calls it from several threads.
  std::function<void()> fence = [] {};
  std::optional<maintenance::Maintenance> jobs;
  catalog::TableRecord record;
  int64_t last_id = 0;
};

}  // namespace firn::testing

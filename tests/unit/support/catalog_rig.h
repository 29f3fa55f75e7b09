#pragma once

#include <optional>

#include "catalog/catalog.h"
#include "catalog/state/migrations.h"
#include "platform/db/migrate.h"
#include "platform/objects/local/store.h"
#include "support/backends.h"
#include "support/helpers.h"

namespace firn::testing {

// A database whose next write can be made to fail.
class FaultyDatabase final : public db::Database {
 public:
  enum class Fault { kNone, kFull, kLostBeforeCommit, kLostAfterCommit };

  explicit FaultyDatabase(const std::string& file) : real_(testing::OpenDatabase(file)) {}
  void FailNextWrite(Fault fault) {
    spared_ = 0;
    next_ = fault;
  }
  void FailWriteAfter(size_t spared) {
    spared_ = static_cast<int64_t>(spared);
    next_ = Fault::kFull;
  }

 private:
  void RunRead(const Work& work) override { real_->Read(work); }

  void RunWrite(const Work& work) override {
    const Fault fault = spared_-- > 0 ? Fault::kNone : next_.exchange(Fault::kNone);
    if (fault == Fault::kFull) Fail(Code::kStorageFull, "injected");
    if (fault != Fault::kLostBeforeCommit) real_->Write(work);
    if (fault != Fault::kNone) Fail(Code::kOutcomeUnknown, "injected");
  }

  std::unique_ptr<db::Database> real_;
  std::atomic<Fault> next_ = Fault::kNone;
  std::atomic<int64_t> spared_ = 0;
};

// Allows all but one action, and notes what it was asked.
class WatchingAuthorizer final : public access::Authorizer {
 public:
  access::Verdict Decide(const access::Caller& /*caller*/, std::string_view action,
                         const access::Resource& resource) const override {
    const std::scoped_lock lock(mutex_);
    asked.emplace(action, resource.arn);
    return {action == denied ? access::Decision::kExplicitDeny : access::Decision::kAllowed, "so it is denied"};
  }

  mutable StringMap asked;
  std::string denied;

 private:
  mutable std::mutex mutex_;
};

// A real catalog with the bucket "lake" and the namespace "shop". Metadata files are written only when a test asks.
struct CatalogRig {
  CatalogRig() {
    db::Migrate(database, catalog::Migrations());
    Crash();
    catalog->buckets.Create(root, bucket, {});
    catalog->namespaces.Create(root, bucket, "shop", {});
  }

  // Forgets all that is only in memory.
  void Crash(size_t cache_bytes = 1 << 20) {
    catalog.emplace(catalog::Context{database, *store, authorizer, clock},
                    catalog::CatalogOptions{.cache_bytes = cache_bytes, .write_delay = std::chrono::hours(1)});
  }

  catalog::TableName Name(const std::string& table) const { return {bucket, "shop", table}; }

  catalog::LoadedTable Create(const std::string& table) {
    const iceberg::Schema schema{.fields = {{iceberg::FieldId(1), "id", {iceberg::TypeKind::kLong}}}};
    return catalog->commits.Create(root, Name(table), iceberg::TableDefinition{.schema = schema});
  }

  // Adds a snapshot to main, as of the table's present state.
  catalog::TableChange Append(const std::string& table, int64_t snapshot_id) {
    const catalog::TableVersionPtr base = catalog->tables.Load(root, Name(table)).version;
    const iceberg::SnapshotRef* main = base->metadata.FindRef("main");
    const iceberg::Snapshot snapshot{.id = iceberg::SnapshotId(snapshot_id),
                                     .parent_id = main != nullptr ? std::optional(main->snapshot_id) : std::nullopt,
                                     .sequence_number = base->metadata.last_sequence_number + 1,
                                     .timestamp_ms = EpochMillis(clock.Now()),
                                     .manifest_list = "list",
                                     .summary = {{"operation", "append"}}};
    return {Name(table),
            {{iceberg::AssertRef{"main", snapshot.parent_id}},
             {iceberg::AddSnapshot{snapshot}, iceberg::SetRef{"main", {snapshot.id}}}}};
  }

  std::vector<int64_t> SnapshotIds(const std::string& table) {
    const catalog::TableVersionPtr version = catalog->tables.Load(root, Name(table)).version;
    std::vector<int64_t> ids;
    for (const iceberg::Snapshot& snapshot : version->metadata.snapshots) ids.push_back(snapshot.id.value);
    return ids;
  }

  TempFolder folder;
  ManualClock clock;
  FaultyDatabase database{folder.path() + "/db"};
  std::unique_ptr<objects::ObjectStore> store = objects::OpenLocalStore(folder.path(), clock);
  WatchingAuthorizer authorizer;
  std::optional<catalog::Catalog> catalog;
  const access::Caller root{.account = "123456789012", .arn = access::RootArn("123456789012")};
  catalog::BucketName bucket{root.account, "eu-west-1", "lake"};
};

}  // namespace firn::testing

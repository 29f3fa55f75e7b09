#include "catalog/default_catalog.h"
#include "catalog/state/backup_holds.h"
#include "catalog/state/hidden_objects.h"
#include "catalog/state/reference_rows.h"
#include "catalog/storage/table_files.h"
#include "catalog/warehouse.h"
#include "maintenance/removal/eraser.h"
#include "maintenance/removal/removal.h"
#include "maintenance/removal/survey.h"

namespace firn::maintenance {
namespace {

namespace reference_rows = catalog::reference_rows;
using catalog::State;
using catalog::TableRecord;

class Purger {
 public:
  Purger(const Subject& subject, TableRecord table)
      : subject_(subject),
        catalog_(subject.catalog),
        database_(catalog_.context.database),
        store_(catalog_.context.store),
        table_(std::move(table)),
        prefix_(PrefixOf(table_)),
        own_bucket_(catalog::HasOwnBucket(table_.warehouse)) {}

  Outcome Run(const PurgeOptions& options) {
    if (table_.state == State::kDropped && !options.now && !own_bucket_ &&
        catalog::IsDefaultCatalog(table_.name.bucket)) {
      ForgetWhenDue(options);
      return outcome_;
    }
    if (table_.state != State::kErasing) {
      if (!IsDue(options) || !MayErase(options)) return outcome_;
      if (!own_bucket_) LearnFiles();
      if (!subject_.dry_run) MakeUnrestorable();
    }
    if (!subject_.dry_run) {
      catalog_.object_buckets.AwaitWrites(prefix_.bucket);
      catalog_.writer.Abandon(table_);
    }
    if (own_bucket_) {
      EraseBucket();
    } else {
      EraseKnownFiles();
    }
    if (!subject_.dry_run) DeleteRows();
    return outcome_;
  }

 private:
  // Glue's DeleteTable leaves the files, and dbt calls it at every run. One transaction, since it can be restored.
  void ForgetWhenDue(const PurgeOptions& options) {
    const Instant due = table_.dropped_at.value() + options.undrop_period;
    if (due > subject_.Now()) return outcome_.ComeBackBy(due);
    catalog_.writer.Abandon(table_);
    database_.Write([&](db::Transaction& txn) {
      subject_.fence(txn);
      catalog::table_rows::Erase(txn, table_);
      while (catalog::hidden_objects::ForgetSomeUnder(txn, prefix_)) {
      }
    });
  }

  bool IsDue(const PurgeOptions& options) {
    if (table_.state == State::kLive) return false;
    if (options.now && table_.state != State::kStaged) return true;
    if (table_.state == State::kDropped && !AdoptClientsPurge()) return false;
    const Instant due = table_.state == State::kStaged ? LastWrite() + options.staged_age
                                                       : table_.dropped_at.value() + options.undrop_period;
    if (due > subject_.Now()) outcome_.ComeBackBy(due);
    return due <= subject_.Now();
  }

  // The undrop period begins now, however long ago the drop was.
  bool AdoptClientsPurge() {
    if (!own_bucket_ || subject_.dry_run) return false;
    catalog_.warehouses.ExpectChanges(table_.id);
    if (!WasEmptiedByClient(subject_, table_)) return false;
    database_.Write([&](db::Transaction& txn) {
      subject_.fence(txn);
      catalog::table_rows::MarkPurged(txn, table_, subject_.Now());
    });
    return true;
  }

  Instant LastWrite() const {
    Instant last = table_.created_at;
    VisitObjects(subject_, [&](const std::vector<objects::ListEntry>& page) {
      for (const objects::ListEntry& entry : page) last = std::max(last, entry.info.value().modified);
    });
    for (const objects::Upload& upload : store_.ListUploads(prefix_.bucket)) {
      last = std::max(last, LastActivity(store_, upload).value_or(subject_.Now()));
    }
    return last;
  }

  // A pin needs a live table, so none can come after this.
  bool MayErase(const PurgeOptions& options) {
    if (database_.Read([&](db::Transaction& txn) { return catalog_.pins.AnyOn(txn, table_); })) {
      outcome_.note = "a running query is still reading the table";
      if (options.now) Fail(Code::kConflict, "{}", outcome_.note);
      outcome_.ComeBackBy(subject_.Now() + kPinnedDelay);
      return false;
    }
    if (options.now || table_.kind != catalog::Kind::kTable || !table_.metadata_location) return true;
    std::string obstacle = "gc.enabled is off";
    try {
      if (AllowsCollection(catalog_.versions.Current(table_))) return true;
    } catch (const Error& error) {
      if (!catalog::IsUnreadableFile(error)) throw;
      obstacle = error.what();
    }
    outcome_.note = "the files stay until somebody asks for a purge: " + obstacle;
    return false;
  }

  void LearnFiles() {
    try {
      catalog_.references.CatchUp(table_.id, SnapshotProgress(subject_));
    } catch (const Error& error) {
      // Spark deletes the files itself, and in an ordinary bucket they really go.
      if (!catalog::IsUnreadableFile(error)) throw;
      outcome_.note = fmt::format("some files may be left: {}", error.what());
    }
  }

  // Restoring and registering check the same revision, so one of them or this wins.
  void MakeUnrestorable() {
    database_.Write([&](db::Transaction& txn) {
      subject_.fence(txn);
      catalog::table_rows::BeginErasing(txn, table_);
      catalog::journal::Discard(txn, table_.id);
      catalog_.followers.Tell(txn, table_, catalog::Event::kDropped);  // So that a job ends this, should it fail.
    });
  }

  void Erase(const std::vector<objects::ListEntry>& files) {
    for (const objects::ListEntry& file : files) outcome_.before.Add(static_cast<int64_t>(file.info.value().size));
    if (subject_.dry_run) return;
    catalog::backup_holds::CheckNone(catalog_.context);
    iceberg::TransferEach("files", files.size(), subject_.report, [&](size_t i) {
      const objects::ObjectPath path{prefix_.bucket, files[i].key};
      const auto frozen = catalog_.warehouses.Freeze(path);  // Waits for a registration, which then fails.
      store_.Delete(path, {});
    });
  }

  void EraseBucket() {
    VisitObjects(subject_, [&](const std::vector<objects::ListEntry>& page) { Erase(page); });
    if (subject_.dry_run) return;
    for (const objects::Upload& upload : store_.ListUploads(prefix_.bucket)) AbortUnlessEnded(store_, upload);
  }

  // Other files may live beside those of a table in an ordinary bucket.
  void EraseKnownFiles() {
    for (const KeyQuery query : {reference_rows::HeldKeys, reference_rows::ReleasedKeys}) {
      VisitKeys(subject_, query, [&](const std::vector<std::string>& keys) { EraseIfOwn(keys); });
    }
    EraseIfOwn(OldMetadataKeys(subject_, 0));
  }

  // What was written after the drop is not the table's.
  void EraseIfOwn(const std::vector<std::string>& keys) {
    std::vector<objects::ListEntry> files;
    for (const std::string& key : keys) {
      const auto info = InspectOwn(store_, prefix_, key);
      if (info && info->modified <= table_.dropped_at.value()) files.push_back({key, info});
    }
    Erase(files);
  }

  void DeleteRows() {
    const auto delete_some = [&](db::Transaction& txn) {
      subject_.fence(txn);
      if (reference_rows::DeleteSome(txn, table_.id) || catalog::hidden_objects::ForgetSomeUnder(txn, prefix_))
        return true;
      catalog::table_rows::Erase(txn, table_);
      return false;
    };
    while (database_.Write(delete_some)) subject_.report("files", 1, 1);
    catalog_.warehouses.ExpectChanges(table_.id);
  }

  const Subject& subject_;
  catalog::Catalog& catalog_;
  db::Database& database_;
  objects::ObjectStore& store_;
  TableRecord table_;
  const objects::ObjectPath prefix_;
  const bool own_bucket_;
  Outcome outcome_;
};

}  // namespace

Outcome Purge(const Subject& subject, const PurgeOptions& options) {
  std::optional<TableRecord> table = subject.catalog.context.database.Read(
      [&](db::Transaction& txn) { return catalog::table_rows::FindById(txn, subject.table.id); });
  return table ? Purger(subject, std::move(*table)).Run(options) : Outcome();
}

}  // namespace firn::maintenance

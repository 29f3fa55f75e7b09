#include "app/backup.h"

#include <fcntl.h>

#include <filesystem>

#include "app/deployment.h"
#include "app/stores.h"
#include "catalog/state/backup_holds.h"
#include "catalog/state/migrations.h"
#include "platform/base/random.h"
#include "platform/db/migrate.h"
#include "platform/db/sqlite.h"
#include "platform/jobs/chore.h"
#include "platform/jobs/queue.h"
#include "platform/objects/local/store.h"

namespace firn::app {
namespace {

// It gets this name last, so a folder that has it is complete. No server takes it for its own.
constexpr const char* kDatabaseCopy = "backup.db";
constexpr const char* kUnfinished = "unfinished.db";
constexpr std::string_view kColdMarks = "_cold";
constexpr Millis kHoldFor = std::chrono::minutes(5);

// Keeps the server from erasing files.
class Hold {
 public:
  explicit Hold(db::Database& database) : database_(database) {
    Renew();
    renewing_.emplace("cannot renew the backup's hold", kHoldFor / 5, [this](const std::stop_token&) { Renew(); });
  }

  ~Hold() {
    renewing_.reset();
    try {
      database_.Write([&](db::Transaction& txn) { catalog::backup_holds::Remove(txn, id_); });
    } catch (const Error&) {
      return;  // It runs out.
    }
  }

  void CheckLasted() const {
    if (lapsed_ || SystemClock().Now() >= until_.load())
      Fail(Code::kBusy, "the backup was paused for too long; take another");
  }

 private:
  void Renew() {
    const Instant until = SystemClock().Now() + kHoldFor;
    database_.Write([&](db::Transaction& txn) { catalog::backup_holds::Put(txn, id_, until); });
    if (SystemClock().Now() >= until_.exchange(until)) lapsed_ = true;
  }

  db::Database& database_;
  const std::string id_ = NewUuid();
  std::atomic<Instant> until_ = Instant::max();
  std::atomic<bool> lapsed_ = false;
  std::optional<jobs::Chore> renewing_;
};

void CopyKeys(const File& from, const File& to) {
  for (const char* name : {DataFolder::kMasterKeyFile, DataFolder::kRootKeyFile}) {
    if (auto file = from.OpenIfPresent(name, O_RDONLY)) to.Replace(name, ReadAll(FileBytes(std::move(*file)), 1 << 20));
  }
}

// Leaves out what only the server that it was taken from could use.
void Tidy(db::Transaction& txn) {
  catalog::backup_holds::RemoveAll(txn);
  jobs::EndAllAttempts(txn, SystemClock().Now());
  txn.Execute("UPDATE executions SET result_bytes = NULL");
}

}  // namespace

objects::Copied Backup(const Config& config, const std::string& folder) {
  if (config.storage || !config.database.empty())
    Fail(Code::kInvalid, "this copies only an embedded server; PostgreSQL and the store have their own backups");
  const File data = File::Open(config.data, O_DIRECTORY);
  if (!data.KindOf(DataFolder::kDatabaseFile)) Fail(Code::kInvalid, "no server has run on the folder {}", config.data);
  const File copy = File::EnsureFolder(folder);
  if (!copy.Entries().empty()) Fail(Code::kInvalid, "{} is not empty", folder);
  const std::string database_file = config.data + "/" + DataFolder::kDatabaseFile;
  const std::unique_ptr<db::Database> database = db::OpenSqlite(database_file);
  CheckStoreFits(config, *database);

  const Hold hold(*database);
  const File unfinished = copy.OpenAt(kUnfinished, O_RDWR | O_CREAT | O_EXCL);
  db::CopySqlite(database_file, unfinished.path());
  unfinished.Sync();

  const SystemClock clock;
  const std::unique_ptr<objects::ObjectStore> store = objects::OpenLocalStore(folder, clock);
  const auto is_wanted = [&](const objects::ObjectPath& path) {
    if (path.bucket != kColdMarks) return !store->Open(path);
    if (config.cold_storage.empty()) Fail(Code::kInvalid, "some files are in a cold store; give --cold-storage");
    return false;
  };
  objects::Copied copied = objects::CopyLocalObjects(config.data, *store, is_wanted);
  if (!config.cold_storage.empty()) {
    // A file that moves meanwhile is met on one side or the other.
    copied.Add(objects::CopyLocalObjects(config.cold_storage, *store, is_wanted));
    copied.Add(objects::CopyLocalObjects(config.data, *store, is_wanted));
  }
  hold.CheckLasted();
  CopyKeys(data, copy);
  copy.Rename(kUnfinished, copy, kDatabaseCopy);
  copy.Sync();
  return copied;
}

objects::Copied Restore(const Config& config, const std::string& folder) {
  const File copy = File::Open(folder, O_DIRECTORY);
  if (!copy.KindOf(kDatabaseCopy)) Fail(Code::kInvalid, "{} is not a complete backup", folder);
  const DataFolder data(config.data);
  const std::unique_ptr<db::Database> database = OpenDatabase(config, data);
  if (database->Read(IsInUse)) Fail(Code::kInvalid, "the database is in use; a backup is restored only into a new one");

  // A working copy is brought up to this release, so that the backup itself stays as it is.
  const File own = File::Open(config.data, O_DIRECTORY);
  own.RemoveTree("restoring");
  const std::string working = File::EnsureFolder(config.data + "/restoring").path() + "/" + kDatabaseCopy;
  std::filesystem::copy_file(folder + "/" + kDatabaseCopy, working);
  std::filesystem::permissions(working, std::filesystem::perms::owner_all);
  objects::Copied copied;
  {
    const std::unique_ptr<db::Database> source = db::OpenSqlite(working);
    db::Migrate(*source, catalog::Migrations());
    source->Write([&](db::Transaction& txn) {
      Tidy(txn);
      RecordStore(config, database->membership().node, txn);
    });
    const SystemClock clock;
    Stores stores(config, *source, clock);
    copied = objects::CopyLocalObjects(folder, stores.all(), [](const objects::ObjectPath&) { return true; });
    CopyKeys(copy, own);
    db::CopyRows(*source, *database);
  }
  own.RemoveTree("restoring");
  return copied;
}

}  // namespace firn::app

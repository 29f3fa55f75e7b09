#include "app/deployment.h"

#include "catalog/state/migrations.h"
#include "catalog/state/setting_rows.h"
#include "platform/db/migrate.h"
#include "platform/db/postgres.h"
#include "platform/db/sqlite.h"

namespace firn::app {
namespace {

constexpr const char* kHolder = "deployment";
constexpr const char* kStore = "store";
constexpr const char* kOwnFolder = "its own data folder";

std::string StoreOf(const Config& config, const std::string& node) {
  if (config.storage) return config.storage->root.Uri();
  return node.empty() ? kOwnFolder : "the data folder of the node " + node;
}

std::string RecordedStore(db::Transaction& txn) {
  return catalog::setting_rows::Find(txn, kHolder, kStore).value_or(kOwnFolder);
}

// One that nothing has used yet takes any store, but nodes that start together must agree.
void CheckFits(db::Transaction& txn, const std::string& store) {
  const std::string recorded = RecordedStore(txn);
  if (recorded == store || (recorded == kOwnFolder && !IsInUse(txn))) return;
  Fail(Code::kInvalid,
       "this database's objects are in {}, and not in {}. Several nodes need the same --storage, and `firn backup` and "
       "`firn restore` move to another",
       recorded, store);
}

}  // namespace

std::unique_ptr<db::Database> OpenDatabase(const Config& config, const DataFolder& folder) {
  const bool is_embedded = config.database.empty();
  if (!is_embedded && folder.HasDatabaseFile()) {
    Fail(Code::kInvalid,
         "{} has a database of its own; move it with `firn backup` and `firn restore`, into a new folder", config.data);
  }
  try {
    std::unique_ptr<db::Database> database =
        is_embedded
            ? db::OpenSqlite(folder.DatabaseFile())
            : db::OpenPostgres({config.database, {folder.EnsureNodeId(), config.lease}, config.database_connections});
    db::Migrate(*database, catalog::Migrations());
    return database;
  } catch (const Error& error) {
    throw error.Within(is_embedded ? "cannot open the data folder " + config.data : "cannot open the database");
  }
}

bool IsInUse(db::Transaction& txn) {
  return txn
      .QueryOne(
          "SELECT 1 FROM table_buckets UNION ALL SELECT 1 FROM object_buckets UNION ALL SELECT 1 FROM iam_entities "
          "LIMIT 1")
      .has_value();
}

void CheckStoreFits(const Config& config, db::Database& database) {
  database.Read([&](db::Transaction& txn) { CheckFits(txn, StoreOf(config, database.membership().node)); });
}

void RecordStore(const Config& config, const std::string& node, db::Transaction& txn) {
  catalog::setting_rows::Put(txn, kHolder, kStore, StoreOf(config, node));
}

void RecordStore(const Config& config, db::Database& database) {
  const std::string& node = database.membership().node;
  if (database.Read(RecordedStore) == StoreOf(config, node)) return;
  database.Write([&](db::Transaction& txn) {
    CheckFits(txn, StoreOf(config, node));
    RecordStore(config, node, txn);
  });
}

}  // namespace firn::app

#include "platform/db/migrate.h"

#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::db {
namespace {

size_t StoredVersion(Transaction& txn, size_t latest) {
  if (!txn.HasTable("schema_migrations")) return 0;
  const auto version =
      static_cast<size_t>(txn.Query("SELECT COALESCE(MAX(version), 0) FROM schema_migrations").at(0).Integer());
  if (version > latest) {
    Fail(Code::kInvalid, "it was written by a newer Firn (format {}; this one reads up to {}), so upgrade Firn",
         version, latest);
  }
  return version;
}

}  // namespace

void Migrate(Database& database, std::span<const std::string_view> migrations) {
  const size_t latest = migrations.size();
  // The usual start writes nothing, so it also works on a full disk.
  if (database.Read([&](Transaction& txn) { return StoredVersion(txn, latest); }) == latest) return;
  database.Write([&](Transaction& txn) {
    txn.Execute("CREATE TABLE IF NOT EXISTS schema_migrations (version BIGINT PRIMARY KEY)");
    for (size_t done = StoredVersion(txn, latest); done < latest; ++done) {
      for (const std::string_view statement : Split(migrations[done], ';')) {
        if (!Trim(statement).empty()) txn.Execute(statement);
      }
      txn.Execute("INSERT INTO schema_migrations VALUES ($1)", {done + 1});
    }
  });
}

}  // namespace firn::db

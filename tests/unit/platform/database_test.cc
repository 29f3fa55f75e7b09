#include <array>
#include <thread>

#include "platform/db/migrate.h"
#include "platform/db/sqlite.h"
#include "support/helpers.h"

namespace firn::db {
namespace {

constexpr std::array<std::string_view, 2> kMigrations = {"CREATE TABLE t (n BIGINT PRIMARY KEY);",
                                                         "ALTER TABLE t ADD COLUMN note TEXT;"};

class DatabaseContract : public ::testing::Test {
 protected:
  int64_t Count() {
    return database->Read([](Transaction& txn) { return txn.Query("SELECT COUNT(*) FROM t").at(0).Integer(); });
  }

  testing::TempFolder folder;
  std::unique_ptr<Database> database = OpenSqlite(folder.path() + "/db");
};

TEST_F(DatabaseContract, MigrationsKeepRowsAndANewerDatabaseIsRefused) {
  Migrate(*database, std::span(kMigrations).first(1));
  database->Write([](Transaction& txn) { txn.Execute("INSERT INTO t VALUES (1)"); });
  Migrate(*database, kMigrations);
  Migrate(*database, kMigrations);
  EXPECT_EQ(Count(), 1);
  EXPECT_FAILS(Migrate(*database, std::span(kMigrations).first(1)), kInvalid, "newer Firn");
}

TEST_F(DatabaseContract, AFailedMigrationChangesNothing) {
  EXPECT_FAILS(Migrate(*database, std::array<std::string_view, 2>{kMigrations[0], "NONSENSE;"}), kInternal, "NONSENSE");
  EXPECT_FALSE(database->Read([](Transaction& txn) { return txn.HasTable("t"); }));
}

TEST_F(DatabaseContract, PlaceholdersGoByNumberAndEmptyTextIsNotNull) {
  Row row = database->Read([](Transaction& txn) {
    return txn.Query("SELECT $3, $2, $1, $2", {std::string_view(), 7, std::optional<std::string>()}).at(0);
  });
  EXPECT_EQ(row.OptionalText(), std::nullopt);
  EXPECT_EQ(row.Integer(), 7);
  EXPECT_EQ(row.OptionalText(), "");
}

TEST_F(DatabaseContract, WritesThatShareASyncSucceedAndFailAlone) {
  Migrate(*database, kMigrations);
  std::atomic<int> refused = 0;
  const auto write_many = [&](int first) {
    for (int n = first; n < first + 50; ++n) {
      try {
        database->Write([n](Transaction& txn) {
          txn.Execute("INSERT INTO t (n) VALUES ($1)", {n});
          if (n % 2 == 1) Fail(Code::kConflict, "odd");
        });
      } catch (const Error&) {
        ++refused;
      }
    }
  };
  {
    std::array<std::jthread, 8> writers;
    for (size_t i = 0; i < writers.size(); ++i) writers[i] = std::jthread(write_many, static_cast<int>(i) * 50);
  }
  EXPECT_EQ(refused, 200);
  EXPECT_EQ(Count(), 200);
  EXPECT_TRUE(database->Read([](Transaction& txn) { return txn.Query("SELECT n FROM t WHERE n % 2 = 1"); }).empty());
}

TEST_F(DatabaseContract, AFullDatabaseRefusesTheWriteAndGoesOn) {
  Migrate(*database, kMigrations);
  database->Write([](Transaction& txn) { txn.Execute("PRAGMA max_page_count = 20"); });
  const auto insert = [&](int n, size_t bytes) {
    database->Write(
        [&](Transaction& txn) { txn.Execute("INSERT INTO t VALUES ($1, $2)", {n, std::string(bytes, 'x')}); });
  };
  EXPECT_FAILS(insert(1, 1 << 20), kStorageFull, "full");
  insert(2, 10);
  EXPECT_EQ(Count(), 1);
}

}  // namespace
}  // namespace firn::db

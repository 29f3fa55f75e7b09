#include <array>
#include <thread>

#include "platform/db/migrate.h"
#include "support/backends.h"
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
  std::unique_ptr<Database> database = testing::OpenDatabase(folder.path() + "/db");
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

TEST_F(DatabaseContract, TextHoldsAnyBytesAndSortsByThem) {
  Migrate(*database, kMigrations);
  const std::vector<std::string> sorted = {"", std::string("\0a", 2), "B", "a", "a\\", "\xC3\xA9", "\xFF"};
  database->Write([&](Transaction& txn) {
    for (int64_t n = -30'000; const std::string& note : sorted)
      txn.Execute("INSERT INTO t VALUES ($1, $2)", {--n, note});
  });
  database->Read([&](Transaction& txn) {
    std::vector<std::string> notes;
    for (Row& row : txn.Query("SELECT note FROM t ORDER BY note")) notes.push_back(row.Text());
    EXPECT_EQ(notes, sorted);
    EXPECT_EQ(txn.Query("SELECT SUM(n) FROM t").at(0).Integer(), -210'028);
    EXPECT_EQ(txn.Query("SELECT SUM(n - n + 10000000000) FROM t").at(0).Integer(), 70'000'000'000);
  });
}

TEST_F(DatabaseContract, ALockKeepsOutThreadsAndNodes) {
  Migrate(*database, kMigrations);
  const auto second =
      database->membership().shared() ? testing::OpenDatabase(folder.path() + "/db", "second") : nullptr;
  const auto add_next = [](Database* node) {
    for (int turn = 0; turn < 25; ++turn) {
      const auto lock = node->Lock("count");
      const int64_t count = node->Read([](Transaction& txn) { return std::ssize(txn.Query("SELECT n FROM t")); });
      node->Write(
          [&](Transaction& txn) { txn.Execute("INSERT INTO t (n) VALUES ($1) ON CONFLICT DO NOTHING", {count}); });
    }
  };
  {
    std::array<std::jthread, 4> threads;
    for (size_t i = 0; i < threads.size(); ++i)
      threads[i] = std::jthread(add_next, i < 2 && second ? second.get() : database.get());
  }
  EXPECT_EQ(Count(), 100);
}

TEST_F(DatabaseContract, NoWriteLandsUnderALockThatWasLost) {
  if (!database->membership().shared()) GTEST_SKIP() << "a process that is alone loses no lock";
  Migrate(*database, kMigrations);
  const auto insert = [&] { database->Write([](Transaction& txn) { txn.Execute("INSERT INTO t (n) VALUES (1)"); }); };
  KeyedMutex::Guard lock = database->Lock("key");
  database->Read([](Transaction& txn) {
    txn.Query(
        "SELECT pg_terminate_backend(pid, 60000) FROM pg_locks WHERE locktype = 'advisory' AND "
        "database = (SELECT oid FROM pg_database WHERE datname = current_database())");
  });
  EXPECT_FAILS(insert(), kBusy, "lost");
  lock.reset();
  insert();
  EXPECT_EQ(Count(), 1);
}

TEST_F(DatabaseContract, AFullDatabaseRefusesTheWriteAndGoesOn) {
  if (database->membership().shared()) GTEST_SKIP() << "only SQLite can be given a size";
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

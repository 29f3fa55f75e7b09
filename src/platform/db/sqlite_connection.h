#pragma once

#include <map>
#include <memory>
#include <string>

#include "platform/db/database.h"

struct sqlite3;
struct sqlite3_stmt;

namespace firn::db {

// One connection to a SQLite file, for one thread at a time.
class SqliteConnection final : public Transaction {
 public:
  explicit SqliteConnection(const std::string& path);

  std::vector<Row> Query(std::string_view sql, Parameters parameters = {}) override;
  int64_t Execute(std::string_view sql, Parameters parameters = {}) override;
  bool HasTable(std::string_view name) override;

  // SQLite ends a transaction by itself after some failures, such as a full disk.
  bool InTransaction() const;

  void BeginReading() { Execute("BEGIN"); }
  void EndReading() {
    if (InTransaction()) Execute("ROLLBACK");
  }

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  sqlite3_stmt* Prepare(std::string_view sql);
  void Check(int status) const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  std::map<std::string, Statement, std::less<>> statements_;
};

}  // namespace firn::db

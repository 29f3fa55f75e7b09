#include "platform/db/sqlite_connection.h"

#include <sqlite3.h>

#include <cerrno>

#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::db {
namespace {

constexpr int kBusyTimeoutMillis = 10'000;

int Bind(sqlite3_stmt* statement, int slot, const Parameter& parameter) {
  if (const auto* number = std::get_if<int64_t>(&parameter.value)) return sqlite3_bind_int64(statement, slot, *number);
  if (const auto* text = std::get_if<std::string_view>(&parameter.value)) {
    // A null pointer would bind NULL.
    const char* data = text->empty() ? "" : text->data();
    return sqlite3_bind_text64(statement, slot, data, text->size(), SQLITE_STATIC, SQLITE_UTF8);
  }
  return sqlite3_bind_null(statement, slot);
}

Row ReadRow(sqlite3_stmt* statement) {
  std::vector<Row::Cell> cells(static_cast<size_t>(sqlite3_column_count(statement)));
  int column = 0;
  for (Row::Cell& cell : cells) {
    const int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_INTEGER) {
      cell = static_cast<int64_t>(sqlite3_column_int64(statement, column));
    } else if (type != SQLITE_NULL) {
      const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
      cell = std::string(text, static_cast<size_t>(sqlite3_column_bytes(statement, column)));
    }
    ++column;
  }
  return Row(std::move(cells));
}

}  // namespace

SqliteConnection::SqliteConnection(const std::string& path) : handle_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_EXRESCODE;
  const int status = sqlite3_open_v2(path.c_str(), &opened, flags, nullptr);
  handle_.reset(opened);
  Check(status);
  Check(sqlite3_busy_timeout(opened, kBusyTimeoutMillis));
  Check(sqlite3_exec(opened, "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY", nullptr,
                     nullptr, nullptr));
}

std::vector<Row> SqliteConnection::Query(std::string_view sql, Parameters parameters) {
  sqlite3_stmt* statement = Prepare(sql);
  const Statement reset_at_exit(statement, sqlite3_reset);
  // SQLite takes $2 for a name, and numbers the slots by first appearance.
  for (int slot = 1; slot <= sqlite3_bind_parameter_count(statement); ++slot) {
    const size_t number = ParseInteger<size_t>(sqlite3_bind_parameter_name(statement, slot) + 1).value_or(0);
    FIRN_CHECK(number >= 1 && number <= parameters.size());
    Check(Bind(statement, slot, parameters[number - 1]));
  }
  std::vector<Row> rows;
  int status = sqlite3_step(statement);
  for (; status == SQLITE_ROW; status = sqlite3_step(statement)) rows.push_back(ReadRow(statement));
  if (status != SQLITE_DONE) Check(status);
  return rows;
}

int64_t SqliteConnection::Execute(std::string_view sql, Parameters parameters) {
  Query(sql, parameters);
  return sqlite3_changes64(handle_.get());
}

bool SqliteConnection::HasTable(std::string_view name) {
  return !Query("SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = $1", {name}).empty();
}

bool SqliteConnection::InTransaction() const { return sqlite3_get_autocommit(handle_.get()) == 0; }

sqlite3_stmt* SqliteConnection::Prepare(std::string_view sql) {
  auto found = statements_.find(sql);
  if (found == statements_.end()) {
    sqlite3_stmt* prepared = nullptr;
    Check(sqlite3_prepare_v3(handle_.get(), sql.data(), static_cast<int>(sql.size()), SQLITE_PREPARE_PERSISTENT,
                             &prepared, nullptr));
    found = statements_.emplace(sql, Statement(prepared, sqlite3_finalize)).first;
  }
  return found->second.get();
}

void SqliteConnection::Check(int status) const {
  if (status == SQLITE_OK) return;
  const int primary = status & 0xFF;
  const int cause = sqlite3_system_errno(handle_.get());
  Code code = Code::kInternal;
  if (primary == SQLITE_FULL || (status == SQLITE_IOERR_WRITE && (cause == EFBIG || cause == EDQUOT))) {
    code = Code::kStorageFull;
  }
  if (primary == SQLITE_BUSY) code = Code::kBusy;
  if (primary == SQLITE_CORRUPT || primary == SQLITE_NOTADB) code = Code::kCorrupt;
  Fail(code, "the database failed: {}", sqlite3_errmsg(handle_.get()));
}

}  // namespace firn::db

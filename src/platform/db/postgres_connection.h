#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "platform/base/error.h"
#include "platform/db/database.h"

struct pg_conn;
struct pg_result;

namespace firn::db {

// One session with PostgreSQL, for one thread at a time. Firn's TEXT is BYTEA there, which holds any bytes and sorts by
// them. Once the session is lost, every statement fails with kBusy.
class PostgresConnection final : public Transaction {
 public:
  // PostgreSQL ends the session once it has been silent for `patience` in a transaction, or with `holds_locks`
  // anywhere.
  PostgresConnection(std::string url, Millis patience, bool holds_locks);

  std::vector<Row> Query(std::string_view sql, Parameters parameters = {}) override;
  int64_t Execute(std::string_view sql, Parameters parameters = {}) override;
  bool HasTable(std::string_view name) override;

  // Sends it with the next statement, which saves a round trip. Its failure is then that one's.
  void Defer(std::string_view sql, Parameters parameters = {});

  // The first statement after this makes a new session if the old one has ended.
  void BeginReading();
  void EndReading();

  // Also notices an end that PostgreSQL has announced.
  bool IsAlive();
  void Reconnect();
  void Close() { handle_.reset(); }
  // Ends the transaction, if there is one, or else the session. It never fails.
  void RollBack();

 private:
  using Result = std::unique_ptr<pg_result, void (*)(pg_result*)>;

  Result Run(std::string_view sql, Parameters parameters);
  Result Exchange(std::string_view sql, Parameters parameters);
  void Send(std::string_view sql, Parameters parameters);
  Result Collect();
  [[noreturn]] void FailAsLost();

  const std::string url_;
  const Millis patience_;
  const bool holds_locks_;
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> handle_;
  std::map<std::string, std::string> names_;  // Of the prepared statements, by their text and types.
  std::vector<std::string> awaited_;          // For each reply to come, the key in `names_` that it prepares, if any.
  int64_t prepared_ = 0;
  bool reading_begins_ = false;
};

}  // namespace firn::db

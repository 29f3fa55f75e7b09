#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sql/executions/workgroups.h"

namespace firn::sql {

enum class ExecutionState { kQueued, kRunning, kSucceeded, kFailed, kCancelled };

// As Athena spells it.
std::string_view NameOf(ExecutionState state);

// A result's column, in Athena's terms.
struct ColumnInfo {
  std::string name;
  std::string type;
  int32_t precision = 0;
  int32_t scale = 0;
};

// The record of one statement's run.
struct Execution {
  std::string id;
  WorkGroupName workgroup;
  std::string owner;                 // As OwnerOf gives it.
  int64_t serial = 0;                // Grows with each submission.
  std::optional<std::string> token;  // The client's, after the owner, the account and the region.
  std::string fingerprint;           // Of the request that carried the token.

  std::string query;
  std::optional<std::string> catalog;
  std::optional<std::string> database;
  OutputSettings output;  // Its location is that of the result file.
  std::optional<int64_t> max_bytes_scanned;
  std::string type;     // DDL, DML or UTILITY.
  std::string subtype;  // Such as SELECT.
  bool writes = false;  // Whether it may change anything.
  std::string node;     // That runs it. Only stored.

  ExecutionState state = ExecutionState::kQueued;
  std::optional<std::string> reason;  // Of a failure, it starts with one of Trino's names.
  bool retryable = false;
  Instant submitted_at;
  std::optional<Instant> started_at;
  std::optional<Instant> ended_at;

  int64_t planning_ms = 0;
  int64_t output_ms = 0;  // Spent on result files.
  int64_t bytes_scanned = 0;
  std::optional<int64_t> update_count;
  std::optional<std::string> manifest_location;
  std::vector<ColumnInfo> columns;
  int64_t rows = 0;
  // While its result is stored, which with an update count is the list of files written. At 0 there is no file.
  std::optional<int64_t> result_bytes;
  std::vector<std::string> tables_read;

  // Whether the first row that clients get holds the names of the columns.
  bool HasHeader() const { return subtype == "SELECT" || subtype == "EXPLAIN"; }
  void End(ExecutionState final_state, Instant now, std::optional<std::string> why = std::nullopt);
  void EndInDoubt(Instant now, std::string_view cause);
  // Only for one that is known to have changed nothing.
  void EndByShutdown(Instant now);
};

// The statements on `executions`.
namespace execution_rows {

// Changes nothing if the stored one has ended.
void Store(db::Transaction& txn, const Execution& execution);
std::optional<Execution> Find(db::Transaction& txn, const std::string& id);
std::optional<Execution> FindByToken(db::Transaction& txn, const std::string& token);
// Those of the node, and of nodes that have gone.
std::vector<Execution> Unfinished(db::Transaction& txn, const std::string& node);

void AskToStop(db::Transaction& txn, const std::string& id);
std::vector<std::string> AskedToStop(db::Transaction& txn, const std::string& node);

}  // namespace execution_rows
}  // namespace firn::sql

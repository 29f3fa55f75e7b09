#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "access/caller.h"
#include "catalog/names.h"
#include "iceberg/data/batches.h"
#include "sql/queries/translate.h"
#include "sql/syntax/statement.h"

namespace firn::catalog {
struct Catalog;
}  // namespace firn::catalog

namespace firn::maintenance {
class Maintenance;
}  // namespace firn::maintenance

namespace firn::sql {

class Engine;

struct Services {
  catalog::Catalog& catalog;
  maintenance::Maintenance& maintenance;
  Engine& engine;
};

// What outlives a statement, outside the catalog.
class Workspace {
 public:
  virtual ~Workspace() = default;

  virtual std::optional<std::string> FindPrepared(const std::string& name) = 0;
  // Replaces one of that name.
  virtual void Prepare(const std::string& name, const std::string& text) = 0;
  // False if there was none.
  virtual bool Deallocate(const std::string& name) = 0;

  // How many results are still stored, in any workgroup, whose Report named the table among `tables_read`.
  virtual int64_t CountResultsFrom(const std::string& table_id) = 0;
};

struct Session {
  access::Caller caller;
  std::string region;
  std::string catalog;                  // As the client gave it. Empty for AwsDataCatalog.
  std::string database;                 // Likewise. Empty for "default".
  std::string execution_id;             // For the summaries of snapshots.
  std::vector<std::string> parameters;  // The SQL text of each "?".
  Workspace& workspace;
  std::stop_token stop;
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
  std::optional<int64_t> max_bytes_scanned;
  bool rehearses = false;  // As EXPLAIN does, it only checks and plans.
};

// A statement without a result, such as DDL or INSERT, calls neither.
class ResultSink {
 public:
  virtual ~ResultSink() = default;
  // Once, first. Every column has a name.
  virtual void Begin(const std::vector<OutputColumn>& columns) = 0;
  // In the Arrow forms that the engine gives those types. SHOW, DESCRIBE, EXPLAIN, OPTIMIZE and VACUUM give only utf8.
  virtual void Write(const iceberg::Batch& rows) = 0;
};

// Athena's StatementType and SubstatementType, such as "DML" and "CREATE_TABLE_AS_SELECT".
struct StatementKind {
  std::string_view type;
  std::string_view subtype;
};

// EXECUTE counts as SELECT until it has run.
StatementKind KindOf(const Statement& statement);

// A table as the statement's own text names it.
struct Mention {
  Position at;
  catalog::TableName table;
};

struct Report {
  StatementKind kind;                   // For EXECUTE, that of the prepared statement.
  std::optional<int64_t> update_count;  // Of INSERT, UPDATE, DELETE, MERGE and CTAS.
  int64_t bytes_scanned = 0;
  std::chrono::milliseconds planning_time{};
  std::vector<std::string> files_written;  // Data files.
  std::vector<std::string> tables_read;    // Their ids, if the result holds their rows.
  std::vector<OutputColumn> columns;       // Of a query.
  std::vector<Mention> mentions;
  bool is_plain = true;  // It uses no view, system table or filter, so any engine would read the same.
};

// Runs the statement on this thread, with the caller's rights. It makes at most one commit to a table, but for OPTIMIZE
// and VACUUM. Once that has landed it returns, even if it has been told to stop.
//
// Every failure is an Error whose message starts with one of Trino's names and a colon, such as PERMISSION_DENIED,
// TABLE_NOT_FOUND, USER_CANCELED, EXCEEDED_TIME_LIMIT or ICEBERG_COMMIT_ERROR. Nothing has then changed, unless its
// code is kOutcomeUnknown. After kConflict, a retry may succeed.
Report Run(const Services& services, const Session& session, const Statement& statement, ResultSink& sink);

}  // namespace firn::sql

#pragma once

#include <cstdlib>

#include "platform/base/digest.h"
#include "platform/base/text.h"
#include "platform/db/postgres.h"
#include "platform/db/postgres_connection.h"
#include "platform/db/sqlite.h"

// tests/clients/cluster/test_contracts.py starts real servers, and runs the tests again with these variables.
namespace firn::testing {

inline std::string Variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets one.
  return value != nullptr ? value : "";
}

inline std::string PostgresUrl() { return Variable("FIRN_TEST_DATABASE"); }
inline std::string StoreEndpoint() { return Variable("FIRN_TEST_STORAGE_ENDPOINT"); }

// SQLite in that file, or else a schema of PostgreSQL that stands for it.
inline std::unique_ptr<db::Database> OpenDatabase(const std::string& file, const std::string& node = "first") {
  if (PostgresUrl().empty()) return db::OpenSqlite(file);
  const std::string schema = "s" + Sha256Hex(file).substr(0, 20);
  db::PostgresConnection(PostgresUrl(), std::chrono::minutes(1), false)
      .Execute("CREATE SCHEMA IF NOT EXISTS " + schema);
  return db::OpenPostgres({PostgresUrl() + "?options=-csearch_path%3D" + schema, {node}});
}

}  // namespace firn::testing

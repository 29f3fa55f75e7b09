#pragma once

#include <string_view>

namespace firn::catalog {

// A workgroup is known by its ARN.
inline constexpr std::string_view kQuerySchema = R"sql(
-- The workgroup named primary has a row only once it is changed. Its tags are in the table of tags.
CREATE TABLE workgroups (
  arn TEXT PRIMARY KEY,
  created_at BIGINT NOT NULL,
  settings TEXT NOT NULL
);

CREATE TABLE prepared_statements (
  workgroup TEXT NOT NULL,
  name TEXT NOT NULL,
  description TEXT,
  modified_at BIGINT NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (workgroup, name)
);

-- A row never changes after ended_at is set, but that result_bytes is cleared when the result is erased.
CREATE TABLE executions (
  id TEXT PRIMARY KEY,
  workgroup TEXT NOT NULL,
  serial BIGINT NOT NULL,
  token TEXT UNIQUE,
  writes BIGINT NOT NULL,
  ended_at BIGINT,
  result_bytes BIGINT,
  tables_read TEXT NOT NULL,
  details TEXT NOT NULL
);
CREATE INDEX executions_by_workgroup ON executions (workgroup, serial);
CREATE INDEX executions_by_end ON executions (ended_at, writes);
CREATE INDEX executions_with_results ON executions (ended_at, result_bytes) WHERE result_bytes IS NOT NULL;
)sql";

// The empty owner is the account's root.
inline constexpr std::string_view kQueryOwnerSchema = R"sql(
ALTER TABLE executions ADD COLUMN owner TEXT NOT NULL DEFAULT '';
CREATE INDEX executions_by_owner ON executions (workgroup, owner, serial);
)sql";

inline constexpr std::string_view kNamedQuerySchema = R"sql(
-- The fingerprint is that of the request which carried the token.
CREATE TABLE named_queries (
  id TEXT PRIMARY KEY,
  workgroup TEXT NOT NULL,
  token TEXT NOT NULL UNIQUE,
  fingerprint TEXT NOT NULL,
  name TEXT NOT NULL,
  description TEXT,
  database_name TEXT NOT NULL,
  text TEXT NOT NULL
);
CREATE INDEX named_queries_by_workgroup ON named_queries (workgroup, id);
)sql";

}  // namespace firn::catalog

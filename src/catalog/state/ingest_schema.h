#pragma once

#include <string_view>

namespace firn::catalog {

// Things here are known by their ARNs, whose start says in which account and region they are.
inline constexpr std::string_view kIngestSchema = R"sql(
CREATE TABLE connections (
  arn TEXT PRIMARY KEY,
  details TEXT NOT NULL
);

-- `position` and `layout` are the source's own JSON. Without a position, the next run begins with a full copy.
CREATE TABLE integrations (
  arn TEXT PRIMARY KEY,
  details TEXT NOT NULL,
  version BIGINT NOT NULL,
  status TEXT NOT NULL,
  error TEXT,
  position TEXT,
  layout TEXT,
  synced_at BIGINT
);

CREATE TABLE integration_resources (
  arn TEXT PRIMARY KEY,
  id TEXT NOT NULL,
  source_role TEXT,
  target_role TEXT
);

-- A row is there while it has settings or an owner. The two keys are what make ownership exclusive.
CREATE TABLE integration_tables (
  resource TEXT NOT NULL,
  name TEXT NOT NULL,
  settings TEXT,
  owner TEXT REFERENCES integrations,
  target TEXT UNIQUE,
  target_id TEXT,
  PRIMARY KEY (resource, name)
);
CREATE INDEX integration_tables_by_owner ON integration_tables (owner);

CREATE TABLE streams (
  arn TEXT PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  destination TEXT NOT NULL,
  version BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT,
  last_number BIGINT NOT NULL,
  buffered_bytes BIGINT NOT NULL,
  failing_since BIGINT,
  failure TEXT,
  flush_through BIGINT NOT NULL DEFAULT 0
);

-- Acknowledged records, a line of base64 each. The commit that delivers them deletes them.
CREATE TABLE stream_batches (
  stream TEXT NOT NULL REFERENCES streams (id) ON DELETE CASCADE,
  number BIGINT NOT NULL,
  arrived_at BIGINT NOT NULL,
  bytes BIGINT NOT NULL,
  records TEXT NOT NULL,
  PRIMARY KEY (stream, number)
);

-- Objects on their way to a stream's error bucket.
CREATE TABLE stream_rejects (
  stream TEXT NOT NULL REFERENCES streams (id) ON DELETE CASCADE,
  key TEXT NOT NULL,
  content TEXT NOT NULL,
  PRIMARY KEY (stream, key)
);
)sql";

}  // namespace firn::catalog

#pragma once

#include <string_view>

namespace firn::catalog {

// What nodes that share a database must know of each other.
inline constexpr std::string_view kNodeSchema = R"sql(
CREATE TABLE nodes (
  id TEXT PRIMARY KEY,
  alive_until BIGINT NOT NULL
);

CREATE TABLE pins (
  id TEXT PRIMARY KEY,
  node TEXT NOT NULL,
  table_id TEXT NOT NULL,
  warehouse TEXT NOT NULL,
  revision BIGINT NOT NULL
);

ALTER TABLE executions ADD COLUMN node TEXT NOT NULL DEFAULT '';
ALTER TABLE executions ADD COLUMN stop_asked BIGINT NOT NULL DEFAULT 0;

-- Parts of a large compaction. Each has a job until it has an outcome.
CREATE TABLE compaction_shares (
  id TEXT PRIMARY KEY,
  table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
  task TEXT NOT NULL,
  outcome TEXT
);
CREATE INDEX compaction_shares_by_table ON compaction_shares (table_id);
)sql";

}  // namespace firn::catalog

#pragma once

#include <string_view>

namespace firn::catalog {

inline constexpr std::string_view kMaintenanceSchema = R"sql(
-- How each step of maintenance last ended.
CREATE TABLE maintenance_status (
  table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
  step TEXT NOT NULL,
  run TEXT NOT NULL,
  PRIMARY KEY (table_id, step)
);

-- The runs that changed something or failed.
CREATE TABLE maintenance_history (
  table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
  number BIGINT NOT NULL,
  run TEXT NOT NULL,
  PRIMARY KEY (table_id, number)
);

-- Maintenance that somebody asked for. A row outlives a table that it purged, so that the asker learns the end.
CREATE TABLE maintenance_requests (
  id TEXT PRIMARY KEY,
  table_id TEXT NOT NULL,
  table_arn TEXT NOT NULL,
  wishes TEXT NOT NULL,
  progress TEXT NOT NULL,
  runs TEXT NOT NULL,
  asked_at BIGINT NOT NULL,
  ended_at BIGINT
);
CREATE INDEX maintenance_requests_by_table ON maintenance_requests (table_id, asked_at);
CREATE INDEX maintenance_requests_by_end ON maintenance_requests (ended_at);
)sql";

}  // namespace firn::catalog

#pragma once

#include <string_view>

namespace firn::catalog {

inline constexpr std::string_view kReplicationSchema = R"sql(
ALTER TABLE tables ADD COLUMN replica_of TEXT;

-- One for each table and destination that a rule covers.
CREATE TABLE links (
  id TEXT PRIMARY KEY,
  table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
  destination TEXT NOT NULL,
  commits_behind BIGINT NOT NULL,
  behind_since BIGINT,
  offered_revision BIGINT,
  replica TEXT,
  copied TEXT,
  copied_revision BIGINT NOT NULL,
  copied_at BIGINT,
  checked_at BIGINT NOT NULL,
  trouble BIGINT NOT NULL,
  failures BIGINT NOT NULL,
  message TEXT,
  measured BIGINT NOT NULL,
  UNIQUE (table_id, destination)
);

-- Versions with snapshots that the table has let go before a destination had them. Their files stay.
CREATE TABLE held_versions (
  table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
  revision BIGINT NOT NULL,
  position TEXT NOT NULL,
  metadata TEXT NOT NULL,
  PRIMARY KEY (table_id, revision)
);

-- For each table that is or was a replica, or that a promoted replica has claimed.
CREATE TABLE lineages (
  table_id TEXT PRIMARY KEY REFERENCES tables ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  lineage TEXT NOT NULL,
  details TEXT NOT NULL
);
CREATE INDEX lineages_by_lineage ON lineages (lineage);

-- The snapshots that a replica does not want again, for as long as its source has them.
CREATE TABLE declined_snapshots (
  table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
  snapshot_id BIGINT NOT NULL,
  PRIMARY KEY (table_id, snapshot_id)
);
)sql";

}  // namespace firn::catalog

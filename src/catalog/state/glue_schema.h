#pragma once

#include <string_view>

namespace firn::catalog {

inline constexpr std::string_view kGlueSchema = R"sql(
-- The versions that a table of the default catalog had before its present one.
CREATE TABLE table_versions (
  table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
  revision BIGINT NOT NULL,
  metadata_location TEXT,
  modified_at BIGINT NOT NULL,
  annotations TEXT,
  PRIMARY KEY (table_id, revision)
);

-- Glue's clients rename by creating a table on the same files and deleting the old. This is the new name meanwhile.
CREATE TABLE second_names (
  table_id TEXT PRIMARY KEY REFERENCES tables ON DELETE CASCADE,
  namespace_id TEXT NOT NULL REFERENCES namespaces ON DELETE CASCADE,
  name TEXT NOT NULL,
  UNIQUE (namespace_id, name)
);
)sql";

}  // namespace firn::catalog

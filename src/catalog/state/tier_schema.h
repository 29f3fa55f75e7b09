#pragma once

#include <string_view>

namespace firn::catalog {

inline constexpr std::string_view kTierSchema = R"sql(
-- When a client last read a file of a table with Intelligent-Tiering. Where a file is, only the store says.
CREATE TABLE file_reads (
  table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
  key TEXT NOT NULL,
  read_at BIGINT NOT NULL,
  PRIMARY KEY (table_id, key)
);
)sql";

}  // namespace firn::catalog

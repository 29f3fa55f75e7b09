#pragma once

#include <string_view>

namespace firn::catalog {

inline constexpr std::string_view kGrantSchema = R"sql(
CREATE TABLE data_filters (
  id TEXT PRIMARY KEY,
  table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
  name TEXT NOT NULL,
  version BIGINT NOT NULL,
  selection TEXT NOT NULL,
  UNIQUE (table_id, name)
);

-- A grant goes with whatever it names. subject_id is the last of the four ids that is set.
CREATE TABLE grants (
  principal_id TEXT NOT NULL REFERENCES iam_entities ON DELETE CASCADE,
  subject_id TEXT NOT NULL,
  level BIGINT NOT NULL,
  bucket_id TEXT REFERENCES table_buckets,
  namespace_id TEXT REFERENCES namespaces ON DELETE CASCADE,
  table_id TEXT REFERENCES tables ON DELETE CASCADE,
  filter_id TEXT REFERENCES data_filters ON DELETE CASCADE,
  permissions BIGINT NOT NULL,
  grantable BIGINT NOT NULL,
  selection TEXT,
  updated_at BIGINT NOT NULL,
  updated_by TEXT NOT NULL,
  PRIMARY KEY (principal_id, subject_id, level)
);
CREATE INDEX grants_by_namespace ON grants (namespace_id);
CREATE INDEX grants_by_table ON grants (table_id, principal_id);
CREATE INDEX grants_by_filter ON grants (filter_id);

CREATE TABLE lake_administrators (
  principal_id TEXT NOT NULL REFERENCES iam_entities ON DELETE CASCADE,
  account TEXT NOT NULL,
  region TEXT NOT NULL,
  read_only BIGINT NOT NULL,
  PRIMARY KEY (principal_id, region)
);
)sql";

}  // namespace firn::catalog

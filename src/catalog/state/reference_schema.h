#pragma once

#include <string_view>

namespace firn::catalog {

// The index of references. Its keys are normalised, and those of hidden_objects are not.
inline constexpr std::string_view kReferenceSchema = R"sql(
-- The index is complete for this revision of the table, or half-changed if that is 0. Holders take rising numbers,
-- which are never used twice.
CREATE TABLE reference_marks (
  table_id TEXT PRIMARY KEY REFERENCES tables ON DELETE CASCADE,
  revision BIGINT NOT NULL,
  last_number BIGINT NOT NULL
);

-- What keeps files alive: the roots that the metadata names, and the manifests that those lead to.
CREATE TABLE holders (
  table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
  is_root BIGINT NOT NULL,
  location TEXT NOT NULL,
  number BIGINT NOT NULL,
  complete BIGINT NOT NULL,
  PRIMARY KEY (table_id, is_root, location)
);
CREATE UNIQUE INDEX holders_by_number ON holders (table_id, is_root, number);

-- Each root with a number in this range leads to the manifest. So a list costs only what it changes.
CREATE TABLE manifest_spans (
  table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
  manifest BIGINT NOT NULL,
  first_root BIGINT NOT NULL,
  last_root BIGINT NOT NULL,
  PRIMARY KEY (table_id, manifest, first_root)
);

-- A holder holds its own file, and a manifest also its live entries' files.
CREATE TABLE holdings (
  table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
  holder BIGINT NOT NULL,
  key TEXT NOT NULL,
  PRIMARY KEY (table_id, holder, key)
);
CREATE INDEX holdings_by_key ON holdings (table_id, key);

-- Roots that left the table before the index had seen them.
CREATE TABLE missed_roots (
  table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
  revision BIGINT NOT NULL,
  location TEXT NOT NULL,
  kind BIGINT NOT NULL,
  PRIMARY KEY (table_id, revision, location)
);

-- Files that were once committed, and that nothing holds. The table had let go of them by that revision.
CREATE TABLE released_files (
  table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
  key TEXT NOT NULL,
  revision BIGINT NOT NULL,
  released_at BIGINT NOT NULL,
  PRIMARY KEY (table_id, key)
);

-- The metadata files that the table has pointed at, up to its base.
CREATE TABLE metadata_files (
  table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
  location TEXT NOT NULL,
  revision BIGINT NOT NULL,
  PRIMARY KEY (table_id, location)
);
)sql";

}  // namespace firn::catalog

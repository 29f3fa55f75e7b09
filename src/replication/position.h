#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "catalog/metadata/files.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"

namespace firn::replication {

// One committed state of a source, in terms that also hold for a copy of it.
struct Position {
  int64_t revision = 0;  // Of the source's row.
  std::string metadata_location;
  int64_t committed_ms = 0;
  std::optional<iceberg::SnapshotId> main;
  // The highest that the state has. What lies beyond came later.
  int64_t sequence = 0;
  int64_t snapshot_ms = 0;
  int64_t log_ms = 0;
  iceberg::SchemaId last_schema;
  iceberg::SpecId last_spec;
  // Digests: of all schemas, specs and orders; and of all else that users set, but for main and for paths.
  std::string layouts;
  std::string terms;

  static Position Of(const catalog::TableVersion& version, int64_t revision);
  // Whether the snapshot had been committed by then.
  bool Covers(const iceberg::Snapshot& snapshot) const;

  static Position Read(const Json& json);
  static Position Parse(std::string_view text);
  std::string Print() const;
};

std::string TermsOf(const iceberg::TableMetadata& table);
// Whether the property sends new files to a folder.
bool NamesFolder(std::string_view property);

}  // namespace firn::replication

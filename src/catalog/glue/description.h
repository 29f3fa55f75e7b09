#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/state/table_rows.h"
#include "platform/base/text.h"

namespace firn::catalog {

inline constexpr std::string_view kTableTypeParameter = "table_type";
inline constexpr std::string_view kMetadataParameter = "metadata_location";
inline constexpr std::string_view kPreviousMetadataParameter = "previous_metadata_location";

struct GlueColumn {
  std::string name;
  std::string type;  // In Hive's words.
  std::optional<std::string> comment;
  StringMap parameters;
};

// What a Glue client has said about a table, beside its metadata.
struct Annotations {
  std::optional<std::string> description;
  std::optional<std::string> owner;
  StringMap parameters;
  std::vector<GlueColumn> columns;  // Only their comments and parameters count.
};

// A table or view as Glue and Athena show it. While its metadata file is missing it has no columns.
struct GlueTable {
  TableRecord record;  // Its revision is Glue's VersionId.
  std::string type;    // "EXTERNAL_TABLE", "VIRTUAL_VIEW", or "customer" in a table bucket.
  std::optional<std::string> location;
  std::optional<std::string> description;
  std::optional<std::string> owner;
  StringMap parameters;  // With table_type and metadata_location.
  std::vector<GlueColumn> columns;
  std::optional<std::string> view_text;  // In Athena's encoding.
};

}  // namespace firn::catalog

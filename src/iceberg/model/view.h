#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "iceberg/model/update.h"

namespace firn::iceberg {

struct ViewRepresentation {
  std::string type;
  std::optional<std::string> dialect;  // Set, with `sql`, for the type "sql".
  std::optional<std::string> sql;
  Extras extras;

  bool operator==(const ViewRepresentation&) const = default;
};

struct ViewVersion {
  ViewVersionId id;
  int64_t timestamp_ms = 0;
  SchemaId schema_id;
  StringMap summary;
  std::vector<ViewRepresentation> representations;
  std::optional<std::string> default_catalog;
  std::vector<std::string> default_namespace;
  Extras extras;

  // Equal but for the id and time.
  bool SameAs(const ViewVersion& other) const;
};

struct ViewLogEntry {
  int64_t timestamp_ms = 0;
  ViewVersionId version_id;
  Extras extras;
};

// One version of a view's metadata, in view format 1.
struct ViewMetadata {
  std::string uuid;
  std::string location;
  SharedList<Schema> schemas;
  SharedList<ViewVersion> versions;
  ViewVersionId current_version_id{-1};
  SharedList<ViewLogEntry> version_log;
  StringMap properties;
  Extras extras;

  const ViewVersion* FindVersion(ViewVersionId id) const;
};

struct AddViewVersion {
  static constexpr std::string_view kAction = "add-view-version";
  ViewVersion version;
};

struct SetCurrentViewVersion {
  static constexpr std::string_view kAction = "set-current-view-version";
  ViewVersionId id;
};

using ViewUpdate = std::variant<AssignUuid, UpgradeFormatVersion, AddSchema, SetLocation, SetProperties,
                                RemoveProperties, AddViewVersion, SetCurrentViewVersion>;

struct ViewChange {
  std::vector<std::string> required_uuids;
  std::vector<ViewUpdate> updates;
};

// The view after the change. Pure. Fails with kConflict for a requirement, and otherwise with kInvalid.
ViewMetadata Apply(const ViewMetadata& base, const ViewChange& change, int64_t now_ms);

}  // namespace firn::iceberg

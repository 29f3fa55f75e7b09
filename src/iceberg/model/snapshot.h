#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "iceberg/model/extras.h"
#include "iceberg/model/ids.h"

namespace firn::iceberg {

inline constexpr std::string_view kMainBranch = "main";

struct Snapshot {
  SnapshotId id;
  std::optional<SnapshotId> parent_id;
  std::optional<int64_t> sequence_number;  // Absent in version 1, where it counts as 0.
  int64_t timestamp_ms = 0;
  std::optional<std::string> manifest_list;
  std::vector<std::string> manifests;  // Early version 1 writers have these in place of a list.
  StringMap summary;
  std::optional<SchemaId> schema_id;
  std::optional<int64_t> first_row_id;
  std::optional<int64_t> added_rows;
  Extras extras;
};

struct SnapshotRef {
  SnapshotId snapshot_id;
  bool is_tag = false;
  std::optional<int32_t> min_snapshots_to_keep;
  std::optional<int64_t> max_snapshot_age_ms;
  std::optional<int64_t> max_ref_age_ms;
  Extras extras;

  std::string_view TypeName() const { return is_tag ? "tag" : "branch"; }
};

}  // namespace firn::iceberg

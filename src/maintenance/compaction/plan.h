#pragma once

#include <vector>

#include "iceberg/ops/scan.h"
#include "maintenance/compaction/compaction.h"

// Which files to rewrite. Pure: it reads no file and no clock.
namespace firn::maintenance {

// Table properties that tune the rules. An asked compaction heeds only the first.
inline constexpr std::string_view kSmallFileBytesProperty = "firn.compaction.min-file-size-bytes";
inline constexpr std::string_view kSmallFilesProperty = "firn.compaction.min-input-files";
inline constexpr std::string_view kDeleteFilesProperty = "firn.compaction.delete-file-threshold";

// Files of one partition that are rewritten together.
struct Group {
  std::vector<iceberg::FileTask> tasks;
  iceberg::SpecId output_spec;
  bool only_merges = true;  // It is worth nothing unless it ends as fewer files.

  bool ChangesSpec() const { return tasks.front().data.file.spec_id != output_spec; }
  int64_t Bytes() const;
  int64_t Rows() const;
};

struct Plan {
  std::vector<Group> groups;
  int64_t cold_files = 0;  // That would otherwise be rewritten.
};

// `sorts` says whether outputs are marked with the table's sort order.
Plan PlanGroups(const iceberg::TableMetadata& table, std::vector<iceberg::FileTask> tasks,
                const CompactionOptions& options, bool sorts);

// Splits the groups into those of one commit each.
std::vector<std::vector<Group>> PlanCommits(std::vector<Group> groups, const CompactionOptions& options);

// Splits the groups among workers. Each share but the last has at least that many bytes.
std::vector<Share> PlanShares(const std::vector<Group>& groups, int64_t least_bytes);
// Those of a share's groups whose files are all still there, once each.
std::vector<Group> GroupsOf(const Share& share, const std::vector<iceberg::FileTask>& tasks);

}  // namespace firn::maintenance

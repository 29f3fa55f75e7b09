#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "iceberg/model/position_set.h"
#include "iceberg/ops/scan.h"

namespace firn::iceberg {

// Sorting and z-ordering go by the table's default sort order.
enum class RowOrder { kAsStored, kSorted, kZOrder };

struct RewriteOptions {
  RowOrder order = RowOrder::kAsStored;
  int64_t target_file_bytes = int64_t{512} << 20;
  size_t memory_bytes = size_t{512} << 20;  // For all that it buffers. Sorting spills the rest to $TMPDIR.
  // Is told, often and from any thread, how many more input rows are done. It may throw, to stop the rewrite.
  std::function<void(int64_t rows)> on_progress{};
};

// Where a rewrite put each row.
class RowMoves {
 public:
  virtual ~RowMoves() = default;
  // Adds the new places of these rows of an input file to `moved`, by output path. Rows that were dropped have none.
  virtual void Follow(const std::string& input_path, const PositionSet& positions,
                      std::map<std::string, PositionSet>& moved) const = 0;
};

struct Rewritten {
  std::vector<DataFile> files;
  std::unique_ptr<RowMoves> moves;
  int64_t row_groups_copied = 0;  // Without being decoded.
};

// Writes the tasks' live rows anew, on every core, in the table's current schema and default spec, with their row
// lineage in version 3. The tasks need all their metrics. It commits nothing, and discards its files if it fails.
Rewritten RewriteFiles(FileIo& io, const TableMetadata& table, const std::vector<FileTask>& tasks,
                       const RewriteOptions& options);

}  // namespace firn::iceberg

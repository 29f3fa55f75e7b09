#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "iceberg/data/delete_writer.h"
#include "iceberg/data/rewrite.h"
#include "maintenance/compaction/plan.h"

namespace firn::maintenance {

// New files, which are discarded with it unless a commit may have named them.
class Uncommitted {
 public:
  explicit Uncommitted(iceberg::FileIo& io) : io_(io) {}
  Uncommitted(const Uncommitted&) = delete;
  Uncommitted& operator=(const Uncommitted&) = delete;
  ~Uncommitted() { Reset({}); }

  // Discards those that it had.
  void Reset(std::vector<iceberg::DataFile> files);
  void Keep(bool keep) { keep_ = keep; }
  const std::vector<iceberg::DataFile>& files() const { return files_; }

 private:
  iceberg::FileIo& io_;
  std::vector<iceberg::DataFile> files_;
  bool keep_ = false;
};

// A group's rows in new files, waiting to be committed.
class Replacement {
 public:
  using TasksByPath = std::multimap<std::string_view, const iceberg::FileTask*>;

  // Rewrites the group, as it was in the snapshot with that sequence number.
  Replacement(iceberg::FileIo& io, iceberg::TableMetadata table, int64_t sequence, Group group,
              const iceberg::RewriteOptions& options);

  // The rows to delete from the new files, so that they hold what the old ones hold now. Nothing if no deletes can make
  // them so.
  std::optional<std::vector<iceberg::RowDeletes>> CatchUp(const iceberg::TableMetadata& table, const TasksByPath& now);

  const Group& group() const { return group_; }
  Uncommitted& outputs() { return outputs_; }
  int64_t rows_removed() const { return rows_removed_; }

 private:
  using PositionsByPath = std::map<std::string, iceberg::PositionSet>;

  bool KeysStillApply(const iceberg::TableMetadata& table, const iceberg::FileTask& read,
                      const iceberg::FileTask& now) const;
  std::optional<iceberg::PositionSet> LatePositions(const iceberg::FileTask& read, const iceberg::FileTask& now);
  void AddPositions(const iceberg::DataFile& deletes, const std::string& path, iceberg::PositionSet& positions);

  iceberg::FileIo& io_;
  int64_t sequence_;
  Group group_;
  Uncommitted outputs_;
  std::unique_ptr<iceberg::RowMoves> moves_;
  int64_t rows_removed_ = 0;
  // By the delete file's identity, so that a retry reads only what is new.
  std::map<std::string, PositionsByPath> positions_;
};

}  // namespace firn::maintenance

#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "iceberg/ops/scan.h"

namespace firn::iceberg {

// The one data file that a vector or position delete file is for, if its entry says so.
std::optional<std::string> TargetOf(const DataFile& deletes);

// The spec for rows that are rewritten unasked: their own, unless its values can no longer be computed. Equality
// deletes reach only files of their spec, and a writer that began before the spec changed goes on writing them for the
// old one.
SpecId SpecToRewriteIn(const TableMetadata& table, SpecId own);

// Finds the delete files that apply to a data file. Reading it is thread-safe.
class DeleteIndex {
 public:
  explicit DeleteIndex(const TableMetadata& table) : table_(table) {}

  void Add(SharedEntry entry);

  // A vector stands in for all position delete files. Two for one file fail with kCorrupt.
  std::vector<SharedEntry> For(const DataFile& data, int64_t data_sequence) const;

  // Whether any could apply, whatever its sequence number.
  bool Any(const DataFile& data) const;

 private:
  using Entries = std::vector<SharedEntry>;

  const TableMetadata& table_;
  std::unordered_map<std::string, Entries> by_target_;
  std::unordered_map<std::string, Entries> by_partition_;
  Entries global_;
};

}  // namespace firn::iceberg

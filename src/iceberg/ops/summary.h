#pragma once

#include <map>
#include <set>
#include <string>

#include "iceberg/ops/edit.h"

namespace firn::iceberg {

// Counts what a snapshot adds and removes, for its summary.
class SummaryCounter {
 public:
  void Added(const DataFile& file) { Count(file, "added", "added"); }
  void Removed(const DataFile& file) { Count(file, "deleted", "removed"); }

  // Sets the operation, counts and totals, and keeps all else. A total that the parent lacks is left out, not guessed.
  void WriteInto(StringMap& summary, const Snapshot* parent, const Edit& edit) const;

 private:
  // The specification says "deleted" of data files and records, and "removed" of the rest.
  void Count(const DataFile& file, const std::string& data_verb, const std::string& verb);
  int64_t Get(const std::string& key) const;
  std::string_view Operation(const Edit& edit) const;

  std::map<std::string, int64_t> counts_;
  std::set<std::string> partitions_;
};

}  // namespace firn::iceberg

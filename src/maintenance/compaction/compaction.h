#pragma once

#include <functional>

#include "iceberg/data/inventory.h"
#include "iceberg/model/expression.h"
#include "iceberg/ops/table_handle.h"
#include "maintenance/outcome.h"

namespace firn::maintenance {

enum class Strategy { kAuto, kBinpack, kSort, kZOrder };

// A group of a plan, as another worker is told of it.
struct NamedGroup {
  std::vector<std::string> files;
  iceberg::SpecId output_spec;
  bool only_merges = true;
};
using Share = std::vector<NamedGroup>;

struct CompactionOptions {
  Strategy strategy = Strategy::kAuto;
  int64_t target_file_bytes = int64_t{512} << 20;
  size_t memory_bytes = size_t{512} << 20;
  // Somebody asked: apply every delete and merge all small files, without regard to size tiers or to other writers.
  bool thorough = false;
  bool dry_run = false;
  iceberg::Expression filter;                               // Only files that may hold such rows.
  std::function<bool(const iceberg::DataFile&)> is_cold{};  // Such files are left alone, unless it is thorough.
  // In place of the usual rules: how many small files are worth merging, and how many delete files worth applying.
  std::optional<int64_t> min_input_files;
  std::optional<int64_t> delete_file_threshold;

  // Has workers rewrite and commit the shares of a plan that is large enough for several, each of at least that size.
  std::function<std::vector<Outcome>(const std::vector<Share>&)> share_out{};
  int64_t share_bytes = 0;
  std::optional<Share> share;  // In place of a plan of its own.
};

// Rewrites the main branch's files, in one or more commits that keep its rows. The report may throw, to stop it.
Outcome Compact(iceberg::TableHandle& table, const CompactionOptions& options, const Clock& clock,
                const iceberg::ProgressReport& report);

}  // namespace firn::maintenance

#pragma once

#include <functional>

#include "iceberg/data/inventory.h"
#include "iceberg/model/expression.h"
#include "iceberg/ops/table_handle.h"
#include "maintenance/outcome.h"

namespace firn::maintenance {

enum class Strategy { kAuto, kBinpack, kSort, kZOrder };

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
};

// Rewrites the main branch's files, in one or more commits that keep its rows. The report may throw, to stop it.
Outcome Compact(iceberg::TableHandle& table, const CompactionOptions& options, const Clock& clock,
                const iceberg::ProgressReport& report);

}  // namespace firn::maintenance

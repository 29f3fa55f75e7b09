#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "iceberg/model/new_table.h"
#include "iceberg/ops/table_handle.h"
#include "ingest/files/input_file.h"
#include "ingest/files/options.h"
#include "platform/base/clock.h"

// Loads CSV, TSV, JSON Lines and Parquet files into a table, in one commit.
//
// After any failure but kOutcomeUnknown, nothing has been committed and the data files written have been discarded.
namespace firn::ingest {

struct LoadProgress {
  std::string_view file;
  bool surveying = false;    // Rows are being studied, not yet written.
  double fraction_read = 0;  // Of this file.
  int64_t rows = 0;          // Written so far, from all files.
};

struct LoadRequest {
  std::vector<InputFile> files;
  LoadOptions options;
  std::function<void(const LoadProgress&)> on_progress = [](const LoadProgress&) {};  // Called on any thread.
};

struct LoadReport {
  int64_t rows = 0;
  int64_t data_files = 0;
  int64_t data_bytes = 0;
  std::optional<iceberg::SnapshotId> snapshot;  // None without rows.
  iceberg::Schema schema;
  std::vector<std::string> notes;  // What was decided that the user may disagree with.
};

LoadReport LoadIntoTable(const LoadRequest& request, iceberg::TableHandle& table, const Clock& clock);

// Gives a table that exists only from its first commit on. It is called again if later rows change the schema.
using StageTable = std::function<std::unique_ptr<iceberg::TableHandle>(const iceberg::TableDefinition&)>;

// Infers the schema from all rows of all files.
LoadReport LoadIntoNewTable(const LoadRequest& request, const StageTable& stage, const Clock& clock);

}  // namespace firn::ingest

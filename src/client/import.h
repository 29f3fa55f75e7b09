#pragma once

#include <string>
#include <utility>
#include <vector>

#include "client/session.h"
#include "iceberg/data/inventory.h"
#include "platform/base/clock.h"

namespace firn::client {

struct ImportRequest {
  std::string metadata_file;  // On local disk or in S3.
  TablePath table;
  // Where the files under a recorded prefix really are. The table's own location is found from the metadata file's.
  std::vector<std::pair<std::string, std::string>> mappings;
  iceberg::ProgressReport on_checked;
  iceberg::ProgressReport on_copied;
};

struct ImportResult {
  iceberg::TableMetadata table;
  std::string metadata_location;
  int64_t content_files = 0;
  int64_t content_bytes = 0;
  int64_t corrected_sizes = 0;
  std::vector<iceberg::SnapshotId> left_out;
  std::vector<std::string> warnings;
};

// Copies a table into a new warehouse, and registers it under a fresh UUID. s3:// sources are read through `source_s3`.
// Nothing is sent to the server until the source has been found fit, and the table exists only after the last step.
ImportResult Import(Session& session, iceberg::FileIo& source_s3, const ImportRequest& request, const Clock& clock);

}  // namespace firn::client

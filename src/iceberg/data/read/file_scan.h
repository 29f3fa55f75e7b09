#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "iceberg/data/read/file_bytes.h"
#include "iceberg/data/read/projection.h"
#include "iceberg/model/data_file.h"
#include "iceberg/model/file_io.h"

namespace firn::iceberg {

// Rows that follow each other in a file, with a column for each field that was asked for.
struct ScannedRows {
  std::vector<Column> columns;
  int64_t first_position = 0;
  int64_t count = 0;
};

struct FileScanOptions {
  std::vector<Field> fields;
  std::shared_ptr<const NameMapping> mapping;
  IdentityValues identity;
  // Whether rows with those ranges are worth reading. The argument takes a path from Schema::PathTo.
  using RangeOfPath = std::function<ColumnRange(const std::vector<const Field*>&)>;
  std::function<bool(const RangeOfPath&)> might_match = [](const RangeOfPath&) { return true; };
  RowRange group_starts;  // See Selection.
};

// Reads one data or delete file of any format, and applies no deletes. Errors name the file.
class FileScan {
 public:
  FileScan(FileIo& io, const DataFile& file, FileScanOptions options);

  // Nothing at the end.
  std::optional<ScannedRows> Next();

 private:
  void Open(FileFormat format);
  void CheckRowCount() const;
  [[noreturn]] void RethrowWithLocation() const;

  std::string location_;
  int64_t record_count_;
  FileScanOptions options_;
  std::shared_ptr<const FileBytes> bytes_;
  std::unique_ptr<StoredFile> file_;
  std::optional<StoredColumn> selected_;  // What the file's batches hold.
};

// Fails with kNotImplemented and the location.
void RefuseIfEncrypted(const DataFile& file);

}  // namespace firn::iceberg

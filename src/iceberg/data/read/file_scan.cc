#include "iceberg/data/read/file_scan.h"

#include <arrow/record_batch.h>

#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

std::unique_ptr<StoredFile> OpenStoredFile(FileFormat format, std::shared_ptr<const RandomAccess> bytes) {
  switch (format) {
    case FileFormat::kParquet:
      return OpenParquetFile(std::move(bytes));
    case FileFormat::kOrc:
      return OpenOrcFile(std::move(bytes));
    case FileFormat::kAvro:
      return OpenAvroFile(std::move(bytes));
    case FileFormat::kPuffin:
      break;
  }
  Fail(Code::kCorrupt, "a Puffin file holds no rows");
}

}  // namespace

void RefuseIfEncrypted(const DataFile& file) {
  if (file.key_metadata && !file.key_metadata->empty()) {
    Fail(Code::kNotImplemented, "{} is encrypted (it has key_metadata), which Firn does not read", file.path);
  }
}

FileScan::FileScan(FileIo& io, const DataFile& file, FileScanOptions options)
    : location_(file.path), record_count_(file.record_count), options_(std::move(options)) {
  RefuseIfEncrypted(file);
  // Parquet's reader joins its small reads itself.
  bytes_ = std::make_shared<FileBytes>(io.Open(location_), /*in_blocks=*/file.format != FileFormat::kParquet);
  try {
    Open(file.format);
  } catch (const std::exception&) {
    RethrowWithLocation();
  }
}

void FileScan::Open(FileFormat format) {
  file_ = OpenStoredFile(format, bytes_);
  CheckRowCount();
  const StoredColumn all = IdentifyColumns(*file_->schema(), *options_.mapping, options_.identity);
  if (all.child_by_id.empty() && !all.children.empty() && options_.mapping->empty()) {
    Fail(Code::kInvalid, "its columns have no field ids, and the table has no property {}", kNameMappingProperty);
  }
  const auto might_match = [&](const Selection::RangeOfLeaf& range_of_leaf) {
    return options_.might_match(
        [&](const auto& path) { return ProjectRange(path, all, options_.identity, range_of_leaf); });
  };
  file_->Select(
      {.leaves = LeavesFor(options_.fields, all), .might_match = might_match, .group_starts = options_.group_starts});
}

std::optional<ScannedRows> FileScan::Next() {
  try {
    const auto [batch, first_position] = file_->Next();
    if (!batch) {
      CheckRowCount();
      return std::nullopt;
    }
    if (!selected_) selected_ = IdentifyColumns(*batch->schema(), *options_.mapping, options_.identity);
    return ScannedRows{.columns = Project(options_.fields, *selected_, options_.identity, *batch),
                       .first_position = first_position,
                       .count = batch->num_rows()};
  } catch (const std::exception&) {
    RethrowWithLocation();
  }
}

void FileScan::CheckRowCount() const {
  const std::optional<int64_t> rows = file_->row_count();
  // Old versions of Java's library recorded -1 for the Avro files that they imported.
  if (rows && record_count_ >= 0 && *rows != record_count_) {
    Fail(Code::kCorrupt, "it has {} rows, but its manifest says {}", *rows, record_count_);
  }
}

void FileScan::RethrowWithLocation() const {
  bytes_->RethrowFailure();
  try {
    throw;
  } catch (const Error& error) {
    throw error.Within(location_);
  } catch (const std::exception& error) {
    Fail(Code::kCorrupt, "{}: {}", location_, error.what());
  }
}

}  // namespace firn::iceberg

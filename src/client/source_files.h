#pragma once

#include <string>

#include "iceberg/data/copy/path_map.h"
#include "iceberg/model/file_io.h"

namespace firn::client {

// Opens an s3:// location through `s3`, and a plain path or file: URI on local disk.
std::shared_ptr<const RandomAccess> OpenAnywhere(iceberg::FileIo& s3, const std::string& location);

// The files of a table that lies elsewhere than it records, for reading only. No path outside the mappings is opened,
// so a table's metadata cannot name some other file on this machine to have it uploaded.
class SourceFiles final : public iceberg::FileIo {
 public:
  SourceFiles(iceberg::FileIo& s3, iceberg::PathMap whereabouts) : s3_(s3), whereabouts_(std::move(whereabouts)) {}

  std::shared_ptr<const RandomAccess> Open(const std::string& location) override;
  std::unique_ptr<iceberg::OutputFile> Create(const std::string& location) override;
  void Discard(const std::string& location) override;

 private:
  iceberg::FileIo& s3_;
  iceberg::PathMap whereabouts_;
};

}  // namespace firn::client

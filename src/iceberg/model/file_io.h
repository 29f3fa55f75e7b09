#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "platform/base/stream.h"

namespace firn::iceberg {

// A new file. It exists, durably, once Close returns; one that is dropped before leaves nothing.
class OutputFile {
 public:
  virtual ~OutputFile() = default;
  virtual void Write(std::string_view bytes) = 0;
  virtual void Close() = 0;
};

// A table's files, by the locations that its metadata gives. Thread-safe. Errors name the location.
class FileIo {
 public:
  virtual ~FileIo() = default;

  // Its size is the real one, whatever the metadata says. Fails with kNoSuchObject.
  virtual std::shared_ptr<const RandomAccess> Open(const std::string& location) = 0;
  virtual std::unique_ptr<OutputFile> Create(const std::string& location) = 0;
  // Only for files that no commit can have named.
  virtual void Discard(const std::string& location) = 0;

  void WriteWhole(const std::string& location, std::string_view bytes) {
    const std::unique_ptr<OutputFile> file = Create(location);
    file->Write(bytes);
    file->Close();
  }
};

}  // namespace firn::iceberg

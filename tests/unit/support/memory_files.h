#pragma once

#include <map>
#include <mutex>

#include "iceberg/model/file_io.h"
#include "platform/base/error.h"

namespace firn::testing {

class MemoryFiles final : public iceberg::FileIo {
 public:
  std::shared_ptr<const RandomAccess> Open(const std::string& location) override {
    const std::scoped_lock lock(mutex_);
    if (!contents.contains(location)) Fail(Code::kNoSuchObject, "{} does not exist", location);
    return std::make_shared<MemoryBytes>(contents.at(location));
  }

  std::unique_ptr<iceberg::OutputFile> Create(const std::string& location) override {
    return std::make_unique<Output>(*this, location);
  }

  void Discard(const std::string& location) override {
    const std::scoped_lock lock(mutex_);
    contents.erase(location);
  }

  std::map<std::string, std::string> contents;

 private:
  class Output final : public iceberg::OutputFile {
   public:
    Output(MemoryFiles& files, std::string location) : files_(files), location_(std::move(location)) {}
    void Write(std::string_view bytes) override { bytes_ += bytes; }

    void Close() override {
      const std::scoped_lock lock(files_.mutex_);
      files_.contents[location_] = std::move(bytes_);
    }

   private:
    MemoryFiles& files_;
    std::string location_;
    std::string bytes_;
  };

  std::mutex mutex_;
};

}  // namespace firn::testing

#pragma once

#include <memory>
#include <string>

#include "platform/base/file.h"

namespace firn::ingest {

// A file's content in order, unpacked if it is gzipped.
class Content : public Source {
 public:
  // How much of the stored file has been read, from 0 to 1.
  virtual double fraction_read() const = 0;
};

// A file to load, which can be read any number of times. Messages use its name, not its path.
class InputFile {
 public:
  // A pipe is first copied to a temporary file, and gzipped Parquet is unpacked into one. Fails with kInvalid for an
  // empty file, and for one that is plainly in no supported format.
  InputFile(std::string path, std::string name);
  InputFile(Source& content, std::string name);

  const std::string& name() const { return name_; }
  const std::string& path() const { return path_; }
  bool is_parquet() const { return is_parquet_; }

  std::unique_ptr<Content> Open() const;

 private:
  void Recognize();
  void ReplaceWithCopyOf(Source& source);

  std::string path_;
  std::string name_;
  std::shared_ptr<const File> copy_;
  bool gzipped_ = false;
  bool is_parquet_ = false;
};

}  // namespace firn::ingest

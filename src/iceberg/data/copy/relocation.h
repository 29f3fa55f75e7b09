#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "iceberg/model/data_file.h"
#include "iceberg/model/file_io.h"

namespace firn::iceberg {

// Moves a table's paths from one s3:// folder to another. Unlike PathMap it keeps each scheme as it is spelt, so equal
// paths stay equal and sorted ones stay sorted. A file's copy can therefore be described without opening it.
class Relocation {
 public:
  // Neither has a final slash.
  Relocation(std::string from, std::string to) : from_(std::move(from)), to_(std::move(to)) {}

  std::optional<std::string> Find(std::string_view path) const;
  // Fails with kInvalid for a path outside the folder.
  std::string Apply(std::string_view path) const;

  // Whether the file names data files, so that its copy has other bytes.
  static bool Rewrites(const DataFile& file) { return file.content == Content::kPositionDeletes; }
  std::string PathOfCopy(const DataFile& file) const;
  // The copy of such a file, which for a vector is its whole Puffin file.
  std::string Rewrite(FileIo& source, const DataFile& file) const;
  // Makes the description that of the copy, in all but its size.
  void Redirect(DataFile& file) const;

 private:
  std::string Mention(std::string_view path) const;

  std::string from_;
  std::string to_;
};

// Catches the one file that a writer creates.
class CaughtFile final : public FileIo {
 public:
  std::shared_ptr<const RandomAccess> Open(const std::string& location) override;
  std::unique_ptr<OutputFile> Create(const std::string& location) override;
  void Discard(const std::string& /*location*/) override { bytes_.clear(); }

  std::string Take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

}  // namespace firn::iceberg

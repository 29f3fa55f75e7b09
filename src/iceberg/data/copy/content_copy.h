#pragma once

#include <map>
#include <mutex>
#include <string>

#include "iceberg/data/copy/path_map.h"
#include "iceberg/data/inventory.h"

namespace firn::iceberg {

// From where to where files are copied. `paths` gives the place in the target of each path that the source records.
struct CopyRoute {
  FileIo& source;
  FileIo& target;
  const PathMap& paths;

  // Copies the bytes as they are, and returns how many there were.
  int64_t CopyBytes(const std::string& path) const;
};

// Copies data files, delete files and vectors, and remembers what each became. Those that name data files are written
// anew.
class ContentCopier {
 public:
  explicit ContentCopier(const CopyRoute& route) : route_(route) {}

  // Thread-safe. Returns the size of the copy. The file must outlive this.
  int64_t Copy(const NeededFile& file);

  // Makes the description that of the copy. That of a file which was not copied only gets its paths changed.
  void Redirect(DataFile& file) const;

 private:
  int64_t CopyVectors(const NeededFile& puffin);
  int64_t CopyPositionDeletes(const DataFile& file);

  CopyRoute route_;
  std::mutex mutex_;
  std::map<std::string, const NeededFile*> verbatim_;  // By path in the source.
  std::map<std::string, DataFile> rewritten_;          // By identity in the source.
};

}  // namespace firn::iceberg

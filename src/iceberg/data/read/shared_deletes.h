#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "iceberg/data/read/equality_deletes.h"
#include "iceberg/data/read/position_deletes.h"

namespace firn::iceberg {

// The equality deletes of one task that compare the same columns.
struct KeyFilter {
  std::vector<Field> fields;
  std::vector<std::shared_ptr<const KeySet>> deleted;
};

struct TaskDeletes {
  PositionSet positions;
  std::vector<KeyFilter> keys;
};

// The delete files of a scan. Each is read when its first task starts, and let go when its last one does.
class SharedDeletes {
 public:
  // `io` and `table` must outlive this.
  SharedDeletes(FileIo& io, const TableMetadata& table, std::shared_ptr<const NameMapping> mapping,
                const std::vector<FileTask>& tasks);

  // Once for each of those tasks.
  TaskDeletes Take(const FileTask& task);

 private:
  struct Shared {
    int64_t tasks_left = 0;
    bool loaded = false;
    PositionsByFile positions;  // Only for the scan's data files.
    std::shared_ptr<const KeySet> keys;
  };

  void Release(const DataFile& file);

  FileIo& io_;
  const TableMetadata& table_;
  std::shared_ptr<const NameMapping> mapping_;
  std::map<std::string, Shared> files_;  // By DataFile::Identity.
};

}  // namespace firn::iceberg

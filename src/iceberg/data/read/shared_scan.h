#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "iceberg/data/read/shared_deletes.h"
#include "iceberg/data/read/stored_columns.h"
#include "iceberg/data/read/stored_file.h"

namespace firn::iceberg {

IdentityValues IdentityValuesOf(const TableMetadata& table, const DataFile& file);

// The tasks of one scan, which any threads may read in any order. They share their delete files. See ReadTasks.
class SharedScan {
 public:
  // To read a file in several parts, give its task once for each.
  SharedScan(FileIo& io, TableMetadata table, const Schema& projection, std::vector<FileTask> tasks,
             Expression filter = {});

  size_t task_count() const { return tasks_.size(); }
  // Once for each task. This must outlive the result. See Selection for the range.
  std::unique_ptr<BatchSource> Read(size_t index, RowRange group_starts = {});

 private:
  FileIo& io_;
  TableMetadata table_;
  std::vector<Field> fields_;
  std::shared_ptr<arrow::Schema> schema_;
  Expression filter_;
  std::map<FieldId, std::vector<const Field*>> filter_paths_;
  std::shared_ptr<const NameMapping> mapping_;
  std::vector<FileTask> tasks_;
  std::mutex deletes_mutex_;
  SharedDeletes deletes_;
};

}  // namespace firn::iceberg

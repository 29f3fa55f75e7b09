#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "ingest/writer/change_buffer.h"
#include "ingest/writer/key_index.h"

namespace firn::ingest {

// Fills rows' unchanged cells from the files that hold their earlier versions.
class EarlierRows {
 public:
  explicit EarlierRows(std::vector<ChangeBuffer::Incomplete> rows);

  // For those that no earlier call has found.
  void FindIn(const KeyIndex& index);
  bool FoundAll() const { return found_ == rows_.size(); }
  // It reads only the columns that some row lacks, and holds one completed row at a time.
  void Complete(iceberg::FileIo& io, const iceberg::TableMetadata& table,
                const std::function<void(std::string_view)>& visit) const;

 private:
  struct Wanted {
    iceberg::ManifestEntry data;
    std::multimap<int64_t, size_t> rows;  // By position in the file.
  };

  std::vector<bool> ColumnsToRead(const iceberg::Schema& schema) const;

  std::vector<ChangeBuffer::Incomplete> rows_;
  std::vector<Keyed> keys_;  // Each with its row's index.
  std::vector<bool> is_found_;
  size_t found_ = 0;
  std::map<std::string, Wanted> files_;
};

}  // namespace firn::ingest

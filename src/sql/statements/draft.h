#pragma once

#include "iceberg/data/table_writer.h"
#include "iceberg/ops/edit.h"
#include "iceberg/ops/table_handle.h"
#include "sql/statements/context.h"

namespace firn::sql::statements {

// For each column to be written, the column of a result that holds its value. One without takes its default.
using Sources = std::vector<std::optional<int>>;

// A statement's change to a table, until it is committed. Its files are discarded unless they may have landed.
class Draft {
 public:
  // The metadata is the version that the statement read. Both must outlive this.
  Draft(Context& context, iceberg::TableHandle& table, const iceberg::TableMetadata& metadata, bool with_row_lineage);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  // The table's columns, and then those of row lineage.
  const iceberg::Schema& schema() const { return schema_; }
  iceberg::Edit& edit() { return edit_; }

  void Write(const iceberg::Batch& result, const Sources& sources);
  // Returns how many rows there were.
  int64_t WriteAll(iceberg::BatchSource& result, const Sources& sources);

  // Returns false, and commits nothing, if nothing changed.
  bool Commit();

 private:
  Context& context_;
  iceberg::TableHandle& table_;
  const iceberg::TableMetadata& metadata_;
  const iceberg::WriteOptions options_;
  const iceberg::Schema schema_;
  std::optional<iceberg::TableWriter> writer_;
  iceberg::Edit edit_;
  bool keeps_files_ = false;
};

// 0, 1, 2 and so on.
Sources InOrder(size_t count);

}  // namespace firn::sql::statements

#pragma once

#include <map>

#include "iceberg/model/position_set.h"
#include "iceberg/ops/scan.h"
#include "sql/statements/change_query.h"

namespace firn::sql::statements {

// Turns the result of a ChangeQuery into the files of a draft. New rows stream out, and old ones are kept as bitmaps.
class RowChanges {
 public:
  // All must outlive this.
  RowChanges(const Context& context, Draft& draft, iceberg::FileIo& io, const iceberg::TableMetadata& table)
      : context_(context), draft_(draft), io_(io), table_(table) {}

  // Removes the files whose rows all pass the filter, without reading them, and takes them out of `tasks`.
  void RemoveWhole(std::vector<iceberg::FileTask>& tasks, const iceberg::Expression& filter);

  void Take(const iceberg::Batch& result, const std::vector<ChangeQuery::Action>& actions);

  // The tasks are those that the query read. Dropping a file that has lost all its rows makes a running compaction give
  // up its group, whereas it would carry deletes along, so statements that keep changing the same rows should not.
  void Finish(const std::vector<iceberg::FileTask>& tasks, bool copy_on_write, bool drops_emptied);

  int64_t count() const { return count_; }

 private:
  int64_t CountLiveRows(const iceberg::FileTask& task) const;
  bool AreAllRows(const iceberg::FileTask& task, const iceberg::PositionSet& positions) const;
  void CopySurvivors(const iceberg::FileTask& task, const iceberg::PositionSet& removed);

  const Context& context_;
  Draft& draft_;
  iceberg::FileIo& io_;
  const iceberg::TableMetadata& table_;
  std::map<size_t, iceberg::PositionSet> removed_;  // By the index of the task.
  int64_t count_ = 0;
};

}  // namespace firn::sql::statements

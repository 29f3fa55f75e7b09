#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "iceberg/ops/scan.h"
#include "sql/engine/scan/memo.h"

namespace firn::sql {

// The positions that deletes of any kind remove from data files. Thread-safe.
class Deletes {
 public:
  using Positions = std::shared_ptr<const std::string>;  // A PositionSet in its portable form.

  // One for each task. `table_id` tells tables apart, and `check` is called now and then, to fail the work.
  std::vector<Positions> Of(const std::string& table_id, iceberg::FileIo& io, const iceberg::TableMetadata& table,
                            const std::vector<const iceberg::FileTask*>& tasks, const std::function<void()>& check);

 private:
  Memo<std::string> known_{128 << 20};
};

}  // namespace firn::sql

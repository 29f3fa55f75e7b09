#pragma once

#include "catalog/context.h"
#include "sql/executions/execution.h"
#include "sql/executions/result_file.h"

namespace firn::sql {

// Where the results of executions are: in a folder, and among several nodes in the store once they are complete.
// Thread-safe.
class Results {
 public:
  Results(const catalog::Context& context, const std::string& folder);

  const File& folder() const { return folder_; }

  // Lets other nodes read it.
  void Share(const Execution& execution) const;
  ResultReader Open(const Execution& execution, ResultReader::Place start = {}) const;
  void Remove(const std::string& id) const;

 private:
  const File folder_;
  objects::ObjectStore* store_;  // Null if this node is alone.
};

}  // namespace firn::sql

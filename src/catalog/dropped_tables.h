#pragma once

#include <vector>

#include "catalog/finder.h"
#include "catalog/followers.h"
#include "catalog/metadata/write_behind.h"

namespace firn::catalog {

// Tables that have been dropped but still have their files.
class DroppedTables {
 public:
  DroppedTables(const Context& context, const Finder& finder, const Followers& followers, WriteBehind& write_behind)
      : context_(context), finder_(finder), followers_(followers), write_behind_(write_behind) {}

  // Those that last had this name, the latest first. The bucket and namespace need not exist any more. An empty
  // name stands for all of the bucket.
  std::vector<TableRecord> Find(const access::Caller& caller, const TableName& name) const;

  // Brings the table back, with its ARN, tags and settings, under a name in the bucket that its ARN names.
  TableRecord Restore(const access::Caller& caller, const TableId& id, const TableName& name) const;

 private:
  Context context_;
  const Finder& finder_;
  const Followers& followers_;
  WriteBehind& write_behind_;
};

}  // namespace firn::catalog

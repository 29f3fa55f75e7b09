#pragma once

#include <map>
#include <set>
#include <vector>

#include "support/table_rig.h"

namespace firn::testing {

using Ids = std::multiset<int64_t>;

// Files that are not committed, for a table whose only column is the id.
std::vector<iceberg::DataFile> WriteIds(iceberg::TableHandle& table, const Ids& ids);

// Writes real rows to a TableRig, as clients would, and keeps a model of them.
class RowRig {
 public:
  // Each id's _row_id and _last_updated_sequence_number.
  using Lineage = std::map<int64_t, std::pair<iceberg::Value, iceberg::Value>>;
  enum class By { kPosition, kKey };

  explicit RowRig(TableRig& rig) : rig_(rig) {}

  std::vector<iceberg::DataFile> Write(const Ids& ids) { return WriteIds(rig_, ids); }

  void Append(const Ids& ids);
  // By position is with a vector in version 3.
  void Delete(By by, const Ids& ids) { Upsert(by, ids, {}); }
  void Upsert(By by, const Ids& removed, const Ids& added);
  iceberg::Edit PlanDelete(By by, const Ids& ids);
  // Copy-on-write.
  void Overwrite(const Ids& removed);

  Ids Read();
  Lineage ReadLineage();
  std::vector<iceberg::FileTask> Tasks() { return PlanScan(rig_.io, rig_.table).tasks; }
  // The data and delete files in storage that no snapshot has named.
  Names Strays();

  Ids model;

 private:
  std::vector<std::vector<iceberg::Value>> Columns(const std::vector<iceberg::FileTask>& tasks,
                                                   const std::vector<iceberg::FieldId>& reserved = {});

  TableRig& rig_;
};

// From `first` and below `end`.
inline Ids IdRange(int64_t first, int64_t end) {
  Ids ids;
  for (int64_t id = first; id < end; ++id) ids.insert(id);
  return ids;
}

}  // namespace firn::testing

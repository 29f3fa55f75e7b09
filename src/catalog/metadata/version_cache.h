#pragma once

#include <list>
#include <mutex>
#include <unordered_map>

#include "catalog/metadata/files.h"
#include "catalog/state/table_rows.h"

namespace firn::catalog {

// The current and base versions of the tables used most recently. Thread-safe.
// It is never the authority: a version is used only where the database names its location.
class VersionCache {
 public:
  struct Entry {
    int64_t revision = 0;  // Of the row when `current` was current.
    TableVersionPtr current;
    TableVersionPtr base;
  };

  explicit VersionCache(size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  // Empty if the table is not cached.
  Entry Find(const TableId& table);
  // Ignored if a later revision is cached.
  void PutCurrent(const TableRecord& record, TableVersionPtr current);
  void PutBase(const TableId& table, TableVersionPtr base);

  size_t bytes() const;

 private:
  struct Slot {
    TableId table;
    Entry entry;
    size_t bytes = 0;
  };

  Slot& Touch(const TableId& table);
  void Reweigh(Slot& slot);

  const size_t budget_bytes_;
  mutable std::mutex mutex_;
  std::list<Slot> slots_;  // Most recently used first.
  std::unordered_map<TableId, std::list<Slot>::iterator> index_;
  size_t bytes_ = 0;
};

}  // namespace firn::catalog

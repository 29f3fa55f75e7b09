#pragma once

#include <map>

#include "ingest/postgres/target_table.h"

namespace firn::ingest::postgres {

// The targets of all of a source's tables.
class Targets {
 public:
  Targets(Feed& feed, Layout layout);

  const Layout& layout() const { return layout_; }
  // Null for a table that is not among them.
  TargetTable* Find(uint32_t oid);

  // Says which columns a table's tuples have from here on. Fails with Reload if one has another type than the layout's.
  void Expect(uint32_t oid, std::vector<Column> columns);
  bool Knows(uint32_t oid, const std::vector<Column>& columns) const;
  // Takes on the source's present layout, or fails with Reload.
  void Reconcile(Layout present);

  // With the layout, if that has changed.
  void Commit(Lsn position);

 private:
  void ExpectAgain(uint32_t oid);

  Feed& feed_;
  Layout layout_;
  std::map<uint32_t, TargetTable> tables_;
  std::map<uint32_t, std::vector<Column>> expected_;
  std::string printed_;
};

}  // namespace firn::ingest::postgres

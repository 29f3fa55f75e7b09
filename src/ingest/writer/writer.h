#pragma once

#include <map>
#include <memory>
#include <string>

#include "ingest/writer/table_sink.h"

namespace firn::ingest {

// What every source writes through: changes to several tables, committed together with the source's position. Its
// memory does not grow with their number. After a failure it can only be destroyed.
class Writer {
 public:
  static constexpr size_t kBufferBytes = 48 << 20;

  Writer(catalog::Catalog& catalog, std::string scratch) : catalog_(catalog), scratch_(std::move(scratch)) {}

  // The same one each time, for a table that the caller has been found to have the right to.
  TableSink& Open(const catalog::TableRecord& table);
  // Only while the table has no changes.
  void Close(const catalog::TableId& table) { sinks_.erase(table); }

  // To be called after each change, with about its size.
  void Relieve(size_t added_bytes);
  bool HasChanges() const;
  // Changes all the tables, and runs `also`, in one transaction. It checks the caller's rights again.
  void Commit(const access::Caller& caller, const db::Database::Work& also);

 private:
  catalog::Catalog& catalog_;
  const std::string scratch_;
  std::map<catalog::TableId, std::unique_ptr<TableSink>> sinks_;  // In the order of their locks.
  size_t unweighed_bytes_ = 0;
};

}  // namespace firn::ingest

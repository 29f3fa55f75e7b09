#pragma once

#include <span>
#include <string>
#include <vector>

#include "ingest/integrations/feed.h"
#include "ingest/postgres/layout.h"

namespace firn::ingest::postgres {

// One column of a row as PostgreSQL sends it.
struct Datum {
  enum class Kind { kNull, kText, kUnchanged };
  Kind kind = Kind::kNull;
  std::string_view text;
};
using Tuple = std::vector<Datum>;

// Applies one source table's rows and changes to its target.
class TargetTable {
 public:
  // Fails with kInvalid if the settings do not suit the table.
  static std::vector<Partitioning> PartitioningOf(const Table& table, const TableSettings& settings);

  // Without a position, the target gets just the table's columns, and loses its rows.
  TargetTable(Feed& feed, const Table& table);

  // The table may have gained columns.
  void Extend(const Table& table);
  // The columns of the tuples that follow. Those that the table lacks are passed over.
  void Expect(const std::vector<std::string>& names);

  void Append(const Tuple& tuple);
  void Insert(const Tuple& tuple);
  // The old tuple is empty if the key has not changed.
  void Update(const Tuple& old, Tuple& tuple);
  void Delete(const Tuple& old);
  void Truncate() { sink_.Truncate(); }

 private:
  static constexpr size_t kAbsent = SIZE_MAX;

  int64_t Encode(const Tuple& tuple, std::string& row) const;

  Feed& feed_;
  Table table_;
  TableSink& sink_;
  const bool has_key_;
  std::vector<size_t> columns_;  // For each of the table's, its position in the target.
  std::vector<size_t> places_;   // For each of the target's, its position in a tuple.
  std::vector<bool> is_key_;     // Likewise.
  size_t rescue_ = 0;
  size_t tuple_size_ = 0;
  std::string row_;
  std::string old_row_;
};

}  // namespace firn::ingest::postgres

#pragma once

#include <string>
#include <vector>

#include "catalog/state/table_rows.h"

// Commits whose metadata files may not be in the store yet.
namespace firn::catalog::journal {

struct Entry {
  int64_t revision = 0;
  std::string metadata_location;
  Instant committed_at;
  std::string updates;  // JSON, in the REST specification's form.
};

// A table's row and journal, as of one moment.
struct History {
  TableRecord record;
  std::vector<Entry> entries;  // Oldest first.
};

std::optional<History> Read(db::Transaction& txn, const TableId& table);

// The base file and each entry's.
std::vector<std::string> Locations(db::Transaction& txn, const TableId& table);

// For the commit that the record has just taken.
void Append(db::Transaction& txn, const TableRecord& record, const std::string& updates);

// Makes that entry's file the table's base, and forgets the entries up to it.
void AdvanceBase(db::Transaction& txn, const TableId& table, const Entry& entry);

void Discard(db::Transaction& txn, const TableId& table);

// Notes that the store holds all files and the pointer for this revision of the table.
void MarkStored(db::Transaction& txn, const TableRecord& record);
std::vector<TableId> TablesAheadOfStore(db::Transaction& txn);

}  // namespace firn::catalog::journal

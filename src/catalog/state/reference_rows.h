#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/references/roots.h"
#include "catalog/state/table_rows.h"

// What the index of references says, and what commits tell it. Only the Indexer changes holders. Keys are normalised.
namespace firn::catalog::reference_rows {

// Zero if the table was never indexed, or the last update did not end.
int64_t IndexedRevision(db::Transaction& txn, const TableId& table);
bool IsHeld(db::Transaction& txn, const TableId& table, const std::string& key);
// For roots that the commit of the record's revision takes out of the table.
void NoteRemovedRoots(db::Transaction& txn, const TableRecord& table, const std::vector<Root>& roots);

struct Release {
  int64_t revision = 0;
  Instant at;
};

std::optional<Release> FindRelease(db::Transaction& txn, const TableId& table, const std::string& key);
// Does nothing to a file that is held.
void NoteRelease(db::Transaction& txn, const TableId& table, const std::string& key, const Release& release);

void NoteMetadataFile(db::Transaction& txn, const TableId& table, const std::string& location, int64_t revision);
// Those before the newest `spared`, oldest first.
std::vector<std::string> OldMetadataFiles(db::Transaction& txn, const TableId& table, int64_t spared);

// The object is gone or has other content, so it no longer counts as once committed.
void Forget(db::Transaction& txn, const TableId& table, const std::string& key, const std::string& location);

// Pages, in order.
std::vector<std::string> ReleasedKeys(db::Transaction& txn, const TableId& table, const std::string& after, int limit);
std::vector<std::string> HeldKeys(db::Transaction& txn, const TableId& table, const std::string& after, int limit);

// Deletes some of the table's largest part of the index. Returns false once none is left.
bool DeleteSome(db::Transaction& txn, const TableId& table);

}  // namespace firn::catalog::reference_rows

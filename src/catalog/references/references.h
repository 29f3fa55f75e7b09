#pragma once

#include <unordered_set>

#include "catalog/finder.h"
#include "catalog/metadata/versions.h"
#include "catalog/references/indexer.h"

namespace firn::catalog {

// What a table needed at one moment.
struct Needs {
  TableRecord table;
  TableVersionPtr version;  // Null for a view, and for a table without metadata.
  // Normalised keys: the current metadata file and its log, and the files that the journal builds on or has to write.
  std::unordered_set<std::string> logged;
  std::unordered_set<std::string> journalled;
  KeyedMutex::Guard lock;  // The table's. While it is held, no commit lands and the moment lasts.

  // Whether the metadata log or a retained snapshot has the object.
  bool Includes(db::Transaction& txn, const std::string& key) const;
  // Fails with kConflict if the moment has passed.
  void CheckStillHold(db::Transaction& txn) const;
};

// Reads `gc.enabled`, which a table turns off when others use its files.
bool AllowsCollection(const TableVersionPtr& version);

// Knows which files the tables need. Its index follows the commits, and only when asked to. Thread-safe.
// Each call fails with kNoSuchTable once a purge has begun, and names any list or manifest that it cannot read.
class References {
 public:
  References(const Context& context, Finder& finder, Versions& versions)
      : context_(context), finder_(finder), versions_(versions) {}

  // Afterwards the index has every commit that landed before the call. Returns the table as it was then.
  TableRecord CatchUp(const TableId& table, const IndexProgress& progress = {});

  // Makes commits wait, for as short a time as it can. The caller must hold no key of the warehouse frozen.
  Needs Settle(const TableId& table, const IndexProgress& progress = {});

 private:
  TableRecord Present(const TableId& table) const;

  Context context_;
  Finder& finder_;
  Versions& versions_;
};

}  // namespace firn::catalog

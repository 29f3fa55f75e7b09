#pragma once

#include <list>
#include <mutex>
#include <vector>

#include "catalog/metadata/versions.h"

namespace firn::catalog {

// A version of a table whose files stay while any copy of this lives, even if its snapshots expire or it is purged.
// Read them through TableFiles, since a client may hide them.
struct Pin {
  TableRecord table;
  TableVersionPtr version;
  std::shared_ptr<void> hold;
};

// The pins of all nodes. Those of this one must be gone before it is. Thread-safe.
class Pins {
 public:
  Pins(const Context& context, Versions& versions) : context_(context), versions_(versions) {}

  // Pins the table's present version, which may be later than the record's. Fails with kNoSuchTable unless it is live.
  Pin Hold(const TableRecord& table);
  // Moves the pins on to versions that were all present at one moment, so that none shows half of a commit to several
  // tables. It gives up on tables that change faster than it can look. Returns whether any moved.
  bool Align(const std::vector<Pin*>& pins);

  bool AnyOn(db::Transaction& txn, const TableRecord& table) const { return Protect(txn, table, INT64_MAX); }
  // Whether a pin may need a file that the table had let go of by that revision.
  bool Protect(db::Transaction& txn, const TableRecord& table, int64_t released_by) const;

  // Removes the rows of pins that have gone: this node's, if it could not at the time, and those of nodes that have.
  void RemoveStale(db::Transaction& txn) const;

 private:
  struct Held {
    std::string warehouse;
    TableId table;
    int64_t revision;
    std::string id;  // Of its row, which it has only among several nodes.
  };

  void Release(std::list<Held>::iterator place);

  Context context_;
  Versions& versions_;
  mutable std::mutex mutex_;
  std::list<Held> held_;
};

}  // namespace firn::catalog

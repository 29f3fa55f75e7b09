#pragma once

#include <functional>
#include <vector>

#include "catalog/state/table_rows.h"

namespace firn::catalog {

struct Landing;

enum class Event {
  kCommitted,     // It was created or restored, or has a new version.
  kFilesChanged,  // A client wrote or deleted in its warehouse. Not told for every file.
  kStaged,
  kDropped,
};

// The work that follows changes to tables and views. It is told inside the transaction that makes the change.
class Followers {
 public:
  using Follower = std::function<void(db::Transaction&, const TableRecord&, Event)>;

  // Is told once a commit is on disk, on the committer's thread. It must be quick, and must not throw.
  using Listener = std::function<void(const TableRecord&)>;

  // Is told of a commit that takes snapshots out of a table, before the followers. The landing has both versions.
  using Keeper = std::function<void(db::Transaction&, const Landing&)>;

  // Each only before the catalog is in use.
  void Add(Follower follower) { followers_.push_back(std::move(follower)); }
  void AddKeeper(Keeper keeper) { keepers_.push_back(std::move(keeper)); }
  void AddListener(Listener listener) { listeners_.push_back(std::move(listener)); }

  void Tell(db::Transaction& txn, const TableRecord& table, Event event) const {
    for (const Follower& follower : followers_) follower(txn, table, event);
  }
  void TellRemoval(db::Transaction& txn, const Landing& landing) const {
    for (const Keeper& keeper : keepers_) keeper(txn, landing);
  }

  void TellLanded(const TableRecord& table) const {
    for (const Listener& listener : listeners_) listener(table);
  }

 private:
  std::vector<Follower> followers_;
  std::vector<Keeper> keepers_;
  std::vector<Listener> listeners_;
};

}  // namespace firn::catalog

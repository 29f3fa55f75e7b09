#pragma once

#include <functional>
#include <vector>

#include "catalog/state/table_rows.h"

namespace firn::catalog {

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

  // Only before the catalog is in use.
  void Add(Follower follower) { followers_.push_back(std::move(follower)); }

  void Tell(db::Transaction& txn, const TableRecord& table, Event event) const {
    for (const Follower& follower : followers_) follower(txn, table, event);
  }

 private:
  std::vector<Follower> followers_;
};

}  // namespace firn::catalog

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/db/database.h"
#include "platform/objects/object.h"

// A client's DELETE in a warehouse only hides the object, so that a mistake can be undone. So does the collector
// when it makes a file noncurrent.
namespace firn::catalog::hidden_objects {

struct Hiding {
  Instant at;
  bool after_drop = false;
  bool erasing = false;  // The collector has condemned it, and nothing revives it.
};

std::optional<Hiding> Find(db::Transaction& txn, const objects::ObjectPath& path);
void Hide(db::Transaction& txn, const objects::ObjectPath& path, Instant at, bool after_drop);
bool IsHidden(db::Transaction& txn, const objects::ObjectPath& path);
// Whether it was hidden while its table was live.
bool WasHiddenBeforeDrop(db::Transaction& txn, const objects::ObjectPath& path);
bool AnyUnder(db::Transaction& txn, const objects::ObjectPath& prefix);
void Reveal(db::Transaction& txn, const objects::ObjectPath& path);
// For an object that a commit names.
void Revive(db::Transaction& txn, const objects::ObjectPath& path);

void Condemn(db::Transaction& txn, const objects::ObjectPath& path, Instant at);
std::vector<std::string> CondemnedUnder(db::Transaction& txn, const objects::ObjectPath& prefix);
// Returns false if the object is not condemned, because a client has written it again.
bool ForgetErased(db::Transaction& txn, const objects::ObjectPath& path);
// Returns false once none is left.
bool ForgetSomeUnder(db::Transaction& txn, const objects::ObjectPath& prefix);

// Spark purges by deleting the files itself, after the drop. Bringing the table back has to undo that too.
void RevealThoseHiddenAfterDrop(db::Transaction& txn, const std::string& bucket);

}  // namespace firn::catalog::hidden_objects

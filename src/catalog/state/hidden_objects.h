#pragma once

#include <string>

#include "platform/db/database.h"
#include "platform/objects/object.h"

// A client's DELETE in a warehouse only hides the object, so that a mistake can be undone.
namespace firn::catalog::hidden_objects {

void Hide(db::Transaction& txn, const objects::ObjectPath& path, Instant at, bool after_drop);
bool IsHidden(db::Transaction& txn, const objects::ObjectPath& path);
// Whether it was hidden while its table was live.
bool WasHiddenBeforeDrop(db::Transaction& txn, const objects::ObjectPath& path);
bool AnyUnder(db::Transaction& txn, const objects::ObjectPath& prefix);
void Reveal(db::Transaction& txn, const objects::ObjectPath& path);

// Spark purges by deleting the files itself, after the drop. Bringing the table back has to undo that too.
void RevealThoseHiddenAfterDrop(db::Transaction& txn, const std::string& bucket);

}  // namespace firn::catalog::hidden_objects

#pragma once

#include "catalog/context.h"

// While a backup copies the files that its database names, none is erased. A hold runs out unless it is renewed.
namespace firn::catalog::backup_holds {

void Put(db::Transaction& txn, const std::string& id, Instant until);
void Remove(db::Transaction& txn, const std::string& id);
void RemoveAll(db::Transaction& txn);

// For files that are condemned already: a backup that begins later cannot need them. Fails with kBusy.
void CheckNone(const Context& context);

}  // namespace firn::catalog::backup_holds

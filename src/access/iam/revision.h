#pragma once

#include <cstdint>

#include "platform/db/database.h"

namespace firn::access::iam {

// Whatever is derived from principals, keys, policies and grants holds while this number stays the same.
inline int64_t ReadRevision(db::Transaction& txn) {
  return txn.Query("SELECT revision FROM access_state").at(0).Integer();
}

// Part of every transaction that changes one of them.
inline void RaiseRevision(db::Transaction& txn) { txn.Execute("UPDATE access_state SET revision = revision + 1"); }

}  // namespace firn::access::iam

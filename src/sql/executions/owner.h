#pragma once

#include <string>

#include "access/caller.h"

namespace firn::sql {

// Whose executions a caller's are. Empty for an account's root.
//
// It holds an id, so a namesake inherits nothing. A role's sessions share theirs only if they have the same name and
// came from the same key or web identity, and a session policy sets any session apart.
std::string OwnerOf(const access::Caller& caller);

// The caller, with the condition keys of a request that Athena makes on their behalf.
access::Caller ViaAthena(access::Caller caller);

}  // namespace firn::sql

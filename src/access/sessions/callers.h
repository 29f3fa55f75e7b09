#pragma once

#include <optional>
#include <string>

#include "access/iam/principal_rows.h"
#include "access/identity.h"

// The one way from a principal to the caller that stands for it.
namespace firn::access {

Caller RootCaller(const std::string& account, Identity identity = {});

// Of a user or a role. `identity` brings any session, and gets its kind, id and ARN here.
Caller EntityCaller(const iam::Entity& entity, Identity identity = {});

}  // namespace firn::access

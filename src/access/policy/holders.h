#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "access/policy/document.h"

// What can hold a resource policy: a table bucket, a table, an ordinary bucket, or Glue's catalog of one region.
namespace firn::access::policy {

// The ARNs of those whose policies bear on a resource, the outermost first.
std::vector<std::string> HoldersOf(std::string_view arn);

// Whether the action gets, puts or deletes a holder's policy.
bool ManagesResourcePolicy(std::string_view action);

// Fails with kMalformedPolicy if the policy is public, or has a statement that could never apply to the holder.
void CheckFitsHolder(const Document& document, std::string_view holder);

}  // namespace firn::access::policy

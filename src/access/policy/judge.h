#pragma once

#include <optional>
#include <span>

#include "access/policy/evaluate.h"

namespace firn::access::policy {

// All the policies that bear on one request.
struct Policies {
  bool of_root = false;  // An account's root needs no identity policy.
  bool across_accounts = false;
  std::span<const Document> identity;
  std::optional<std::span<const Document>> session;  // Set if the keys were narrowed, even to nothing.
  std::span<const Document> resource;
};

// IAM's evaluation logic.
Verdict Judge(const Policies& policies, const Request& request);

}  // namespace firn::access::policy

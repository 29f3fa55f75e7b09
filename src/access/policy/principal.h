#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "access/policy/evaluate.h"

namespace firn::access::policy {

// One entry of a Principal or NotPrincipal element.
struct Principal {
  enum class Type { kEveryone, kAccount, kUserOrRole, kSession, kService, kFederated };

  Type type = Type::kEveryone;
  std::string name;  // An account's id, a service's name, or else an ARN.
  std::optional<std::string> pinned_id;

  // `type` is "AWS", "Service" or "Federated". Fails with kInvalid.
  static Principal Parse(std::string_view type, std::string_view name, const StringMap& pins);

  // Nothing if it does not name the requester at all.
  std::optional<Naming> Names(const Requester& requester) const;
};

}  // namespace firn::access::policy

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/iam/principal_rows.h"

// Managed policies with the names of AWS's own, for the services that Firn has. They are in no database.
namespace firn::access::iam {

// What their ARNs have for an account.
inline constexpr std::string_view kAwsAccount = "aws";

std::vector<Entity> AwsPolicies();
std::optional<Entity> FindAwsPolicy(std::string_view name);
std::string AwsPolicyDocument(const Entity& policy);

}  // namespace firn::access::iam

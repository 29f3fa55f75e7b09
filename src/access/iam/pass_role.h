#pragma once

#include <string_view>

#include "access/authorizer.h"
#include "platform/db/database.h"

namespace firn::access::iam {

// Checks that the caller may hand one of its account's roles to a service, such as
// "replication.s3tables.amazonaws.com", for use with a resource. Fails as Authorizer::Check does, with kInvalid for
// what is no role's ARN, and with kNoSuchEntity. Whether the role trusts the service is asked when it is assumed.
void CheckPassRole(db::Database& database, const Authorizer& authorizer, const Caller& caller,
                   std::string_view role_arn, std::string_view service, std::string_view resource_arn);

}  // namespace firn::access::iam

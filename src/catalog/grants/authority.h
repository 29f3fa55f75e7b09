#pragma once

#include <string>
#include <string_view>

#include "access/iam/principal_rows.h"
#include "catalog/context.h"
#include "catalog/grants/holdings.h"

// Who may manage grants and filters.
namespace firn::catalog::grants {

inline constexpr std::string_view kIamAllowedPrincipals = "IAM_ALLOWED_PRINCIPALS";

// Checks an action of Lake Formation, in the account and region of the bucket, and gives the caller's office there.
Office Enter(const Context& context, const access::Caller& caller, std::string_view action, const BucketName& lake);

// For a caller whom IAM allows the action, but who lacks the office or the grant option.
[[noreturn]] void RefuseWithoutAuthority(const access::Caller& caller, std::string_view action, const TableName& name);

// Fails with kInvalid unless the ARN is that of a user or role of the account.
access::iam::Entity FindPrincipal(db::Transaction& txn, const std::string& account, const std::string& arn);

}  // namespace firn::catalog::grants

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "access/caller.h"
#include "catalog/grants/grant_rows.h"

// What a caller has been granted, whatever IAM says.
namespace firn::catalog::grants {

// The id of the caller's user or role. A root has none, and needs none.
std::optional<std::string> GranteeOf(const access::Caller& caller);

enum class Office { kNone, kReadOnly, kAdministrator };

// In the account and region of the bucket. An account's root is always an administrator.
Office OfficeOf(db::Transaction& txn, const access::Caller& caller, const BucketName& lake);

struct TableHolding {
  Permissions permissions;   // On the whole table. An office gives DESCRIBE.
  Permissions grantable;     // Likewise.
  std::vector<Cells> parts;  // SELECT on these.

  bool empty() const { return permissions.empty() && parts.empty(); }
};

TableHolding HeldOn(db::Transaction& txn, const access::Caller& caller, const TableRecord& table);
// By that very grant.
Permissions HeldOn(db::Transaction& txn, const access::Caller& caller, const Subject& subject);

// Whoever holds CREATE_DATABASE or CREATE_TABLE gets ALL on what they make, with the grant option.
void GiveCreator(db::Transaction& txn, const access::Caller& caller, const NamespaceRecord& database);
void GiveCreator(db::Transaction& txn, const access::Caller& caller, const TableRecord& table);

}  // namespace firn::catalog::grants

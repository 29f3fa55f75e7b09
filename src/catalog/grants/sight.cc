#include "catalog/grants/sight.h"

#include "catalog/default_catalog.h"
#include "catalog/grants/holdings.h"

namespace firn::catalog::grants {

Sight::Sight(db::Transaction& txn, const access::Caller& caller, const BucketName& lake)
    : all_(OfficeOf(txn, caller, lake) != Office::kNone) {
  const std::optional<std::string> grantee = GranteeOf(caller);
  if (all_ || !grantee) return;
  for (const Grant& grant : grant_rows::OfPrincipal(txn, *grantee, lake)) {
    const TableName& name = grant.target.name;
    names_.insert(GlueArn({name.bucket, name.space, grant.target.level == Level::kAllTables ? "*" : name.name}));
    for (std::string space = name.space; !space.empty(); space = ParentNamespace(space)) {
      names_.insert(GlueArn({name.bucket, space}));
    }
    names_.insert(GlueArn({name.bucket}));
  }
}

bool Sight::Sees(const TableName& name) const {
  if (all_ || names_.contains(GlueArn(name))) return true;
  return !name.name.empty() && names_.contains(GlueArn({name.bucket, name.space, "*"}));
}

}  // namespace firn::catalog::grants

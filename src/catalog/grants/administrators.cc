#include "catalog/grants/administrators.h"

#include <algorithm>

#include "access/iam/revision.h"
#include "catalog/grants/authority.h"
#include "platform/base/error.h"

namespace firn::catalog::grants {
namespace {

void Appoint(db::Transaction& txn, const BucketName& lake, const std::vector<std::string>& arns, bool read_only) {
  if (arns.size() > Administrators::kMaxOfEachKind) {
    Fail(Code::kInvalid, "a data lake takes {} administrators of each kind", Administrators::kMaxOfEachKind);
  }
  for (const std::string& arn : arns) {
    if (arn == access::RootArn(lake.account) && !read_only) continue;
    txn.Execute("INSERT INTO lake_administrators VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                {FindPrincipal(txn, lake.account, arn).id, lake.account, lake.region, read_only});
  }
}

}  // namespace

Administrators GetAdministrators(const Context& context, const access::Caller& caller, const BucketName& lake) {
  Enter(context, caller, "lakeformation:GetDataLakeSettings", lake);
  return context.database.Read([&](db::Transaction& txn) {
    Administrators all;
    for (db::Row& row :
         txn.Query("SELECT principal_id, read_only FROM lake_administrators WHERE account = $1 AND region = $2",
                   {lake.account, lake.region})) {
      std::string arn = access::iam::FindEntityById(txn, row.Text()).value().Arn();
      (row.Integer() != 0 ? all.read_only : all.full).push_back(std::move(arn));
    }
    std::ranges::sort(all.full);
    std::ranges::sort(all.read_only);
    return all;
  });
}

void PutAdministrators(const Context& context, const access::Caller& caller, const BucketName& lake,
                       const Administrators& administrators) {
  Enter(context, caller, "lakeformation:PutDataLakeSettings", lake);
  context.database.Write([&](db::Transaction& txn) {
    access::iam::RaiseRevision(txn);
    txn.Execute("DELETE FROM lake_administrators WHERE account = $1 AND region = $2", {lake.account, lake.region});
    Appoint(txn, lake, administrators.full, /*read_only=*/false);
    Appoint(txn, lake, administrators.read_only, /*read_only=*/true);
  });
}

}  // namespace firn::catalog::grants

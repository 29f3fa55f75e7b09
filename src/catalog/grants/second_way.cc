#include "catalog/grants/second_way.h"

#include "catalog/default_catalog.h"
#include "catalog/finder.h"
#include "platform/aws/arn.h"

namespace firn::catalog::grants {

access::Verdict SecondWay::Decide(const access::Caller& caller, std::string_view action,
                                  const access::Resource& resource) const {
  const access::Verdict verdict = first_.authorizer.Decide(caller, action, resource);
  if (verdict.decision != access::Decision::kImplicitDeny) return verdict;
  if (!action.starts_with("s3:") && !action.starts_with("s3tables:")) return verdict;
  needed_ = true;
  if (action == "s3tables:GetTableData" || action == "s3:GetObject") needed_to_read_ = true;
  return opens_() ? access::Verdict{access::Decision::kAllowed} : verdict;
}

access::Resource LakeResource(const BucketName& lake) {
  return {aws::Arn{"lakeformation", lake.region, lake.account, "catalog:" + lake.account}.ToString(), lake.account};
}

bool MayUseGrants(const Context& context, const access::Caller& caller, std::string_view glue_action,
                  const TableName& name) {
  const auto allows = [&](const TableName& part) {
    return context.authorizer.Decide(caller, glue_action, {GlueArn(part), name.bucket.account}).allowed();
  };
  return context.authorizer.Decide(caller, "lakeformation:GetDataAccess", LakeResource(name.bucket)).allowed() &&
         allows({name.bucket}) && (name.space.empty() || allows({name.bucket, name.space})) &&
         (name.name.empty() || allows(name));
}

std::optional<Sight> AuthorizeListing(const Context& context, const access::Caller& caller, const TableName& name,
                                      std::string_view action) {
  // This one only watches. The finder opens its own.
  const SecondWay way(context, [] { return false; });
  Finder(way.context()).Authorize(caller, name, {action});
  if (!way.needed()) return std::nullopt;
  return context.database.Read([&](db::Transaction& txn) { return Sight(txn, caller, name.bucket); });
}

void CheckMove(const Context& context, const access::Caller& caller, const TableRecord& table, const TableName& to) {
  const SecondWay way(context, [] { return false; });
  const Finder finder(way.context());
  finder.TableEvenIfDropped(caller, table.id, {"s3tables:RenameTable"});
  if (!way.needed()) return;
  finder.TableEvenIfDropped(caller, table.id, kCommitActions);
  finder.Authorize(caller, to, {"s3tables:CreateTable"});
}

}  // namespace firn::catalog::grants

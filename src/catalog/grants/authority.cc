#include "catalog/grants/authority.h"

#include "catalog/default_catalog.h"
#include "catalog/grants/second_way.h"
#include "platform/aws/arn.h"
#include "platform/base/error.h"

namespace firn::catalog::grants {

Office Enter(const Context& context, const access::Caller& caller, std::string_view action, const BucketName& lake) {
  context.authorizer.Check(caller, action, LakeResource(lake));
  return context.database.Read([&](db::Transaction& txn) { return OfficeOf(txn, caller, lake); });
}

void RefuseWithoutAuthority(const access::Caller& caller, std::string_view action, const TableName& name) {
  access::Enforce(caller, action, {GlueArn(name), name.bucket.account},
                  {.reason = "because that takes a data lake administrator, or the grant option"});
  Fail(Code::kInternal, "a denial was not enforced");
}

access::iam::Entity FindPrincipal(db::Transaction& txn, const std::string& account, const std::string& arn) {
  using access::iam::EntityKind;
  if (arn == kIamAllowedPrincipals) {
    Fail(Code::kInvalid, "{} can be neither granted nor revoked: what IAM allows always holds", arn);
  }
  const std::optional<aws::Arn> parsed = aws::Arn::Parse(arn);
  if (!parsed || parsed->service != "iam" || parsed->account != account) {
    Fail(Code::kInvalid, "the principal {} is not supported: give the ARN of a user or role of the account {}",
         Excerpt(arn), account);
  }
  std::optional<access::iam::Entity> entity = access::iam::FindEntityByArn(txn, arn);
  if (!entity || (entity->kind != EntityKind::kUser && entity->kind != EntityKind::kRole)) {
    Fail(Code::kInvalid, "Invalid principal: there is no user or role {}", Excerpt(arn));
  }
  return std::move(*entity);
}

}  // namespace firn::catalog::grants

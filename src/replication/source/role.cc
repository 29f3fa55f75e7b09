#include "replication/source/role.h"

#include "access/sessions/service_role.h"
#include "catalog/resources.h"
#include "replication/destination/receiver.h"
#include "replication/service_name.h"

namespace firn::replication {

access::Caller AssumeRole(const catalog::Catalog& catalog, const Rule& rule, const catalog::TableRecord& table) {
  const catalog::BucketName& bucket = table.name.bucket;
  const access::Facts facts = {{"aws:SourceAccount", {bucket.account}},
                               {"aws:SourceArn", {rule.of_bucket ? bucket.Arn() : table.Arn().ToString()}}};
  access::Caller role =
      access::AssumeForService(catalog.context.database, catalog.context.clock, rule.role, kServiceName, facts);
  if (rule.of_bucket) catalog.finder.Authorize(role, table.name, {"s3tables:ListTables"});
  catalog.finder.Table(role, table.Arn(),
                       {"s3tables:GetTable", "s3tables:GetTableMetadataLocation",
                        "s3tables:GetTableMaintenanceConfiguration", "s3tables:GetTableData"});
  return role;
}

void CheckRoleForPeer(const access::Authorizer& authorizer, const access::Caller& role, const Link& link,
                      const catalog::TableName& replica) {
  // The key is the whole server's, so otherwise any account here could use what it may do there.
  if (role.account != replica.bucket.account) {
    Fail(Code::kAccessDenied, "a destination on another server must be in the role's account, {}", role.account);
  }
  if (!link.replica) {
    authorizer.Check(role, "s3tables:CreateNamespace", replica.bucket.AsResource());
    for (const std::string_view action : kCreateReplicaActions) {
      authorizer.Check(role, action, catalog::ResourceFor(action, replica));
    }
  }
  const catalog::TableId id = link.replica ? catalog::TableArn::Parse(*link.replica).id : catalog::TableId("*");
  for (const std::string_view action : catalog::kCommitActions)
    authorizer.Check(role, action, catalog::ResourceOf(replica, id));
}

}  // namespace firn::replication

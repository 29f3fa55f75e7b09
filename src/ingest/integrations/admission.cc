#include "ingest/integrations/admission.h"

#include "access/authenticator.h"
#include "access/policy/request_keys.h"
#include "access/policy/resource_policy_rows.h"
#include "access/sessions/service_role.h"
#include "catalog/default_catalog.h"
#include "catalog/state/bucket_rows.h"
#include "catalog/state/namespace_rows.h"
#include "ingest/integrations/properties.h"

namespace firn::ingest {
namespace {

namespace policy = access::policy;

// DynamoDB's key is the operator's, so only the first account can be given its use.
void CheckSource(const Context& context, const access::Caller& caller, const Integration& integration) {
  if (!integration.FromDynamoDb()) return context.Check(caller, "glue:GetConnection", integration.source_arn);
  context.catalog.context.authorizer.Check(caller, "firn:ReadDynamoDb",
                                           {integration.source_arn, std::string(access::kFirstAccount)});
}

void CheckCatalogPolicy(const Context& context, const Integration& integration, const policy::Requester& requester,
                        const access::Caller& asker, std::string_view action) {
  const catalog::BucketName bucket = integration.Database().bucket;
  const std::string holder = catalog::GlueArn({{bucket.account, bucket.region, std::string(catalog::kDefaultCatalog)}});
  const auto stored =
      context.database().Read([&](db::Transaction& txn) { return policy::resource_policy_rows::Find(txn, holder); });
  const access::Resource resource{integration.target_arn, bucket.account};
  const policy::Request request{requester, action, resource.arn,
                                policy::KeysOf(context.database(), context.catalog.context.clock, asker, resource)};
  if (stored &&
      policy::Evaluate(policy::Document::Parse(stored->document, policy::Kind::kResource, stored->pins), request)
              .decision == access::Decision::kAllowed) {
    return;
  }
  Fail(Code::kAccessDenied, "the resource policy of {} does not allow {} on {} to {}", holder, action, resource.arn,
       requester.arn);
}

void CheckTargetExists(db::Transaction& txn, const Integration& integration) {
  const auto [bucket, database] = Target::Parse(integration.target_arn);
  if (database.empty()) {
    catalog::bucket_rows::Get(txn, bucket);
    return;
  }
  const StringMap properties = catalog::namespace_rows::Get(txn, bucket, database).properties;
  if (catalog::IsDefaultCatalog(bucket) && !properties.contains(catalog::kLocationProperty)) {
    Fail(Code::kInvalid, "the database {} needs a LocationUri", database);
  }
}

}  // namespace

void CheckMayIntegrate(const Context& context, const access::Caller& caller, const Integration& integration) {
  constexpr std::string_view kAction = "glue:CreateInboundIntegration";
  CheckSource(context, caller, integration);
  context.Check(caller, kAction, integration.target_arn);
  context.database().Read([&](db::Transaction& txn) { CheckTargetExists(txn, integration); });
  CheckCatalogPolicy(context, integration, policy::RequesterOf(caller), caller, kAction);
}

access::Caller AssumeTargetRole(const Context& context, const Integration& integration) {
  const access::Facts facts = {{"aws:SourceArn", {integration.source_arn}},
                               {"aws:SourceAccount", {integration.Database().bucket.account}}};
  CheckCatalogPolicy(context, integration, {.type = policy::Requester::Type::kService, .arn = kGlueService},
                     {.facts = facts}, "glue:AuthorizeInboundIntegration");
  const auto roles_of = [&](const std::string& arn) {
    return context.database()
        .Read([&](db::Transaction& txn) { return FindResourceProperty(txn, arn); })
        .value_or(ResourceProperty());
  };
  const auto assume = [&](const std::string& role) {
    return access::AssumeForService(context.database(), context.catalog.context.clock, role, kGlueService, facts);
  };
  if (const auto role = roles_of(integration.source_arn).source_role) CheckSource(context, assume(*role), integration);
  const std::optional<std::string> role = roles_of(integration.target_arn).target_role;
  if (!role) {
    Fail(Code::kInvalid, "{} needs an integration resource property with TargetProcessingProperties.RoleArn",
         integration.target_arn);
  }
  return assume(*role);
}

}  // namespace firn::ingest

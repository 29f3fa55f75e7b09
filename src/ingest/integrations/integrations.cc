#include "ingest/integrations/integrations.h"

#include "access/policy/request_keys.h"
#include "catalog/state/tag_rows.h"
#include "ingest/integrations/admission.h"
#include "ingest/integrations/data_filter.h"
#include "platform/aws/arn.h"
#include "platform/base/random.h"

namespace firn::ingest {
namespace {

Integration Require(db::Transaction& txn, const std::string& arn) {
  std::optional<Integration> integration = integration_rows::Find(txn, arn);
  if (!integration) Fail(Code::kNoSuchObject, "the integration {} does not exist", arn);
  return std::move(*integration);
}

void CheckEnds(const access::Caller& caller, const Integration& integration) {
  const std::string scope = ScopeOf(caller, "glue");
  const Target target = Target::Parse(integration.target_arn);
  if (!integration.target_arn.starts_with(scope))
    Fail(Code::kInvalid, "the target must be in the request's account and region");
  if (!integration.FromDynamoDb() && !integration.source_arn.starts_with(scope + "connection/")) {
    Fail(Code::kInvalid, "the source must be a DynamoDB table, or a connection in the request's account and region");
  }
  if (!integration.target_namespace) return;
  if (!target.database.empty()) Fail(Code::kInvalid, "TargetNamespace goes only with a table bucket's catalog");
  catalog::CheckNamespaceName(*integration.target_namespace);
}

}  // namespace

void Integrations::Store(db::Transaction& txn, const access::Caller& caller, const Integration& integration) const {
  for (const Integration& other : integration_rows::List(txn, ScopeOf(caller, "glue"))) {
    if (other.name != integration.name || other.arn == integration.arn || other.status == status::kDeleting) continue;
    if (integration.status != status::kDeleting)
      Fail(Code::kAlreadyExists, "{} has the name {} already", other.arn, other.name);
  }
  integration_rows::Store(txn, integration);
  jobs_.Wake(txn, integration.arn);
}

Described Integrations::Create(const access::Caller& caller, const Json& request, const StringMap& tags) const {
  Integration integration{.arn = ScopeOf(caller, "glue") + "integration:" + NewUuid(),
                          .name = request.Get<std::string>("IntegrationName"),
                          .source_arn = request.Get<std::string>("SourceArn"),
                          .target_arn = request.Get<std::string>("TargetArn"),
                          .data_filter = std::string(DataFilter::kEverything),
                          .created_at = context_.Now()};
  context_.Check(access::policy::SettingTags(caller, tags), "glue:CreateIntegration", integration.arn);
  integration.Merge(request);
  CheckEnds(caller, integration);
  CheckMayIntegrate(context_, caller, integration);
  AssumeTargetRole(context_, integration);
  const std::vector<std::string> tables = jobs_.SourceOf(integration).Survey(integration);

  context_.database().Write([&](db::Transaction& txn) {
    if (integration_rows::List(txn, "").size() >= context_.options.max_integrations) {
      Fail(Code::kQuotaExceeded, "the server is at its limit of {} integrations", context_.options.max_integrations);
    }
    Store(txn, caller, integration);
    ownership::Claim(txn, integration, tables);
    catalog::tag_rows::Merge(txn, integration.arn, tags);
  });
  jobs_.runner().Poke();
  return {integration, tags};
}

Described Integrations::Find(const access::Caller& caller, std::string_view action, const std::string& arn) const {
  const std::optional<aws::Arn> parsed = aws::Arn::Parse(arn);
  if (!parsed || !parsed->resource.starts_with("integration:"))
    Fail(Code::kInvalid, "\"{}\" is not an integration's ARN", Excerpt(arn));
  context_.catalog.context.authorizer.Check(caller, action, {arn, parsed->account});
  if (!arn.starts_with(ScopeOf(caller, "glue")))
    Fail(Code::kNoSuchObject, "{} is not in the request's account and region", Excerpt(arn));
  return context_.database().Read(
      [&](db::Transaction& txn) { return Described{Require(txn, arn), catalog::tag_rows::Read(txn, arn)}; });
}

Described Integrations::Modify(const access::Caller& caller, const std::string& arn, const Json& request) const {
  Described changed = Find(caller, "glue:ModifyIntegration", arn);
  const Integration old = changed.integration;
  Integration& integration = changed.integration;
  if (old.status == status::kDeleting) Fail(Code::kPreconditionFailed, "the integration is being deleted");
  integration.Merge(request);
  if (integration.continuous.value_or(true) != old.continuous.value_or(true) ||
      integration.target_namespace != old.target_namespace) {
    Fail(Code::kInvalid, "ContinuousSync and TargetNamespace are fixed when an integration is created");
  }
  std::optional<std::vector<std::string>> tables;
  if (integration.data_filter != old.data_filter) {
    CheckMayIntegrate(context_, caller, integration);
    tables = jobs_.SourceOf(integration).Survey(integration);
  }
  // A copy that was made once is not made again for a new name.
  const bool is_done = !old.continuous.value_or(true) && old.synced_at && !tables;
  if (!is_done) {
    integration.status = status::kModifying;
    integration.error.reset();
  }
  ++integration.version;
  context_.database().Write([&](db::Transaction& txn) {
    if (Require(txn, arn).version != old.version) Fail(Code::kConflict, "the integration was changed concurrently");
    Store(txn, caller, integration);
    if (tables) ownership::Claim(txn, integration, *tables);
  });
  jobs_.runner().Poke();
  return changed;
}

Described Integrations::Delete(const access::Caller& caller, const std::string& arn) const {
  Described deleted = Find(caller, "glue:DeleteIntegration", arn);
  context_.database().Write([&](db::Transaction& txn) {
    Integration& integration = deleted.integration = Require(txn, arn);
    const bool gives_up = integration.status == status::kDeleting && integration.error;
    integration.status = status::kDeleting;
    integration.error.reset();
    ++integration.version;
    Store(txn, caller, integration);
    ownership::Claim(txn, integration, {});
    if (gives_up) IntegrationJobs::Erase(txn, arn);
  });
  jobs_.runner().Poke();
  return deleted;
}

std::vector<Described> Integrations::Describe(const access::Caller& caller, std::string_view action,
                                              const std::optional<std::string>& arn) const {
  if (arn) return {Find(caller, action, *arn)};
  const std::string scope = ScopeOf(caller, "glue");
  context_.Check(caller, action, scope + "integration:*");
  return context_.database().Read([&](db::Transaction& txn) {
    std::vector<Described> all;
    for (const Integration& one : integration_rows::List(txn, scope))
      all.push_back({one, catalog::tag_rows::Read(txn, one.arn)});
    return all;
  });
}

}  // namespace firn::ingest

#include "ingest/integrations/properties.h"

#include "access/iam/pass_role.h"
#include "platform/aws/arn.h"
#include "platform/base/random.h"

namespace firn::ingest {
namespace {

constexpr int64_t kMaxRows = 100'000;

std::vector<ResourceProperty> SelectResources(db::Transaction& txn, const std::string& first, const std::string& last) {
  std::vector<ResourceProperty> properties;
  for (db::Row& row : txn.Query("SELECT arn, id, source_role, target_role FROM integration_resources "
                                "WHERE arn >= $1 AND arn <= $2 ORDER BY arn",
                                {first, last})) {
    properties.push_back({row.Text(), row.Text(), row.OptionalText(), row.OptionalText()});
  }
  return properties;
}

void CheckRoom(db::Transaction& txn) {
  db::Row row =
      txn.Query("SELECT (SELECT COUNT(*) FROM integration_resources) + (SELECT COUNT(*) FROM integration_tables)")
          .at(0);
  if (row.Integer() >= kMaxRows)
    Fail(Code::kQuotaExceeded, "the server can hold {} resource and table properties", kMaxRows);
}

ResourceProperty Require(std::optional<ResourceProperty> property, const std::string& arn) {
  if (!property) Fail(Code::kNoSuchEntity, "{} has no integration resource property", Excerpt(arn));
  return std::move(*property);
}

TablePair RequirePair(db::Transaction& txn, const std::string& resource, const std::string& name) {
  std::optional<TablePair> pair = ownership::Find(txn, resource, name);
  if (!pair) Fail(Code::kNoSuchEntity, "{} has no properties for the table {}", Excerpt(resource), Excerpt(name));
  return std::move(*pair);
}

void CheckMayChange(const TablePair& pair, const std::optional<TableSettings>& settings) {
  if (!pair.owner || pair.settings.value_or(TableSettings()) == settings.value_or(TableSettings())) return;
  Fail(Code::kInvalid, "the properties of {} cannot change while the integration {} owns it", pair.name, *pair.owner);
}

}  // namespace

std::optional<ResourceProperty> FindResourceProperty(db::Transaction& txn, const std::string& arn) {
  std::vector<ResourceProperty> found = SelectResources(txn, arn, arn);
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

void Properties::Authorize(const access::Caller& caller, std::string_view action, const std::string& arn) const {
  constexpr size_t kMaxArnBytes = 512;
  const std::optional<aws::Arn> parsed = arn.size() <= kMaxArnBytes ? aws::Arn::Parse(arn) : std::nullopt;
  if (!parsed) Fail(Code::kInvalid, "\"{}\" is not an ARN", Excerpt(arn));
  context_.catalog.context.authorizer.Check(caller, action, {arn, parsed->account});
  if (arn.starts_with(ScopeOf(caller, "glue")) || arn.starts_with(ScopeOf(caller, "dynamodb"))) return;
  Fail(Code::kInvalid, "{} is not a resource of Glue or DynamoDB in the request's account and region", arn);
}

ResourceProperty Properties::PutResource(const access::Caller& caller, ResourceProperty property, bool is_new) const {
  const std::string& arn = property.arn;
  Authorize(caller, is_new ? "glue:CreateIntegrationResourceProperty" : "glue:UpdateIntegrationResourceProperty", arn);
  if (property.target_role) Target::Parse(arn);
  for (const std::optional<std::string>& role : {property.source_role, property.target_role}) {
    if (role)
      access::iam::CheckPassRole(context_.database(), context_.catalog.context.authorizer, caller, *role, kGlueService,
                                 arn);
  }
  return context_.database().Write([&](db::Transaction& txn) {
    const std::optional<ResourceProperty> old = FindResourceProperty(txn, arn);
    if (is_new && old) Fail(Code::kAlreadyExists, "{} has an integration resource property already", arn);
    is_new ? CheckRoom(txn) : void(Require(old, arn));
    txn.Execute(
        "INSERT INTO integration_resources AS r VALUES ($1, $2, $3, $4) ON CONFLICT (arn) DO UPDATE SET "
        "source_role = COALESCE($3, r.source_role), target_role = COALESCE($4, r.target_role)",
        {arn, NewUuid(), property.source_role, property.target_role});
    return FindResourceProperty(txn, arn).value();
  });
}

ResourceProperty Properties::GetResource(const access::Caller& caller, const std::string& arn) const {
  Authorize(caller, "glue:GetIntegrationResourceProperty", arn);
  return Require(context_.database().Read([&](db::Transaction& txn) { return FindResourceProperty(txn, arn); }), arn);
}

void Properties::DeleteResource(const access::Caller& caller, const std::string& arn) const {
  Authorize(caller, "glue:DeleteIntegrationResourceProperty", arn);
  context_.database().Write([&](db::Transaction& txn) {
    Require(FindResourceProperty(txn, arn), arn);
    txn.Execute("DELETE FROM integration_resources WHERE arn = $1", {arn});
  });
}

std::vector<ResourceProperty> Properties::ListResources(const access::Caller& caller) const {
  context_.Check(caller, "glue:ListIntegrationResourceProperties", "*");
  return context_.database().Read([&](db::Transaction& txn) {
    std::vector<ResourceProperty> all;
    for (const std::string& scope : {ScopeOf(caller, "dynamodb"), ScopeOf(caller, "glue")}) {
      std::ranges::move(SelectResources(txn, scope, scope + "~"), std::back_inserter(all));
    }
    return all;
  });
}

void Properties::PutTable(const access::Caller& caller, const TablePair& pair, bool is_new) const {
  Authorize(caller, is_new ? "glue:CreateIntegrationTableProperties" : "glue:UpdateIntegrationTableProperties",
            pair.resource);
  const Target target = Target::Parse(pair.resource);
  if (pair.settings && pair.settings->target_name) catalog::CheckTableName(target.bucket, pair.TargetName());
  context_.database().Write([&](db::Transaction& txn) {
    const std::optional<TablePair> old =
        is_new ? ownership::Find(txn, pair.resource, pair.name) : RequirePair(txn, pair.resource, pair.name);
    if (is_new && old && old->settings)
      Fail(Code::kInvalid, "the table {} has properties already; update them", pair.name);
    if (pair.owner && (!old || old->owner != pair.owner))
      Fail(Code::kInvalid, "only CreateIntegration sets IntegrationArn");
    old ? CheckMayChange(*old, pair.settings) : CheckRoom(txn);
    ownership::SetSettings(txn, pair.resource, pair.name, pair.settings);
  });
}

TablePair Properties::GetTable(const access::Caller& caller, const std::string& resource,
                               const std::string& name) const {
  Authorize(caller, "glue:GetIntegrationTableProperties", resource);
  return context_.database().Read([&](db::Transaction& txn) { return RequirePair(txn, resource, name); });
}

void Properties::DeleteTable(const access::Caller& caller, const std::string& resource, const std::string& name) const {
  Authorize(caller, "glue:DeleteIntegrationTableProperties", resource);
  context_.database().Write([&](db::Transaction& txn) {
    const TablePair pair = RequirePair(txn, resource, name);
    if (pair.owner) Fail(Code::kInvalid, "the integration {} owns the table {}; delete that first", *pair.owner, name);
    ownership::SetSettings(txn, resource, name, std::nullopt);
  });
}

std::vector<Properties::Listed> Properties::ListTables(const access::Caller& caller) const {
  context_.Check(caller, "glue:ListIntegrationTableProperties", "*");
  return context_.database().Read([&](db::Transaction& txn) {
    StringMap sources;
    for (const Integration& one : integration_rows::List(txn, ScopeOf(caller, "glue")))
      sources[one.arn] = one.source_arn;
    std::vector<Listed> all;
    for (const TablePair& pair : ownership::List(txn, ScopeOf(caller, "glue")))
      all.push_back({pair, sources[pair.owner.value_or("")]});
    return all;
  });
}

}  // namespace firn::ingest

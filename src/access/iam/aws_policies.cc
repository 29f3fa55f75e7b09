#include "access/iam/aws_policies.h"

#include <algorithm>
#include <array>

#include "platform/base/digest.h"
#include "platform/base/json_writer.h"

namespace firn::access::iam {
namespace {

struct AwsPolicy {
  std::string_view name;
  std::string_view description;
  std::string_view actions;  // Allowed on everything, with spaces between.
  std::string_view further_statement;
};

constexpr auto kPolicies = std::to_array<AwsPolicy>({
    {"AdministratorAccess", "Everything in the account.", "*"},
    {"AmazonAthenaFullAccess", "Athena, and Glue's databases and tables. Their data needs further rights or a grant.",
     "athena:* glue:GetCatalog glue:GetCatalogs glue:CreateDatabase glue:DeleteDatabase glue:GetDatabase "
     "glue:GetDatabases glue:UpdateDatabase glue:CreateTable glue:DeleteTable glue:BatchDeleteTable glue:UpdateTable "
     "glue:GetTable glue:GetTables glue:GetPartition glue:GetPartitions lakeformation:GetDataAccess "
     "s3:GetBucketLocation s3:ListAllMyBuckets s3:ListBucket",
     R"({"Effect":"Allow","Action":["s3:GetObject","s3:PutObject","s3:CreateBucket","s3:AbortMultipartUpload",)"
     R"("s3:ListBucketMultipartUploads","s3:ListMultipartUploadParts"],)"
     R"("Resource":"arn:aws:s3:::aws-athena-query-results-*"})"},
    {"AmazonS3FullAccess", "All of S3, for ordinary buckets.", "s3:*"},
    {"AmazonS3ReadOnlyAccess", "Reading and listing ordinary buckets.", "s3:Get* s3:List*"},
    {"AmazonS3TablesFullAccess", "All of S3 Tables.", "s3tables:*"},
    {"AmazonS3TablesReadOnlyAccess", "Reading and listing tables, with their data.", "s3tables:Get* s3tables:List*"},
    {"AWSLakeFormationDataAdmin", "Lake Formation but for its settings, and Glue's databases and tables.",
     "lakeformation:* glue:GetCatalog glue:GetCatalogs glue:CreateDatabase glue:DeleteDatabase glue:GetDatabase "
     "glue:GetDatabases glue:UpdateDatabase glue:CreateTable glue:DeleteTable glue:UpdateTable glue:GetTable "
     "glue:GetTables glue:GetTableVersions glue:SearchTables iam:GetRole iam:GetRolePolicy iam:ListRoles "
     "iam:ListUsers s3:GetBucketLocation s3:ListAllMyBuckets s3:ListBucket",
     R"({"Effect":"Deny","Action":"lakeformation:PutDataLakeSettings","Resource":"*"})"},
    {"IAMFullAccess", "All of IAM.", "iam:*"},
    {"IAMReadOnlyAccess", "Reading IAM, and simulating policies.",
     "iam:Get* iam:List* iam:SimulateCustomPolicy iam:SimulatePrincipalPolicy"},
});

Entity EntityOf(const AwsPolicy& policy) {
  return {.kind = EntityKind::kPolicy,
          .id = "ANPA" + AsciiUpper(Sha256Hex(policy.name).substr(0, 17)),
          .account = std::string(kAwsAccount),
          .name = std::string(policy.name),
          .description = std::string(policy.description)};
}

}  // namespace

std::vector<Entity> AwsPolicies() {
  std::vector<Entity> policies;
  std::ranges::transform(kPolicies, std::back_inserter(policies), EntityOf);
  return policies;
}

std::optional<Entity> FindAwsPolicy(std::string_view name) {
  const auto* const found = std::ranges::find(kPolicies, name, &AwsPolicy::name);
  return found == kPolicies.end() ? std::nullopt : std::optional(EntityOf(*found));
}

std::string AwsPolicyDocument(const Entity& policy) {
  const AwsPolicy& found = *std::ranges::find(kPolicies, policy.name, &AwsPolicy::name);
  JsonWriter out;
  out.BeginObject().Member("Version", "2012-10-17").BeginArray("Statement").BeginObject().Member("Effect", "Allow");
  out.Member("Action", Split(found.actions, ' ')).Member("Resource", "*").EndObject();
  if (!found.further_statement.empty()) out.Raw(found.further_statement);
  return out.EndArray().EndObject().TakeText();
}

}  // namespace firn::access::iam

#include "catalog/default_catalog.h"

#include "platform/aws/arn.h"
#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::catalog {

BucketName CatalogNamed(const std::string& account, const std::string& region, std::string_view name) {
  if (EqualsIgnoringCase(name, kDefaultCatalog)) return {account, region, std::string(kDefaultCatalog)};
  const auto [parent, bucket] = SplitOnce(name, '/');
  if (!EqualsIgnoringCase(parent, kTableBucketsCatalog) || bucket.empty()) {
    Fail(Code::kNoSuchBucket, "the catalog \"{}\" does not exist: use {} or {}/BUCKET", Excerpt(name), kDefaultCatalog,
         kTableBucketsCatalog);
  }
  return {account, region, AsciiLower(Excerpt(bucket))};
}

std::string CatalogName(const BucketName& bucket) {
  return IsDefaultCatalog(bucket) ? bucket.name : fmt::format("{}/{}", kTableBucketsCatalog, bucket.name);
}

BucketName CatalogWithId(const std::string& account, const std::string& region, std::string_view id) {
  const auto [first, name] = SplitOnce(id, ':');
  if (!first.empty() && !aws::IsAccountId(first)) return CatalogNamed(account, region, id);
  return CatalogNamed(first.empty() ? account : std::string(first), region, name.empty() ? kDefaultCatalog : name);
}

std::string CatalogId(const BucketName& bucket) {
  return IsDefaultCatalog(bucket) ? bucket.account : bucket.account + ":" + CatalogName(bucket);
}

std::string GlueArn(const TableName& name) {
  std::string resource = "table";
  if (name.name.empty()) resource = name.space.empty() ? "catalog" : "database";
  if (!IsDefaultCatalog(name.bucket)) resource += "/" + CatalogName(name.bucket);
  for (const std::string& part : {name.space, name.name}) {
    if (!part.empty()) resource += "/" + part;
  }
  return aws::Arn{"glue", name.bucket.region, name.bucket.account, resource}.ToString();
}

}  // namespace firn::catalog

#pragma once

#include <string>
#include <string_view>

#include "catalog/names.h"

// The catalogs of Athena and Glue. Each table bucket is one, and each account has one more in each region: the default
// catalog, whose tables lie in ordinary buckets. That one is kept as a table bucket with a reserved name, so every
// operation of the catalog serves both kinds. It always exists, its namespaces are flat, and Glue's actions guard it.
namespace firn::catalog {

inline constexpr std::string_view kDefaultCatalog = "AwsDataCatalog";
// The parent of the table buckets' catalogs. It has no databases.
inline constexpr std::string_view kTableBucketsCatalog = "s3tablescatalog";

// The properties of a namespace that Glue shows as LocationUri and Description.
inline constexpr std::string_view kLocationProperty = "location";
inline constexpr std::string_view kCommentProperty = "comment";

inline bool IsDefaultCatalog(const BucketName& bucket) { return bucket.name == kDefaultCatalog; }

// Reads "AwsDataCatalog" or "s3tablescatalog/BUCKET", in any case. Any other name fails with kNoSuchBucket.
BucketName CatalogNamed(const std::string& account, const std::string& region, std::string_view name);
std::string CatalogName(const BucketName& bucket);

// Reads Glue's CatalogId: "ACCOUNT" or "ACCOUNT:s3tablescatalog/BUCKET". Without ACCOUNT it means the one given here.
BucketName CatalogWithId(const std::string& account, const std::string& region, std::string_view id);
std::string CatalogId(const BucketName& bucket);

// Glue's ARN of a table; of its database if the name is empty; of the catalog if the namespace is too.
std::string GlueArn(const TableName& name);

}  // namespace firn::catalog

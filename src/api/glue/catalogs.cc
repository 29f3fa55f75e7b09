// Catalogs form a tree: the default one, under it s3tablescatalog, and under that one for each table bucket.

#include <array>

#include "api/glue/operations.h"
#include "catalog/catalog.h"

namespace firn::api::glue {
namespace {

using catalog::BucketName;
using catalog::kTableBucketsCatalog;

struct Place {
  BucketName bucket;
  bool is_parent = false;  // Of the table buckets. The bucket is then the default catalog.
};

Place ReadPlace(const Call& call, std::string_view id) {
  const bool is_parent = id == kTableBucketsCatalog || SplitOnce(id, ':').second == kTableBucketsCatalog;
  if (is_parent) id.remove_suffix(kTableBucketsCatalog.size());
  return {catalog::CatalogWithId(call.caller.account, call.region, id), is_parent};
}

JsonWriter& WriteFederation(JsonWriter& out, const BucketName& bucket) {
  out.BeginObject("FederatedCatalog").Member("Identifier", bucket.Arn()).Member("ConnectionName", kS3TablesConnection);
  return out.Member("ConnectionType", kS3TablesConnection).EndObject();
}

void WriteParent(JsonWriter& out, const BucketName& root) {
  out.BeginObject().Member("CatalogId", fmt::format("{}:{}", root.account, kTableBucketsCatalog));
  out.Member("Name", kTableBucketsCatalog);
  out.Member("ResourceArn", fmt::format("{}/{}", catalog::GlueArn({root}), kTableBucketsCatalog));
  WriteFederation(out, {root.account, root.region, "*"}).EndObject();
}

void WriteCatalog(JsonWriter& out, const catalog::BucketRecord& bucket) {
  const BucketName& name = bucket.name;
  out.BeginObject().Member("CatalogId", catalog::CatalogId(name)).Member("ResourceArn", catalog::GlueArn({name}));
  out.Member("Name", catalog::IsDefaultCatalog(name) ? name.account : name.name);
  if (!catalog::IsDefaultCatalog(name))
    json_rpc::WriteTime(WriteFederation(out, name), "CreateTime", bucket.created_at);
  out.EndObject();
}

void GetCatalog(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogId"});
  const Place place = ReadPlace(call, call.body.Get<std::string_view>("CatalogId"));
  const catalog::BucketRecord bucket = call.reader().GetCatalog(call.caller, place.bucket);
  out.Key("Catalog");
  place.is_parent ? WriteParent(out, place.bucket) : WriteCatalog(out, bucket);
}

// The first page has the catalogs above the table buckets on top of MaxResults.
void GetCatalogs(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"ParentCatalogId", "NextToken", "MaxResults", "Recursive", "IncludeRoot"});
  const bool with_root = call.body.GetOr("IncludeRoot", false);
  if (with_root && call.body.Find("ParentCatalogId")) Fail(Code::kInvalid, "IncludeRoot takes no ParentCatalogId");
  const Place place = ReadPlace(call, call.body.GetOr<std::string_view>("ParentCatalogId"));
  const catalog::PageRequest page = call.Paging(1000);
  auto buckets = call.reader().ListCatalogs(call.caller, place.bucket, page);
  const bool is_root = catalog::IsDefaultCatalog(place.bucket) && !place.is_parent;
  if (!place.is_parent && !(is_root && call.body.GetOr("Recursive", false))) buckets = {};

  out.BeginArray("CatalogList");
  if (is_root && page.token.empty()) {
    if (with_root) WriteCatalog(out, {.name = place.bucket});
    WriteParent(out, place.bucket);
  }
  for (const catalog::BucketRecord& bucket : buckets.items) WriteCatalog(out, bucket);
  out.EndArray().Member("NextToken", buckets.next_token);
}

void CreateCatalog(const Call& call, JsonWriter& /*out*/) {
  call.catalog.finder.Authorize(call.caller, call.Bucket(), {"glue:CreateCatalog"});
  if (ReadName(call.body.At("Name")) == kTableBucketsCatalog) {
    Fail(Code::kAlreadyExists, "the catalog {} always exists", kTableBucketsCatalog);
  }
  Fail(Code::kNotImplemented, "CreateCatalog is not implemented: each table bucket is a catalog");
}

constexpr auto kOperations = std::to_array<Operation>({
    {"GetCatalog", GetCatalog},
    {"GetCatalogs", GetCatalogs},
    {"CreateCatalog", CreateCatalog},
});

}  // namespace

std::span<const Operation> CatalogOperations() { return kOperations; }

}  // namespace firn::api::glue

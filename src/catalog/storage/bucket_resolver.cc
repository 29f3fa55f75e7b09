#include "catalog/storage/bucket_resolver.h"

#include <array>

#include "access/policy/policy_authorizer.h"
#include "catalog/grants/rules.h"
#include "catalog/grants/second_way.h"
#include "catalog/resources.h"
#include "catalog/warehouse.h"

namespace firn::catalog {
namespace {

struct UseActions {
  std::string_view in_bucket;
  std::string_view in_warehouse;
};

// In the order of ObjectUse.
constexpr std::array<UseActions, 8> kActions = {{{"s3:GetObject", "s3tables:GetTableData"},
                                                 {"s3:PutObject", "s3tables:PutTableData"},
                                                 {"s3:DeleteObject", "s3tables:PutTableData"},
                                                 {"s3:ListBucket", "s3tables:GetTableData"},
                                                 {"s3:GetBucketLocation", "s3tables:GetTableData"},
                                                 {"s3:ListBucketMultipartUploads", "s3tables:GetTableData"},
                                                 {"s3:ListMultipartUploadParts", "s3tables:GetTableData"},
                                                 {"s3:AbortMultipartUpload", "s3tables:PutTableData"}}};

std::optional<ResolvedBucket> Find(db::Transaction& txn, const std::string& bucket) {
  if (IsWarehouseBucket(bucket)) {
    const std::optional<TableRecord> table = table_rows::FindByWarehouse(txn, "s3://" + bucket);
    if (!table || table->state == State::kErasing) return std::nullopt;
    return ResolvedBucket{table->name.bucket.account, table->name.bucket.region, table};
  }
  std::optional<db::Row> row = txn.QueryOne("SELECT account, region FROM object_buckets WHERE name = $1", {bucket});
  if (!row) return std::nullopt;
  return ResolvedBucket{row->Text(), row->Text()};
}

// What the addresses of all the objects that the use touches start with.
std::string LocationOf(const access::Caller& caller, const objects::ObjectPath& path, ObjectUse use) {
  const auto prefix = caller.facts.find("s3:prefix");
  const bool by_prefix = use == ObjectUse::kList && prefix != caller.facts.end();
  return "s3://" + path.bucket + "/" + (by_prefix ? prefix->second.at(0) : path.key);
}

}  // namespace

access::Resource S3Resource(const objects::ObjectPath& path, const std::string& account) {
  return {"arn:aws:s3:::" + path.bucket + (path.key.empty() ? "" : "/" + path.key), account};
}

ResolvedBucket BucketResolver::Resolve(const access::Caller& caller, const objects::ObjectPath& path,
                                       ObjectUse use) const {
  auto bucket = context_.database.Read([&](db::Transaction& txn) { return Find(txn, path.bucket); });
  if (!bucket) Fail(Code::kNoSuchBucket, "the bucket {} does not exist", Excerpt(path.bucket));
  const UseActions& actions = kActions.at(static_cast<size_t>(use));
  const TableRecord* owner = bucket->table ? &*bucket->table : nullptr;
  const grants::SecondWay way(context_, [&] { return grants::OpensObject(context_, caller, use, owner); });
  access::Resource resource = bucket->table ? ResourceOf(*bucket->table) : S3Resource(path, bucket->account);
  resource.facts[std::string(access::kLocationFact)] = {LocationOf(caller, path, use)};
  if (!bucket->table) resource.facts["aws:RequestedRegion"] = {bucket->region};
  way.Check(caller, bucket->table ? actions.in_warehouse : actions.in_bucket, resource);
  // A dropped one may be registered as a table of its own.
  const bool changes = actions.in_warehouse == "s3tables:PutTableData";
  if (changes && owner != nullptr && owner->state == State::kLive) CheckWritable(*owner, Code::kAccessDenied);
  return std::move(*bucket);
}

}  // namespace firn::catalog

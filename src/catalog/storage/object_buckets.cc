#include "catalog/storage/object_buckets.h"

#include <mutex>

#include "access/policy/resource_policy_rows.h"
#include "catalog/resources.h"
#include "catalog/storage/bucket_resolver.h"
#include "catalog/warehouse.h"

namespace firn::catalog {

bool ObjectBuckets::Create(const access::Caller& caller, const std::string& name, const std::string& region) const {
  CheckObjectBucketName(name);
  context_.authorizer.Check(caller, "s3:CreateBucket", S3Resource({name}, caller.account));
  return context_.database.Write([&](db::Transaction& txn) {
    const std::optional<std::string> owner = OwnerOfBucket(txn, name);
    if (owner && *owner != caller.account) Fail(Code::kAlreadyExists, "the bucket name {} is taken", name);
    if (owner) return false;
    // Tables outlive the bucket that they lay in, and would reach the files of its namesake.
    for (const TableRecord& table : table_rows::FindAllOverlapping(txn, "s3://" + name, 1)) {
      if (table.name.bucket.account == caller.account) continue;
      Fail(Code::kAlreadyExists, "the bucket name {} is taken by another account's tables", name);
    }
    txn.Execute("INSERT INTO object_buckets VALUES ($1, $2, $3, $4)",
                {name, caller.account, region, context_.clock.Now()});
    return true;
  });
}

void ObjectBuckets::Delete(const access::Caller& caller, const std::string& name) {
  if (IsWarehouseBucket(name)) Fail(Code::kAccessDenied, "a table's warehouse goes when the table is deleted");
  const auto no_writes = AwaitWrites(name);
  const auto owner = context_.database.Read([&](db::Transaction& txn) { return OwnerOfBucket(txn, name); });
  if (!owner) Fail(Code::kNoSuchBucket, "the bucket {} does not exist", Excerpt(name));
  context_.authorizer.Check(caller, "s3:DeleteBucket", S3Resource({name}, *owner));
  if (!context_.store.List({.bucket = name, .limit = 1}).entries.empty()) {
    Fail(Code::kNotEmpty, "the bucket {} is not empty", name);
  }
  for (const objects::Upload& upload : context_.store.ListUploads(name)) context_.store.AbortUpload(upload);
  context_.database.Write([&](db::Transaction& txn) {
    txn.Execute("DELETE FROM object_buckets WHERE name = $1", {name});
    access::policy::resource_policy_rows::Remove(txn, S3Resource({name}, *owner).arn);
  });
}

Page<ObjectBucket> ObjectBuckets::List(const access::Caller& caller, const std::optional<std::string>& region,
                                       const PageRequest& page) const {
  context_.authorizer.Check(caller, "s3:ListAllMyBuckets", S3Resource({"*"}, caller.account));
  std::vector<ObjectBucket> buckets;
  context_.database.Read([&](db::Transaction& txn) {
    for (db::Row& row : txn.Query("SELECT name, region, created_at FROM object_buckets WHERE account = $1 AND region = "
                                  "COALESCE($2, region) AND name >= $3 AND name < $4 ORDER BY name LIMIT $5",
                                  {caller.account, region, page.Lowest(), page.Beyond(), page.limit + 1})) {
      buckets.push_back({row.Text(), row.Text(), row.Time()});
    }
  });
  return MakePage(std::move(buckets), page, [](const ObjectBucket& bucket) { return bucket.name; });
}

}  // namespace firn::catalog

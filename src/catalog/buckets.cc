#include "catalog/buckets.h"

#include "access/policy/resource_policy_rows.h"
#include "catalog/grants/second_way.h"
#include "catalog/state/namespace_rows.h"
#include "catalog/state/setting_rows.h"
#include "catalog/state/tag_rows.h"
#include "platform/base/random.h"

namespace firn::catalog {

BucketRecord Buckets::Create(const access::Caller& caller, const BucketName& name, const StringMap& tags,
                             const StringMap& settings) const {
  CheckTableBucketName(name.name);
  finder_.Authorize(caller, name, {"s3tables:CreateTableBucket"});
  if (!tags.empty()) finder_.Authorize(caller, name, {"s3tables:TagResource"});
  BucketRecord record{BucketId(NewUuid()), name, context_.clock.Now()};
  context_.database.Write([&](db::Transaction& txn) {
    if (bucket_rows::Find(txn, name)) Fail(Code::kAlreadyExists, "Table bucket already exists: {}", name.Arn());
    bucket_rows::Insert(txn, record);
    tag_rows::Merge(txn, record.id.value, tags);
    for (const auto& [setting, value] : settings) setting_rows::Put(txn, record.id.value, setting, value);
  });
  return record;
}

BucketRecord Buckets::Get(const access::Caller& caller, const BucketName& name) const {
  finder_.Authorize(caller, name, {"s3tables:GetTableBucket"});
  return context_.database.Read([&](db::Transaction& txn) { return bucket_rows::Get(txn, name); });
}

Page<BucketRecord> Buckets::List(const access::Caller& caller, const std::string& region,
                                 const PageRequest& page) const {
  const auto sight =
      grants::AuthorizeListing(context_, caller, {{caller.account, region, "*"}}, "s3tables:ListTableBuckets");
  return context_.database.Read([&](db::Transaction& txn) {
    const auto list = [&](const PageRequest& next) { return bucket_rows::List(txn, caller.account, region, next); };
    if (!sight) return list(page);
    return grants::FilteredPage(
        page, list, [&](const BucketRecord& one) { return sight->Sees({one.name}); },
        [](const BucketRecord& one) { return one.name.name; });
  });
}

std::vector<std::string> Buckets::Regions(const access::Caller& caller, const std::string& region) const {
  grants::AuthorizeListing(context_, caller, {{caller.account, region, "*"}}, "s3tables:ListTableBuckets");
  return context_.database.Read([&](db::Transaction& txn) { return bucket_rows::Regions(txn, caller.account); });
}

void Buckets::Delete(const access::Caller& caller, const BucketName& name) const {
  finder_.Authorize(caller, name, {"s3tables:DeleteTableBucket"});
  context_.database.Write([&](db::Transaction& txn) {
    const BucketRecord bucket = bucket_rows::Get(txn, name);
    if (!namespace_rows::List(txn, bucket.id, std::nullopt, {.limit = 1}).items.empty()) {
      Fail(Code::kNotEmpty, "Table bucket {} is not empty: delete its namespaces first", name.name);
    }
    bucket_rows::Delete(txn, bucket.id, context_.clock.Now());
    access::policy::resource_policy_rows::Remove(txn, name.Arn());
  });
}

}  // namespace firn::catalog

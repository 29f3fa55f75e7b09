#include "catalog/resource_policies.h"

#include "catalog/default_catalog.h"
#include "catalog/resources.h"
#include "catalog/state/bucket_rows.h"
#include "catalog/storage/bucket_resolver.h"
#include "catalog/warehouse.h"

namespace firn::catalog {
namespace rows = access::policy::resource_policy_rows;

HeldPolicy HeldPolicy::OfTableBucket(const Context& context, const Finder& finder, const access::Caller& caller,
                                     const BucketName& bucket, std::string_view action) {
  finder.Authorize(caller, bucket, {action});
  return {context, bucket.Arn(), [bucket](db::Transaction& txn) { bucket_rows::Get(txn, bucket); }};
}

HeldPolicy HeldPolicy::OfTable(const Context& context, const Finder& finder, const access::Caller& caller,
                               const TableName& table, std::string_view action) {
  const TableArn arn = finder.Table(caller, table, Kind::kTable, {action}).Arn();
  return {context, arn.ToString(), [arn](db::Transaction& txn) {
            if (!table_rows::FindById(txn, arn.id))
              Fail(Code::kNoSuchTable, "Table does not exist: {}", arn.ToString());
          }};
}

HeldPolicy HeldPolicy::OfObjectBucket(const Context& context, const access::Caller& caller, const std::string& bucket,
                                      std::string_view action) {
  const auto owner_in = [bucket](db::Transaction& txn) {
    std::optional<std::string> owner = OwnerOfBucket(txn, bucket);
    if (!owner) Fail(Code::kNoSuchBucket, "the bucket {} does not exist", Excerpt(bucket));
    return std::move(*owner);
  };
  if (IsWarehouseBucket(bucket)) {
    Fail(Code::kNoSuchOperation, "a table's warehouse has no policy of its own: use that of the table");
  }
  const access::Resource resource = S3Resource({bucket}, context.database.Read(owner_in));
  context.authorizer.Check(caller, action, resource);
  if (resource.account != caller.account) {
    Fail(Code::kNoSuchOperation, "only the account that owns the bucket {} can use {}", bucket, action);
  }
  return {context, resource.arn, [owner_in, owner = resource.account](db::Transaction& txn) {
            if (owner_in(txn) != owner) Fail(Code::kConflict, "the bucket was deleted concurrently");
          }};
}

HeldPolicy HeldPolicy::OfGlueCatalog(const Context& context, const access::Caller& caller, const std::string& region,
                                     std::string_view action) {
  const std::string arn = GlueArn({CatalogNamed(caller.account, region, kDefaultCatalog)});
  context.authorizer.Check(caller, action, {arn, caller.account});
  return {context, arn, [](db::Transaction& /*txn*/) {}};
}

HeldPolicy::Policy HeldPolicy::Get() const {
  return context_.database.Read([&](db::Transaction& txn) {
    require_holder_(txn);
    std::optional<Policy> policy = rows::FindToShow(txn, holder_);
    if (!policy) Fail(Code::kNoSuchEntity, "{} has no policy", holder_);
    return std::move(*policy);
  });
}

void HeldPolicy::Put(std::string_view document, const Precondition& precondition) const {
  const Instant now = context_.clock.Now();
  Change(precondition, [&](db::Transaction& txn) { rows::Put(txn, holder_, document, now); });
}

void HeldPolicy::Delete(const Precondition& precondition) const {
  Change(precondition, [&](db::Transaction& txn) { rows::Remove(txn, holder_); });
}

void HeldPolicy::Change(const Precondition& precondition, const db::Database::Work& work) const {
  context_.database.Write([&](db::Transaction& txn) {
    require_holder_(txn);
    if (precondition) precondition(rows::FindToShow(txn, holder_));
    work(txn);
  });
}

}  // namespace firn::catalog

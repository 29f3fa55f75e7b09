#include "catalog/namespaces.h"

#include "catalog/default_catalog.h"
#include "catalog/grants/holdings.h"
#include "catalog/grants/rules.h"
#include "catalog/grants/second_way.h"
#include "catalog/receipts.h"
#include "catalog/state/bucket_rows.h"
#include "catalog/warehouse.h"
#include "platform/base/json_writer.h"
#include "platform/base/random.h"

namespace firn::catalog {
namespace {

void CheckLocation(StringMap& properties, const BucketName& bucket, const std::string& space) {
  const auto location = properties.find(kLocationProperty);
  if (location == properties.end()) return;
  if (location->second == NominalLocation(bucket, space)) {
    properties.erase(location);  // A client may send back what it was shown.
  } else if (IsDefaultCatalog(bucket)) {
    WarehouseAt(location->second);
  } else {
    Fail(Code::kInvalid, "the namespace property location cannot be set: each table gets a warehouse of its own");
  }
}

}  // namespace

std::string NominalLocation(const BucketName& bucket, const std::string& space) {
  return fmt::format("s3://namespaces--table-s3/{}/{}", bucket.name, space);
}

NamespaceRecord Namespaces::Create(const access::Caller& caller, const BucketName& bucket, const std::string& name,
                                   StringMap properties) const {
  finder_.Authorize(caller, TableName{bucket, name}, {"s3tables:CreateNamespace"});
  CheckNamespaceName(bucket, name);
  CheckLocation(properties, bucket, name);
  const Instant now = context_.clock.Now();
  return context_.database.Write([&](db::Transaction& txn) {
    const BucketId bucket_id = bucket_rows::Get(txn, bucket).id;
    if (IsDefaultCatalog(bucket)) bucket_rows::InsertUnlessThere(txn, {bucket_id, bucket, now});
    NamespaceRecord record{NamespaceId(NewUuid()), bucket_id, name, properties, now, caller.account};
    if (const std::string parent = ParentNamespace(name); !parent.empty()) namespace_rows::Get(txn, bucket, parent);
    if (namespace_rows::Find(txn, record.bucket_id, name))
      Fail(Code::kAlreadyExists, "Namespace already exists: {}", name);
    namespace_rows::Insert(txn, record);
    grants::GiveCreator(txn, caller, record);
    LeaveReceipt(txn, caller, now);
    return record;
  });
}

NamespaceRecord Namespaces::Get(const access::Caller& caller, const BucketName& bucket, const std::string& name) const {
  finder_.Authorize(caller, TableName{bucket, name}, {"s3tables:GetNamespace"});
  return context_.database.Read([&](db::Transaction& txn) { return namespace_rows::Get(txn, bucket, name); });
}

Page<NamespaceRecord> Namespaces::List(const access::Caller& caller, const BucketName& bucket,
                                       const std::optional<std::string>& parent, const PageRequest& page) const {
  const auto sight = grants::AuthorizeListing(context_, caller, {bucket}, "s3tables:ListNamespaces");
  if (sight && parent && !sight->Sees({bucket, *parent})) return {};
  return context_.database.Read([&](db::Transaction& txn) {
    if (parent && !parent->empty()) namespace_rows::Get(txn, bucket, *parent);
    const BucketId id = bucket_rows::Get(txn, bucket).id;
    const auto list = [&](const PageRequest& next) { return namespace_rows::List(txn, id, parent, next); };
    if (!sight) return list(page);
    return grants::FilteredPage(
        page, list, [&](const NamespaceRecord& one) { return sight->Sees({bucket, one.name}); },
        [](const NamespaceRecord& one) { return one.name; });
  });
}

void Namespaces::Delete(const access::Caller& caller, const BucketName& bucket, const std::string& name) const {
  finder_.Authorize(caller, TableName{bucket, name}, {"s3tables:DeleteNamespace"});
  context_.database.Write([&](db::Transaction& txn) {
    const NamespaceRecord record = namespace_rows::Get(txn, bucket, name);
    if (table_rows::AnyIn(txn, record.bucket_id, name) ||
        !namespace_rows::List(txn, record.bucket_id, name, {.limit = 1}).items.empty()) {
      Fail(Code::kNotEmpty, "Namespace {} is not empty: drop its tables, views and namespaces first", name);
    }
    namespace_rows::Delete(txn, record.id);
    LeaveReceipt(txn, caller, context_.clock.Now());
  });
}

std::vector<std::string> Namespaces::UpdateProperties(const access::Caller& caller, const BucketName& bucket,
                                                      const std::string& name, const StringMap& updates,
                                                      const std::vector<std::string>& removals) const {
  finder_.Authorize(caller, TableName{bucket, name},
                    {IsDefaultCatalog(bucket) ? "glue:UpdateDatabase" : grants::kUpdateNamespace});
  for (const std::string& key : removals) {
    if (updates.contains(key)) Fail(Code::kContradictory, "the property {} is both set and removed", Excerpt(key));
  }
  return context_.database.Write([&](db::Transaction& txn) {
    NamespaceRecord record = namespace_rows::Get(txn, bucket, name);
    std::vector<std::string> missing;
    for (const std::string& key : removals) {
      if (!record.properties.contains(key)) missing.push_back(key);
    }
    for (const std::string& key : removals) record.properties.erase(key);
    for (const auto& [key, value] : updates) record.properties.insert_or_assign(key, value);
    CheckLocation(record.properties, bucket, name);
    namespace_rows::StoreProperties(txn, record);
    LeaveReceipt(txn, caller, context_.clock.Now(), {.result = JsonWriter().Value(missing).TakeText()});
    return missing;
  });
}

}  // namespace firn::catalog

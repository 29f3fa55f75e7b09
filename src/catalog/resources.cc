#include "catalog/resources.h"

#include "catalog/state/bucket_rows.h"
#include "catalog/state/tag_rows.h"
#include "catalog/warehouse.h"
#include "platform/aws/arn.h"

namespace firn::catalog {
namespace {

void AddName(access::Resource& resource, const char* key, const std::string& name) {
  if (!name.empty() && name != "*") resource.facts[key] = {name};
}

}  // namespace

access::Resource ResourceOf(const TableName& name, const TableId& id) {
  access::Resource resource = TableArn{name.bucket, id}.AsResource();
  AddName(resource, "s3tables:namespace", name.space);
  AddName(resource, "s3tables:tableName", name.name);
  return resource;
}

access::Resource ResourceOf(const TableRecord& table) { return ResourceOf(table.name, table.id); }

access::Resource ResourceFor(std::string_view action, const TableName& name) {
  const bool of_bucket = action == "s3tables:CreateTable" || action == "s3tables:ListTables" || name.name.empty();
  if (!of_bucket) return ResourceOf(name, TableId("*"));
  access::Resource resource = name.bucket.AsResource();
  // AWS gives CreateNamespace no such key.
  if (action != "s3tables:CreateNamespace") AddName(resource, "s3tables:namespace", name.space);
  return resource;
}

StringMap ReadResourceTags(db::Transaction& txn, std::string_view arn) {
  const std::optional<aws::Arn> parsed = aws::Arn::Parse(arn);
  if (!parsed || parsed->service != "s3tables") return tag_rows::Read(txn, std::string(arn));
  const std::vector<std::string_view> parts = Split(parsed->resource, '/');
  if (parts.size() != 2) return tag_rows::Read(txn, std::string(parts.back()));
  const auto bucket = bucket_rows::Find(txn, {parsed->account, parsed->region, std::string(parts.back())});
  return bucket ? tag_rows::Read(txn, bucket->id.value) : StringMap();
}

std::optional<std::string> OwnerOfBucket(db::Transaction& txn, const std::string& bucket) {
  if (IsWarehouseBucket(bucket)) {
    const std::optional<TableRecord> table = table_rows::FindByWarehouse(txn, "s3://" + bucket);
    return table ? std::optional(table->name.bucket.account) : std::nullopt;
  }
  std::optional<db::Row> row = txn.QueryOne("SELECT account FROM object_buckets WHERE name = $1", {bucket});
  return row ? std::optional(row->Text()) : std::nullopt;
}

}  // namespace firn::catalog

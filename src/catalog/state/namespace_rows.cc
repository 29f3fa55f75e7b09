#include "catalog/state/namespace_rows.h"

#include "catalog/state/bucket_rows.h"
#include "platform/base/error.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"

namespace firn::catalog::namespace_rows {
namespace {

constexpr size_t kMaxPropertiesBytes = 256 << 10;

std::string PrintProperties(const StringMap& properties) {
  std::string text = JsonWriter().Value(properties).TakeText();
  if (text.size() > kMaxPropertiesBytes) {
    Fail(Code::kInvalid, "a namespace's properties may take {} bytes in all", kMaxPropertiesBytes);
  }
  return text;
}

StringMap ParseProperties(const std::string& text) {
  const JsonDocument document(text);
  return document.root().As<StringMap>();
}

std::vector<NamespaceRecord> Select(db::Transaction& txn, const std::string& condition, db::Parameters parameters) {
  std::vector<NamespaceRecord> records;
  for (db::Row& row :
       txn.Query("SELECT id, bucket_id, name, properties, created_at, created_by FROM namespaces WHERE " + condition,
                 parameters)) {
    records.push_back({NamespaceId(row.Text()), BucketId(row.Text()), row.Text(), ParseProperties(row.Text()),
                       row.Time(), row.Text()});
  }
  return records;
}

}  // namespace

std::optional<NamespaceRecord> Find(db::Transaction& txn, const BucketId& bucket, const std::string& name) {
  std::vector<NamespaceRecord> records = Select(txn, "bucket_id = $1 AND name = $2", {bucket, name});
  return records.empty() ? std::nullopt : std::optional(std::move(records.front()));
}

NamespaceRecord Get(db::Transaction& txn, const BucketName& bucket, const std::string& name) {
  std::optional<NamespaceRecord> record = Find(txn, bucket_rows::Get(txn, bucket).id, name);
  if (!record) Fail(Code::kNoSuchNamespace, "Namespace does not exist: {}", Excerpt(name));
  return std::move(*record);
}

Page<NamespaceRecord> List(db::Transaction& txn, const BucketId& bucket, const std::optional<std::string>& parent,
                           const PageRequest& page) {
  const std::string condition = "bucket_id = $1 AND name >= $2 AND name < $3 ORDER BY name LIMIT $4";
  auto records = Select(txn, parent ? "parent = $5 AND " + condition : condition,
                        {bucket, page.Lowest(), page.Beyond(), page.limit + 1, parent});
  return MakePage(std::move(records), page, [](const NamespaceRecord& record) { return record.name; });
}

void Insert(db::Transaction& txn, const NamespaceRecord& record) {
  txn.Execute("INSERT INTO namespaces VALUES ($1, $2, $3, $4, $5, $6, $7)",
              {record.id, record.bucket_id, record.name, ParentNamespace(record.name),
               PrintProperties(record.properties), record.created_at, record.created_by});
}

void StoreProperties(db::Transaction& txn, const NamespaceRecord& record) {
  txn.Execute("UPDATE namespaces SET properties = $2 WHERE id = $1", {record.id, PrintProperties(record.properties)});
}

void Delete(db::Transaction& txn, const NamespaceId& id) { txn.Execute("DELETE FROM namespaces WHERE id = $1", {id}); }

}  // namespace firn::catalog::namespace_rows

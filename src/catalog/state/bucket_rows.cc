#include "catalog/state/bucket_rows.h"

#include "catalog/default_catalog.h"
#include "platform/base/error.h"

namespace firn::catalog::bucket_rows {

std::optional<BucketRecord> Find(db::Transaction& txn, const BucketName& name) {
  if (IsDefaultCatalog(name)) return BucketRecord{BucketId(GlueArn({name})), name};
  std::optional<db::Row> row = txn.QueryOne(
      "SELECT id, created_at FROM table_buckets WHERE account = $1 AND region = $2 AND name = $3 AND deleted_at IS "
      "NULL",
      {name.account, name.region, name.name});
  if (!row) return std::nullopt;
  return BucketRecord{BucketId(row->Text()), name, row->Time()};
}

BucketRecord Get(db::Transaction& txn, const BucketName& name) {
  std::optional<BucketRecord> record = Find(txn, name);
  if (!record) Fail(Code::kNoSuchBucket, "Table bucket does not exist: {}", name.Arn());
  return std::move(*record);
}

Page<BucketRecord> List(db::Transaction& txn, const std::string& account, const std::string& region,
                        const PageRequest& page) {
  std::vector<BucketRecord> records;
  for (db::Row& row : txn.Query("SELECT id, name, created_at FROM table_buckets WHERE account = $1 AND region = $2 AND "
                                "name >= $3 AND name < $4 AND name <> $6 AND deleted_at IS NULL ORDER BY name LIMIT $5",
                                {account, region, page.Lowest(), page.Beyond(), page.limit + 1, kDefaultCatalog})) {
    records.push_back({BucketId(row.Text()), {account, region, row.Text()}, row.Time()});
  }
  return MakePage(std::move(records), page, [](const BucketRecord& record) { return record.name.name; });
}

std::vector<std::string> Regions(db::Transaction& txn, const std::string& account) {
  std::vector<std::string> regions;
  for (db::Row& row : txn.Query("SELECT DISTINCT region FROM table_buckets WHERE account = $1 AND name <> $2 AND "
                                "deleted_at IS NULL ORDER BY region",
                                {account, kDefaultCatalog})) {
    regions.push_back(row.Text());
  }
  return regions;
}

void Insert(db::Transaction& txn, const BucketRecord& record) {
  txn.Execute("INSERT INTO table_buckets (id, account, region, name, created_at) VALUES ($1, $2, $3, $4, $5)",
              {record.id, record.name.account, record.name.region, record.name.name, record.created_at});
}

void InsertUnlessThere(db::Transaction& txn, const BucketRecord& record) {
  if (!txn.QueryOne("SELECT 1 FROM table_buckets WHERE id = $1", {record.id})) Insert(txn, record);
}

void Delete(db::Transaction& txn, const BucketId& id, Instant at) {
  txn.Execute("UPDATE table_buckets SET deleted_at = $2 WHERE id = $1", {id, at});
}

}  // namespace firn::catalog::bucket_rows

#pragma once

#include <optional>

#include "catalog/names.h"
#include "catalog/paging.h"
#include "platform/db/database.h"

namespace firn::catalog {

struct BucketRecord {
  BucketId id;
  BucketName name;
  Instant created_at;
};

// The statements on `table_buckets`. Deleted buckets are never found. A default catalog always is, but is not listed.
namespace bucket_rows {

std::optional<BucketRecord> Find(db::Transaction& txn, const BucketName& name);
// Fails with kNoSuchBucket.
BucketRecord Get(db::Transaction& txn, const BucketName& name);
Page<BucketRecord> List(db::Transaction& txn, const std::string& account, const std::string& region,
                        const PageRequest& page);
std::vector<std::string> Regions(db::Transaction& txn, const std::string& account);

void Insert(db::Transaction& txn, const BucketRecord& record);
// A default catalog gets its row with its first namespace.
void InsertUnlessThere(db::Transaction& txn, const BucketRecord& record);
void Delete(db::Transaction& txn, const BucketId& id, Instant at);

}  // namespace bucket_rows
}  // namespace firn::catalog

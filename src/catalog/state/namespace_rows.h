#pragma once

#include <optional>
#include <string>

#include "catalog/names.h"
#include "catalog/paging.h"
#include "platform/base/text.h"
#include "platform/db/database.h"

namespace firn::catalog {

struct NamespaceRecord {
  NamespaceId id;
  BucketId bucket_id;
  std::string name;
  StringMap properties;
  Instant created_at;
  std::string created_by;
};

// The statements on `namespaces`.
namespace namespace_rows {

std::optional<NamespaceRecord> Find(db::Transaction& txn, const BucketId& bucket, const std::string& name);
// Fails with kNoSuchBucket or kNoSuchNamespace.
NamespaceRecord Get(db::Transaction& txn, const BucketName& bucket, const std::string& name);
// The children of `parent`, which is empty for the top level; without a parent, those of all levels.
Page<NamespaceRecord> List(db::Transaction& txn, const BucketId& bucket, const std::optional<std::string>& parent,
                           const PageRequest& page);
void Insert(db::Transaction& txn, const NamespaceRecord& record);
void StoreProperties(db::Transaction& txn, const NamespaceRecord& record);
void Delete(db::Transaction& txn, const NamespaceId& id);

}  // namespace namespace_rows
}  // namespace firn::catalog

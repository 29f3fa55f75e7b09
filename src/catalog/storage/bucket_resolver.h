#pragma once

#include <optional>
#include <string>

#include "catalog/context.h"
#include "catalog/state/table_rows.h"

namespace firn::catalog {

enum class ObjectUse { kRead, kWrite, kDelete, kList, kLocate, kListUploads, kListParts, kAbortUpload };

// What an S3 bucket name stands for.
struct ResolvedBucket {
  std::string account;
  std::string region;
  std::optional<TableRecord> table;  // Set for a warehouse, unless it is being erased.
};

class BucketResolver {
 public:
  explicit BucketResolver(const Context& context) : context_(context) {}

  // Finds the bucket and checks the action for that use: S3's in an ordinary bucket, and the table's GetTableData or
  // PutTableData in a warehouse. The key is empty for a use of the whole bucket. Fails with kNoSuchBucket.
  ResolvedBucket Resolve(const access::Caller& caller, const objects::ObjectPath& path, ObjectUse use) const;

 private:
  Context context_;
};

access::Resource S3Resource(const objects::ObjectPath& path, const std::string& account);

}  // namespace firn::catalog

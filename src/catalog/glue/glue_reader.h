#pragma once

#include <optional>
#include <string>

#include "catalog/glue/description.h"
#include "catalog/state/bucket_rows.h"
#include "catalog/state/namespace_rows.h"

namespace firn::catalog {

struct Catalog;

// The catalog as Glue shows it. Each operation checks Glue's action, and in a table bucket that of S3 Tables too.
// Names must be in lower case.
class GlueReader {
 public:
  explicit GlueReader(Catalog& catalog) : catalog_(catalog) {}

  BucketRecord GetCatalog(const access::Caller& caller, const BucketName& bucket) const;
  // The caller's table buckets. The action is checked on `root`.
  Page<BucketRecord> ListCatalogs(const access::Caller& caller, const BucketName& root, const PageRequest& page) const;

  NamespaceRecord GetDatabase(const access::Caller& caller, const BucketName& bucket, const std::string& name) const;
  Page<NamespaceRecord> ListDatabases(const access::Caller& caller, const BucketName& bucket,
                                      const PageRequest& page) const;

  // Tables and views alike.
  GlueTable GetTable(const access::Caller& caller, const TableName& name) const;
  Page<GlueTable> ListTables(const access::Caller& caller, const BucketName& bucket, const std::string& database,
                             const PageRequest& page) const;
  void CheckTableExists(const access::Caller& caller, const TableName& name, std::string_view action) const;

  // The newest first. A table bucket keeps only the current one.
  Page<GlueTable> ListVersions(const access::Caller& caller, const TableName& name, const PageRequest& page) const;
  // Fails with kNoSuchObject.
  GlueTable GetVersion(const access::Caller& caller, const TableName& name, std::optional<int64_t> version) const;

 private:
  Catalog& catalog_;
};

}  // namespace firn::catalog

#pragma once

#include <optional>
#include <string>

#include "catalog/catalog.h"
#include "catalog/glue/description.h"

namespace firn::catalog {

struct GlueUpdate {
  std::optional<int64_t> version;  // The one that the client saw.
  Annotations annotations;         // Their parameters name the metadata file.
  std::optional<std::string> view_text;
  bool skips_archive = false;
};

// Glue's changes to the catalog. Each checks Glue's action, and in a table bucket that of S3 Tables too.
class GlueWriter {
 public:
  explicit GlueWriter(Catalog& catalog) : catalog_(catalog) {}

  void CreateDatabase(const access::Caller& caller, const BucketName& bucket, const std::string& name,
                      const StringMap& properties) const;
  // Replaces all the properties.
  void UpdateDatabase(const access::Caller& caller, const BucketName& bucket, const std::string& name,
                      const StringMap& properties) const;
  // In the default catalog its tables are deleted first.
  void DeleteDatabase(const access::Caller& caller, const BucketName& bucket, const std::string& name) const;

  // As Commits::Create.
  void CreateTable(const access::Caller& caller, const TableName& name,
                   std::optional<iceberg::TableDefinition> definition, const std::optional<std::string>& location,
                   const Annotations& annotations) const;
  // On the current file of a table in the same catalog, this only gives that table a second name. It can be read by
  // that, and takes it when its first is deleted.
  void RegisterTable(const access::Caller& caller, const TableName& name, const std::string& metadata_location,
                     const Annotations& annotations) const;
  // Fails with kConflict unless the version, or without one previous_metadata_location, shows that the client built on
  // the current metadata. Repeating an update that landed changes nothing.
  void UpdateTable(const access::Caller& caller, const TableName& name, const GlueUpdate& update) const;
  // A table of the default catalog leaves its files.
  void DeleteTable(const access::Caller& caller, const TableName& name) const;
  // Only an earlier version. Fails with kNoSuchObject.
  void DeleteVersion(const access::Caller& caller, const TableName& name, int64_t version,
                     std::string_view action) const;

 private:
  bool GiveSecondName(const access::Caller& caller, const TableName& name, const std::string& metadata_location) const;
  bool TakeSecondName(const access::Caller& caller, LockedTable& table) const;

  Catalog& catalog_;
};

}  // namespace firn::catalog

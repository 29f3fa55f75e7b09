#include "catalog/glue/glue_reader.h"

#include "catalog/default_catalog.h"
#include "catalog/glue/describer.h"

namespace firn::catalog {
namespace {

TableRecord FindToShow(Catalog& catalog, const access::Caller& caller, const TableName& name, std::string_view action) {
  if (IsDefaultCatalog(name.bucket)) return catalog.finder.Table(caller, name, std::nullopt, {action});
  return catalog.finder.Table(caller, name, std::nullopt, {action, "s3tables:GetTableMetadataLocation"});
}

std::vector<version_rows::Version> VersionsOf(Catalog& catalog, const TableRecord& table) {
  return catalog.context.database.Read([&](db::Transaction& txn) { return version_rows::List(txn, table); });
}

}  // namespace

BucketRecord GlueReader::GetCatalog(const access::Caller& caller, const BucketName& bucket) const {
  catalog_.finder.Authorize(caller, bucket, {"glue:GetCatalog"});
  return catalog_.buckets.Get(caller, bucket);
}

Page<BucketRecord> GlueReader::ListCatalogs(const access::Caller& caller, const BucketName& root,
                                            const PageRequest& page) const {
  catalog_.finder.Authorize(caller, root, {"glue:GetCatalogs"});
  return catalog_.buckets.List(caller, root.region, page);
}

NamespaceRecord GlueReader::GetDatabase(const access::Caller& caller, const BucketName& bucket,
                                        const std::string& name) const {
  catalog_.finder.Authorize(caller, TableName{bucket, name}, {"glue:GetDatabase"});
  return catalog_.namespaces.Get(caller, bucket, name);
}

Page<NamespaceRecord> GlueReader::ListDatabases(const access::Caller& caller, const BucketName& bucket,
                                                const PageRequest& page) const {
  catalog_.finder.Authorize(caller, bucket, {"glue:GetDatabases"});
  return catalog_.namespaces.List(caller, bucket, std::nullopt, page);
}

GlueTable GlueReader::GetTable(const access::Caller& caller, const TableName& name) const {
  std::optional<TableRecord> renamed = FindBySecondName(catalog_, name);
  if (!renamed) return DescribeForGlue(catalog_, FindToShow(catalog_, caller, name, "glue:GetTable"));
  catalog_.finder.Authorize(caller, name, {"glue:GetTable"});
  catalog_.finder.TableEvenIfDropped(caller, renamed->id, {"s3tables:GetTableMetadataLocation"});
  renamed->name = name;
  return DescribeForGlue(catalog_, *renamed);
}

Page<GlueTable> GlueReader::ListTables(const access::Caller& caller, const BucketName& bucket,
                                       const std::string& database, const PageRequest& page) const {
  catalog_.finder.Authorize(caller, TableName{bucket, database, "*"}, {"glue:GetTables"});
  const Page<TableRecord> records = catalog_.tables.List(caller, bucket, database, std::nullopt, page);
  Page<GlueTable> tables{.next_token = records.next_token};
  for (const TableRecord& record : records.items) {
    try {
      FindToShow(catalog_, caller, record.name, "glue:GetTables");
    } catch (const Error& error) {
      if (error.code() == Code::kAccessDenied || error.code() == Code::kNoSuchTable) continue;
      throw;
    }
    tables.items.push_back(DescribeForGlue(catalog_, record));
  }
  return tables;
}

void GlueReader::CheckTableExists(const access::Caller& caller, const TableName& name, std::string_view action) const {
  FindToShow(catalog_, caller, name, action);
}

Page<GlueTable> GlueReader::ListVersions(const access::Caller& caller, const TableName& name,
                                         const PageRequest& page) const {
  const TableRecord table = FindToShow(catalog_, caller, name, "glue:GetTableVersions");
  const int64_t before = ParseInteger(page.After()).value_or(INT64_MAX);
  Page<GlueTable> found;
  for (const version_rows::Version& version : VersionsOf(catalog_, table)) {
    if (version.record.revision >= before) continue;
    if (found.items.size() == page.limit) {
      found.next_token = PageToken(std::to_string(found.items.back().record.revision));
      break;
    }
    found.items.push_back(DescribeForGlue(catalog_, version, version.record.revision == table.revision));
  }
  return found;
}

GlueTable GlueReader::GetVersion(const access::Caller& caller, const TableName& name,
                                 std::optional<int64_t> version) const {
  const TableRecord table = FindToShow(catalog_, caller, name, "glue:GetTableVersion");
  const int64_t wanted = version.value_or(table.revision);
  for (const version_rows::Version& one : VersionsOf(catalog_, table)) {
    if (one.record.revision == wanted) return DescribeForGlue(catalog_, one, wanted == table.revision);
  }
  Fail(Code::kNoSuchObject, "{} has no version {}", name.ToString(), wanted);
}

}  // namespace firn::catalog

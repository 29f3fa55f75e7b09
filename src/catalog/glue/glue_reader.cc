#include "catalog/glue/glue_reader.h"

#include "catalog/default_catalog.h"
#include "catalog/glue/describer.h"
#include "catalog/grants/admission.h"

namespace firn::catalog {
namespace {

grants::Admission FindToShow(Catalog& catalog, const access::Caller& caller, const TableName& name,
                             std::string_view action) {
  return grants::AdmitToGlue(catalog.context, catalog.finder, caller, name, action);
}

// Leaves out what the caller's grants do not show. A client's own parameters may name any column.
GlueTable Redact(GlueTable table, const grants::Admission& admission) {
  if (admission.reads_files) return table;
  table.location.reset();
  std::erase_if(table.parameters, [&](const auto& one) {
    return admission.cells ? one.first != kTableTypeParameter
                           : one.first == kMetadataParameter || one.first == kPreviousMetadataParameter;
  });
  std::erase_if(table.columns, [&](const GlueColumn& column) {
    return !admission.Shows(iceberg::FieldId(ParseInteger<int32_t>(column.parameters.at("iceberg.field.id")).value()));
  });
  return table;
}

GlueTable Describe(Catalog& catalog, const grants::Admission& admission) {
  return Redact(DescribeForGlue(catalog, admission.record), admission);
}

// An earlier version may be another table's metadata, where the granted field ids mean other columns.
std::vector<version_rows::Version> VersionsOf(Catalog& catalog, const grants::Admission& admission) {
  const TableRecord& table = admission.record;
  auto versions = catalog.context.database.Read([&](db::Transaction& txn) { return version_rows::List(txn, table); });
  if (admission.cells) std::erase_if(versions, [&](const auto& one) { return one.record.revision != table.revision; });
  return versions;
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
  if (!renamed) return Describe(catalog_, FindToShow(catalog_, caller, name, "glue:GetTable"));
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
  // A table that is left out is no denial to audit.
  access::Caller quiet = caller;
  quiet.trail.reset();
  for (const TableRecord& record : records.items) {
    try {
      tables.items.push_back(Describe(catalog_, FindToShow(catalog_, quiet, record.name, "glue:GetTables")));
    } catch (const Error& error) {
      const Code code = error.code();
      if (code != Code::kAccessDenied && code != Code::kOtherAccount && code != Code::kNoSuchTable) throw;
    }
  }
  return tables;
}

void GlueReader::CheckTableExists(const access::Caller& caller, const TableName& name, std::string_view action) const {
  FindToShow(catalog_, caller, name, action);
}

Page<GlueTable> GlueReader::ListVersions(const access::Caller& caller, const TableName& name,
                                         const PageRequest& page) const {
  const grants::Admission admission = FindToShow(catalog_, caller, name, "glue:GetTableVersions");
  const int64_t before = ParseInteger(page.After()).value_or(INT64_MAX);
  Page<GlueTable> found;
  for (const version_rows::Version& version : VersionsOf(catalog_, admission)) {
    if (version.record.revision >= before) continue;
    if (found.items.size() == page.limit) {
      found.next_token = PageToken(std::to_string(found.items.back().record.revision));
      break;
    }
    const bool is_current = version.record.revision == admission.record.revision;
    found.items.push_back(Redact(DescribeForGlue(catalog_, version, is_current), admission));
  }
  return found;
}

GlueTable GlueReader::GetVersion(const access::Caller& caller, const TableName& name,
                                 std::optional<int64_t> version) const {
  const grants::Admission admission = FindToShow(catalog_, caller, name, "glue:GetTableVersion");
  const int64_t current = admission.record.revision;
  const int64_t wanted = version.value_or(current);
  for (const version_rows::Version& one : VersionsOf(catalog_, admission)) {
    if (one.record.revision == wanted) return Redact(DescribeForGlue(catalog_, one, wanted == current), admission);
  }
  Fail(Code::kNoSuchObject, "{} has no version {}", name.ToString(), wanted);
}

}  // namespace firn::catalog

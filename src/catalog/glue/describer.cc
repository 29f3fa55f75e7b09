#include "catalog/glue/describer.h"

#include <algorithm>

#include "catalog/default_catalog.h"
#include "catalog/glue/hive_types.h"
#include "catalog/glue/view_types.h"
#include "catalog/state/setting_rows.h"
#include "platform/base/encoding.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"

namespace firn::catalog {
namespace {

constexpr size_t kMaxAnnotationBytes = 256 << 10;

// These are derived whenever the table is shown.
StringMap OwnParameters(StringMap parameters) {
  std::erase_if(parameters, [](const auto& one) {
    return one.first == kTableTypeParameter || one.first == kMetadataParameter ||
           one.first == kPreviousMetadataParameter || one.first.starts_with("iceberg.field.");
  });
  return parameters;
}

std::optional<std::string> CommentIn(const StringMap& properties) {
  const auto found = properties.find(kCommentProperty);
  return found == properties.end() ? std::nullopt : std::optional(found->second);
}

std::vector<GlueColumn> ColumnsOf(const iceberg::Schema& schema) {
  std::vector<GlueColumn> columns;
  columns.reserve(schema.fields.size());
  for (const iceberg::Field& field : schema.fields) {
    columns.push_back({field.name,
                       HiveTypeName(field.type),
                       field.doc,
                       {{"iceberg.field.id", std::to_string(field.id.value)},
                        {"iceberg.field.optional", field.required ? "false" : "true"},
                        {"iceberg.field.current", "true"}}});
  }
  return columns;
}

void AddMetadata(GlueTable& table, const TableVersion& version) {
  const iceberg::TableMetadata& metadata = version.metadata;
  table.location = metadata.location;
  table.description = CommentIn(metadata.properties);
  table.columns = ColumnsOf(metadata.CurrentSchema());
  if (version.location != table.record.metadata_location || metadata.metadata_log.empty()) return;
  table.parameters.emplace(kPreviousMetadataParameter, metadata.metadata_log.back().metadata_file);
}

void AddView(GlueTable& table, const iceberg::ViewMetadata& view) {
  const iceberg::ViewVersion* version = view.FindVersion(view.current_version_id);
  if (version == nullptr) return;
  table.description = CommentIn(view.properties);
  for (const iceberg::Schema& schema : view.schemas) {
    if (schema.id == version->schema_id) table.columns = ColumnsOf(schema);
  }
  const auto trino = std::ranges::find(version->representations, "trino", &iceberg::ViewRepresentation::dialect);
  if (trino == version->representations.end()) return;
  const std::vector<std::string> types = ExactTypesOf(*version);
  JsonWriter out;
  out.BeginObject().Member("originalSql", trino->sql).Member("catalog", version->default_catalog);
  out.Member("schema", Join(version->default_namespace, ".")).BeginArray("columns");
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const GlueColumn& column = table.columns[i];
    out.BeginObject().Member("name", column.name).Member("type", i < types.size() ? types[i] : column.type).EndObject();
  }
  table.view_text = fmt::format("/* Presto View: {} */", ToBase64(out.EndArray().EndObject().TakeText()));
  table.parameters.emplace("presto_view", "true");
}

// Where the metadata has a comment too, the later word counts.
void Annotate(GlueTable& table, const Json& annotations) {
  const bool is_latest = annotations.Get<std::string>("location") == table.record.metadata_location;
  const auto choose = [&](std::optional<std::string>& comment, const Json& given) {
    if (given.Find("comment") && (is_latest || !comment)) comment = given.Get<std::string>("comment");
  };
  choose(table.description, annotations);
  table.owner = annotations.Optional<std::string>("owner");
  table.parameters.merge(annotations.Get<StringMap>("parameters"));
  for (const Json& given : annotations.At("columns").Items()) {
    const auto column = std::ranges::find(table.columns, given.Get<std::string_view>("name"), &GlueColumn::name);
    if (column == table.columns.end()) continue;
    choose(column->comment, given);
    column->parameters.merge(given.Get<StringMap>("parameters"));
  }
}

}  // namespace

std::string PrintAnnotations(const Annotations& annotations, const std::string& metadata_location) {
  JsonWriter out;
  out.BeginObject().Member("location", metadata_location).Member("comment", annotations.description);
  out.Member("owner", annotations.owner).Member("parameters", OwnParameters(annotations.parameters));
  out.BeginArray("columns");
  for (const GlueColumn& column : annotations.columns) {
    const StringMap parameters = OwnParameters(column.parameters);
    if (!column.comment && parameters.empty()) continue;
    out.BeginObject().Member("name", column.name).Member("comment", column.comment);
    out.Member("parameters", parameters).EndObject();
  }
  std::string text = out.EndArray().EndObject().TakeText();
  if (text.size() > kMaxAnnotationBytes) {
    Fail(Code::kInvalid, "a table's parameters and comments may take {} bytes in all", kMaxAnnotationBytes);
  }
  return text;
}

GlueTable DescribeForGlue(Catalog& catalog, const version_rows::Version& version, bool is_current) {
  const TableRecord& record = version.record;
  GlueTable table{.record = record, .type = "VIRTUAL_VIEW"};
  if (record.kind == Kind::kTable) {
    table.type = IsDefaultCatalog(record.name.bucket) ? "EXTERNAL_TABLE" : "customer";
    table.location = record.warehouse;
    table.parameters.emplace(kTableTypeParameter, "ICEBERG");
  }
  try {
    objects::ObjectStore& store = catalog.context.store;
    if (record.kind == Kind::kView) {
      AddView(table, ReadViewFile(store, record.metadata_location.value(), Blame::kStore).metadata);
    } else if (const std::optional<std::string>& file = record.metadata_location) {
      table.parameters.emplace(kMetadataParameter, *file);
      AddMetadata(table, *(is_current ? catalog.versions.Current(record) : ReadTableFile(store, *file, Blame::kStore)));
    }
  } catch (const Error& error) {
    // dbt deletes a table's files before the table. And one damaged table must not hide its neighbours.
    if (error.code() == Code::kInternal) throw;
  }
  if (version.annotations) {
    const JsonDocument annotations(*version.annotations);
    Annotate(table, annotations.root());
  }
  return table;
}

GlueTable DescribeForGlue(Catalog& catalog, const TableRecord& table) {
  const auto read = [&](db::Transaction& txn) { return setting_rows::Find(txn, table.id.value, kAnnotationsSetting); };
  return DescribeForGlue(catalog, {table, catalog.context.database.Read(read)}, /*is_current=*/true);
}

std::optional<TableRecord> FindBySecondName(Catalog& catalog, const TableName& name) {
  return catalog.context.database.Read([&](db::Transaction& txn) {
    const std::optional<TableId> id = second_names::Find(txn, name);
    return id ? table_rows::FindById(txn, *id) : std::nullopt;
  });
}

}  // namespace firn::catalog

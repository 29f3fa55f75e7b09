#include "sql/statements/views.h"

#include "catalog/default_catalog.h"
#include "catalog/glue/view_types.h"
#include "platform/base/json_writer.h"
#include "sql/statements/columns.h"
#include "sql/statements/handlers.h"
#include "sql/statements/planner.h"
#include "sql/syntax/parser.h"
#include "sql/types/forms.h"

namespace firn::sql::statements {
namespace {

constexpr std::string_view kDialect = "trino";

std::vector<RelationColumn> ColumnsOf(const iceberg::ViewMetadata& view, const iceberg::ViewVersion& version,
                                      Position at) {
  const iceberg::Schema* schema = view.schemas.FindLast([&](const auto& one) { return one.id == version.schema_id; });
  if (schema == nullptr) Fail(Code::kCorrupt, "the view lacks its schema {}", version.schema_id);
  const std::vector<std::string> exact = catalog::ExactTypesOf(version);
  std::vector<RelationColumn> columns;
  for (const iceberg::Field& field : schema->fields) {
    const bool is_exact = exact.size() == schema->fields.size();
    columns.push_back(
        {AsciiLower(field.name), is_exact ? ResolveType(ParseType(exact[columns.size()])) : TypeOf(field, at)});
  }
  return columns;
}

iceberg::Type NearestStoredType(const Type& type) {
  try {
    return ToIceberg(type, {});
  } catch (const Error&) {
    return {iceberg::TypeKind::kString};
  }
}

iceberg::ViewChange DefinitionOf(const Context& context, const CreateView& create,
                                 const std::vector<OutputColumn>& columns) {
  iceberg::Schema schema;
  iceberg::FieldId last;
  std::vector<std::string> types;
  for (const OutputColumn& column : columns) {
    if (column.type.Contains(TypeKind::kUnknown)) {
      Refuse("COLUMN_TYPE_UNKNOWN", create.query.at, "Column type is unknown: {}", column.name);
    }
    AppendColumn(schema.fields, {.name = column.name, .type = NearestStoredType(column.type)}, last, create.query.at);
    types.push_back(column.type.Name());
  }
  const iceberg::ViewVersion version{
      .timestamp_ms = EpochMillis(context.now),
      .schema_id = iceberg::SchemaId(iceberg::kLastAdded),
      .summary = {{"engine-name", "firn"},
                  {std::string(catalog::kExactTypesKey), JsonWriter().Value(types).TakeText()}},
      .representations = {{.type = "sql", .dialect = std::string(kDialect), .sql = create.text}},
      .default_catalog = context.CatalogName(),
      .default_namespace = {context.DatabaseName()}};
  iceberg::ViewChange change{.updates = {iceberg::AddSchema{std::move(schema)}, iceberg::AddViewVersion{version},
                                         iceberg::SetCurrentViewVersion{iceberg::ViewVersionId(iceberg::kLastAdded)}}};
  const std::string comment(catalog::kCommentProperty);
  change.updates.emplace_back(iceberg::RemoveProperties{{comment}});
  if (create.comment) change.updates.emplace_back(iceberg::SetProperties{{{comment, *create.comment}}});
  return change;
}

}  // namespace

Relation LoadView(const Context& context, const Name& name) {
  const catalog::TableName view_name = context.TableOf(name);
  const iceberg::ViewMetadata view = context.catalog.views.Load(context.caller, view_name).metadata;
  const iceberg::ViewVersion* version = view.FindVersion(view.current_version_id);
  if (version == nullptr) Fail(Code::kCorrupt, "the view lacks its version {}", view.current_version_id);
  const auto text = std::ranges::find_if(version->representations, [](const iceberg::ViewRepresentation& one) {
    return one.sql && EqualsIgnoringCase(one.dialect.value_or(""), kDialect);
  });
  if (text == version->representations.end()) {
    Refuse("NOT_SUPPORTED", name.at, "The view '{}' has no text in Trino's dialect", TextOf(context.Qualified(name)));
  }
  // Another engine knows the view's own catalog by a name of its own.
  std::string home = AsciiLower(version->default_catalog.value_or(""));
  if (!version->summary.contains(catalog::kExactTypesKey)) home = AsciiLower(CatalogName(view_name.bucket));
  return {.columns = ColumnsOf(view, *version, name.at),
          .view = ViewDefinition{text->sql.value(), home, AsciiLower(Join(version->default_namespace, "."))}};
}

void Run(Context& context, const CreateView& create) {
  const Position at = create.name.at;
  if (!context.parameters.empty()) Refuse("NOT_SUPPORTED", at, "A view cannot have parameters");
  const catalog::TableName name = context.TableOf(create.name);
  Planner planner(context);
  const std::vector<OutputColumn> columns = NamedColumns(planner.Translate(create.query).columns, {}, create.query.at);
  if (planner.HasExpanded(context.Qualified(create.name)))
    Refuse("VIEW_IS_RECURSIVE", at, "The view would read itself");
  const iceberg::ViewChange change = DefinitionOf(context, create, columns);

  const auto holder = create.or_replace ? context.Find(create.name, catalog::kCommitActions) : std::nullopt;
  if (holder && holder->kind == catalog::Kind::kView) {
    context.catalog.views.Commit(context.caller, name, change);
  } else {
    context.catalog.views.Create(context.caller, name, change);
  }
}

}  // namespace firn::sql::statements

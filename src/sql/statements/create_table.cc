#include "catalog/default_catalog.h"
#include "catalog/staged_table.h"
#include "sql/statements/columns.h"
#include "sql/statements/draft.h"
#include "sql/statements/handlers.h"
#include "sql/statements/planner.h"
#include "sql/statements/properties.h"
#include "sql/syntax/parser.h"
#include "sql/types/forms.h"

namespace firn::sql::statements {
namespace {

using iceberg::TableDefinition;

TableDefinition Define(iceberg::Schema schema, const std::vector<PartitionTerm>& partitioning,
                       const std::vector<Property>& properties, const std::optional<std::string>& comment,
                       Position at) {
  TableDefinition definition{.schema = std::move(schema), .properties = ToIcebergProperties(properties)};
  for (const PartitionTerm& term : partitioning) {
    AppendPartitionField(definition.spec, PartitionFieldOf(term, definition.schema), definition.schema, term.at);
  }
  if (comment) definition.properties[std::string(catalog::kCommentProperty)] = *comment;
  CheckWritable(Apply({}, CreationUpdates(definition), {}), at);
  return definition;
}

// The properties of a CTAS that plain CREATE TABLE has clauses for, and the rest.
struct Options {
  std::optional<std::string> location;
  std::vector<PartitionTerm> partitioning;
  std::vector<Property> properties;
};

std::vector<PartitionTerm> ReadPartitioning(const Expr& array) {
  const auto is_text = [](const Expr& one) { return one.kind == Expr::Kind::kString; };
  if (array.kind != Expr::Kind::kArray || !std::ranges::all_of(array.children, is_text)) {
    Refuse("INVALID_TABLE_PROPERTY", array.at, "partitioning must be an array of strings");
  }
  std::vector<PartitionTerm> terms;
  for (const Expr& text : array.children) {
    try {
      terms.push_back(ParsePartitionTerm(text.text));
    } catch (const Error&) {
      Refuse("INVALID_TABLE_PROPERTY", text.at, "Invalid partition field: {}", Excerpt(text.text));
    }
    terms.back().at = text.at;
  }
  return terms;
}

Options ReadOptions(const std::vector<Property>& properties) {
  Options options;
  std::set<std::string> seen;
  for (const Property& property : properties) {
    const auto& [key, at] = property.key;
    if (!seen.insert(key).second) Refuse("DUPLICATE_PROPERTY", at, "Duplicate property: {}", Excerpt(key));
    if (key == "location") {
      options.location = LiteralText(property);
    } else if (key == "partitioning") {
      options.partitioning = ReadPartitioning(property.value);
    } else if (key == "external_location" || key == "partitioned_by" || key == "bucketed_by") {
      Refuse("NOT_SUPPORTED", at, "{} is for Hive tables, and Firn makes only Iceberg tables", key);
    } else if (key != "is_external") {
      options.properties.push_back(property);
    } else if (!EqualsIgnoringCase(LiteralText(property), "false")) {
      Refuse("NOT_SUPPORTED", at, "is_external must be false");
    }
  }
  return options;
}

iceberg::Schema SchemaOf(const std::vector<OutputColumn>& columns, Position at) {
  iceberg::Schema schema;
  iceberg::FieldId last;
  for (const OutputColumn& column : columns) {
    AppendColumn(schema.fields, {.name = column.name, .type = ToIceberg(column.type, at)}, last, at);
  }
  return schema;
}

// Whoever may create tables may learn that a name is taken.
bool IsTaken(const Context& context, const Name& name) {
  try {
    context.catalog.finder.NewTable(context.caller, context.TableOf(name), catalog::Kind::kTable,
                                    catalog::kCreateActions);
    return false;
  } catch (const Error& error) {
    if (error.code() != Code::kAlreadyExists) throw;
    return true;
  }
}

void CreateUnlessTaken(const Context& context, const Name& name, bool if_not_exists,
                       const std::function<void()>& create) {
  if (!IsTaken(context, name)) {
    try {
      return create();
    } catch (const Error& error) {
      if (error.code() != Code::kAlreadyExists || !IsTaken(context, name)) throw;
    }
  }
  if (!if_not_exists)
    Refuse("TABLE_ALREADY_EXISTS", name.at, "Table '{}' already exists", TextOf(context.Qualified(name)));
}

void CreateFromQuery(Context& context, const CreateTableAs& create) {
  const Options options = ReadOptions(create.properties);
  const Position at = create.query.at;
  Planner planner(context);
  const iceberg::Schema schema =
      SchemaOf(NamedColumns(planner.Translate(create.query).columns, create.columns, at), at);
  const TableDefinition definition =
      Define(schema, options.partitioning, options.properties, create.comment, create.name.at);
  const Plan plan = planner.Prepare(create.query, &schema);
  if (context.explains) return PrintPlan(context, plan);

  catalog::StagedTable table(context.catalog, context.caller, context.TableOf(create.name), definition,
                             options.location);
  Draft draft(context, table, table.metadata(), false);
  const iceberg::Schema& stored = draft.schema();
  const int64_t rows =
      create.with_data ? draft.WriteAll(*planner.Run(plan, &stored), InOrder(stored.fields.size())) : 0;
  if (!draft.Commit()) table.Commit({});
  context.report.update_count = rows;
}

}  // namespace

void Run(Context& context, const CreateTable& create) {
  iceberg::Schema schema;
  iceberg::FieldId last;
  for (const ColumnDefinition& column : create.columns)
    AppendColumn(schema.fields, FieldOf(column), last, column.name.at);
  const TableDefinition definition =
      Define(schema, create.partitioning, create.properties, create.comment, create.name.at);
  CreateUnlessTaken(context, create.name, create.if_not_exists, [&] {
    context.catalog.commits.Create(context.caller, context.TableOf(create.name), definition, {}, {}, create.location);
  });
}

void Run(Context& context, const CreateTableAs& create) {
  if (context.explains) return CreateFromQuery(context, create);
  context.report.update_count = 0;
  CreateUnlessTaken(context, create.name, create.if_not_exists, [&] { CreateFromQuery(context, create); });
}

}  // namespace firn::sql::statements

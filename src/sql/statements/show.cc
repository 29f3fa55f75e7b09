#include "catalog/default_catalog.h"
#include "sql/statements/columns.h"
#include "sql/statements/handlers.h"
#include "sql/statements/planner.h"
#include "sql/statements/properties.h"
#include "sql/statements/views.h"

// SHOW and DESCRIBE.
namespace firn::sql::statements {
namespace {

using catalog::Kind;
using iceberg::TableMetadata;
using iceberg::TransformKind;
using Lines = std::vector<std::string>;

// In Hive's patterns * is any text, and . any character.
bool Matches(std::string_view pattern, std::string_view name) {
  std::vector<bool> reached(name.size() + 1);  // Which beginnings of the name the pattern so far fits.
  reached[0] = true;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char c = pattern[i];
    if (pattern.substr(i).starts_with(".*")) continue;
    if (c == '*' || c == '%') {
      std::fill(std::find(reached.begin(), reached.end(), true), reached.end(), true);
      continue;
    }
    for (size_t end = name.size(); end > 0; --end) reached[end] = reached[end - 1] && (c == '.' || c == name[end - 1]);
    reached[0] = false;
  }
  return reached.back();
}

Lines Matching(Lines names, const Show& show) {
  if (!show.pattern) return names;
  const std::string pattern = AsciiLower(*show.pattern);
  if (pattern.size() > 1024 || pattern.find_first_of("\\^$+?()[]{}") != std::string::npos) {
    Refuse("NOT_SUPPORTED", show.name.at, "A pattern takes 1,024 characters, with only the wildcards * % . and |");
  }
  const std::vector<std::string_view> choices = Split(pattern, '|');
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::none_of(choices, [&](std::string_view choice) { return Matches(Trim(choice), name); });
  });
  return names;
}

Lines NamesIn(const Context& context, const Name& database, std::optional<Kind> kind) {
  const auto [bucket, name] = context.DatabaseOf(database);
  if (name == kInformationSchema) return kind ? Lines() : Lines{"columns", "schemata", "tables", "views"};
  Lines names;
  for (catalog::TableRecord& record : context.List(bucket, name, kind)) names.push_back(std::move(record.name.name));
  return names;
}

TableMetadata Load(const Context& context, const Name& name) {
  return context.catalog.versions.Current(context.Get(name, Kind::kTable, catalog::kLoadActions))->metadata;
}

// A view, a metadata table or one of information_schema.
bool IsDerived(const Context& context, const Name& name) {
  const Name whole = context.Qualified(name);
  if (whole.parts[1] == kInformationSchema || whole.parts[2].find('$') != std::string::npos) return true;
  return context.Admit(name, std::nullopt, Use::kDescribe).record.kind == Kind::kView;
}

// In DDL's strings a backslash escapes too.
std::string Quoted(std::string_view text, char quote = '\'') {
  std::string quoted(1, quote);
  for (const char c : text) quoted.append(c == quote || (c == '\\' && quote == '\'') ? 2 : 1, c);
  return quoted + quote;
}

std::vector<iceberg::PartitionField> LiveFields(const TableMetadata& table) {
  std::vector<iceberg::PartitionField> fields = table.DefaultSpec().fields;
  std::erase_if(fields, [](const auto& field) { return field.transform.kind == TransformKind::kVoid; });
  return fields;
}

std::string TermOf(const iceberg::PartitionField& field, const iceberg::Schema& schema) {
  Lines path;
  for (const iceberg::Field* step : schema.PathTo(field.source_id)) path.push_back(QuoteForDdl(step->name));
  std::string column = Join(path, ".");
  const iceberg::Transform& transform = field.transform;
  if (transform.kind == TransformKind::kIdentity) return column;
  if (transform.kind == TransformKind::kBucket) return fmt::format("bucket({}, {})", transform.argument, column);
  if (transform.kind == TransformKind::kTruncate) return fmt::format("truncate({}, {})", transform.argument, column);
  return fmt::format("{}({})", transform.Name(), column);
}

Lines LinesOfText(std::string_view text) {
  const std::vector<std::string_view> lines = Split(text, '\n');
  return {lines.begin(), lines.end()};
}

Lines CreationOfTable(const Context& context, const Name& name) {
  const TableMetadata table = Load(context, name);
  const catalog::TableName whole = context.TableOf(name);
  Lines columns;
  for (const iceberg::Field& field : table.CurrentSchema().fields) {
    columns.push_back(fmt::format("  {} {}{}{}", QuoteForDdl(field.name), DdlTypeOf(field.type),
                                  field.required ? " NOT NULL" : "",
                                  field.doc ? " COMMENT " + Quoted(*field.doc) : ""));
  }
  std::string text =
      fmt::format("CREATE TABLE {}.{} (\n{})", QuoteForDdl(whole.space), QuoteForDdl(whole.name), Join(columns, ",\n"));
  Lines terms;
  for (const iceberg::PartitionField& field : LiveFields(table)) terms.push_back(TermOf(field, table.CurrentSchema()));
  if (!terms.empty()) text += fmt::format("\nPARTITIONED BY ({})", Join(terms, ", "));
  if (IsDefaultCatalog(whole.bucket)) text += "\nLOCATION " + Quoted(table.location);
  Lines properties;
  for (const auto& [key, value] : ShownProperties(table))
    properties.push_back("  " + Quoted(key) + "=" + Quoted(value));
  return LinesOfText(fmt::format("{}\nTBLPROPERTIES (\n{}\n)", text, Join(properties, ",\n")));
}

Lines CreationOfView(const Context& context, const Name& name) {
  const catalog::TableName whole = context.Get(name, Kind::kView, catalog::kLoadActions).name;
  return LinesOfText(fmt::format("CREATE VIEW {}.{} AS\n{}", Quoted(whole.space, '"'), Quoted(whole.name, '"'),
                                 LoadView(context, name).view.value().text));
}

Lines PropertyLines(const TableMetadata& table, const std::optional<std::string>& only = {}) {
  const StringMap shown = ShownProperties(table);
  if (only) {
    for (const StringMap* properties : {&shown, &table.properties}) {
      if (const auto found = properties->find(*only); found != properties->end()) return {found->second};
    }
    return {};
  }
  Lines lines;
  for (const auto& [key, value] : shown) lines.push_back(fmt::format("{}\t{}", key, value));
  return lines;
}

struct ShownColumn {
  std::string name;
  std::string type;
  std::string comment;
};

std::vector<ShownColumn> ColumnsOf(Context& context, const Name& name) {
  std::vector<ShownColumn> columns;
  if (IsDerived(context, name)) {
    for (const RelationColumn& column : Planner(context).Resolve(context.Qualified(name), {}).columns)
      columns.push_back({column.name, column.type.Name()});
    return columns;
  }
  const Admission admission = context.Admit(name, Kind::kTable, Use::kDescribe);
  const catalog::TableVersionPtr version = context.catalog.versions.Current(admission.record);
  for (const iceberg::Field& field : version->metadata.CurrentSchema().fields) {
    if (!admission.Shows(field.id)) continue;
    columns.push_back({field.name, DdlTypeOf(field.type), field.doc.value_or("")});
  }
  return columns;
}

void DescribeLayout(const TableMetadata& table, Lines& lines) {
  lines.insert(lines.begin(), {"# Table schema:\t\t", "# col_name\tdata_type\tcomment"});
  lines.insert(lines.end(), {"\t\t", "# Partition spec:\t\t", "# field_name\tfield_transform\tcolumn_name"});
  for (const iceberg::PartitionField& field : LiveFields(table)) {
    lines.push_back(fmt::format("{}\t{}\t{}", field.name, field.transform.Name(),
                                DottedName(table.CurrentSchema(), field.source_id)));
  }
}

}  // namespace

void Run(Context& context, const Show& show) {
  switch (show.what) {
    case Show::What::kDatabases:
      return context.Print("database_name", Matching(context.ListDatabases(context.CatalogOf(show.name)), show));
    case Show::What::kTables:
      return context.Print("tab_name", Matching(NamesIn(context, show.name, std::nullopt), show));
    case Show::What::kViews:
      return context.Print("views", Matching(NamesIn(context, show.name, Kind::kView), show));
    case Show::What::kProperties:
      return context.Print("prpt_name", PropertyLines(Load(context, show.name), show.pattern));
    case Show::What::kCreateTable:
      return context.Print("createtab_stmt", CreationOfTable(context, show.name));
    case Show::What::kCreateView:
      return context.Print("create view", CreationOfView(context, show.name));
    case Show::What::kColumns: {
      Lines names;
      for (ShownColumn& column : ColumnsOf(context, show.name)) names.push_back(std::move(column.name));
      return context.Print("field", Matching(std::move(names), show));
    }
  }
}

void Run(Context& context, const Describe& describe) {
  Lines lines;
  for (const auto& [name, type, comment] : ColumnsOf(context, describe.name)) {
    if (describe.column && !EqualsIgnoringCase(name, describe.column->text)) continue;
    lines.push_back(fmt::format("{}\t{}\t{}", name, type, comment));
  }
  if (describe.column && lines.empty()) {
    Refuse("COLUMN_NOT_FOUND", describe.column->at, "Column '{}' does not exist", Excerpt(describe.column->text));
  }
  if (describe.column || IsDerived(context, describe.name)) return context.Print("col_name", lines);
  if (!describe.formatted && !context.Admit(describe.name, Kind::kTable, Use::kDescribe).reads_files) {
    return context.Print("col_name", lines);
  }

  const TableMetadata table = Load(context, describe.name);
  DescribeLayout(table, lines);
  if (describe.formatted) {
    lines.insert(lines.end(),
                 {"\t\t", fmt::format("Name:\t{}\t", TextOf(context.Qualified(describe.name))),
                  fmt::format("Location:\t{}\t", table.location), "\t\t", "# Table properties:\t\t", "# key\tvalue\t"});
    for (const std::string& line : PropertyLines(table)) lines.push_back(line + "\t");
  }
  context.Print("col_name", lines);
}

}  // namespace firn::sql::statements

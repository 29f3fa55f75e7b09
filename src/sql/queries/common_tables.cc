#include "sql/queries/common_tables.h"

#include "platform/base/text.h"
#include "sql/expressions/template.h"
#include "sql/queries/query.h"

namespace firn::sql::queries {
namespace {

constexpr int kMaxRecursionSteps = 1000;
// Keeps filters shallow in a long chain of queries that read each other.
constexpr int kMaxSieveGenerations = 64;

// New columns for one reference to a query.
Rows Repeat(const Rows& query, Translation& translation, Position at) {
  Rows rows;
  std::map<const Sieve*, Sieve*> own;
  translation.Spend(query.prunable.size() * sizeof(Sieve), at);
  for (const Prunable& table : query.prunable) {
    Sieve& sieve = translation.NewSieve();
    sieve.generation = table.sieve->generation + 1;
    table.sieve->references.push_back(&sieve);
    own[table.sieve] = &sieve;
    if (sieve.generation < kMaxSieveGenerations) rows.prunable.push_back({&sieve, table.padded});
  }
  for (const Field& field : query.fields) {
    Column& copy = translation.CopyOf(*field.column, field.column->type, at);
    std::erase_if(copy.origins, [&](const Origin& origin) { return !own.contains(origin.sieve); });
    for (Origin& origin : copy.origins) origin.sieve = own.at(origin.sieve);
    rows.fields.emplace_back(field.name, copy);
  }
  return rows;
}

}  // namespace

CommonTables::CommonTables(const Query& query, const Environment& outside)
    : outer_(outside.common_tables), environment_(outside) {
  environment_.common_tables = this;
  for (const NamedQuery& named : query.with) Define(named, query.recursive);
}

void CommonTables::Define(const NamedQuery& named, bool recursive) {
  const std::string key = AsciiLower(named.name.text);
  if (tables_.contains(key)) {
    Refuse("DUPLICATE_NAMED_QUERY", named.name.at, "WITH query name '{}' specified more than once", Excerpt(key));
  }
  Rows rows = recursive ? TranslateRecursive(named, tables_[key]) : TranslateQuery(*named.query, environment_);
  RenameFields(named.columns, rows.fields, named.name.at);
  Table& table = tables_[key];
  table = {.name = environment_.translation.NewName('w'), .rows = std::move(rows)};
  order_.push_back(&table);
}

Rows CommonTables::TranslateRecursive(const NamedQuery& named, Table& self) {
  const Query& query = *named.query;
  Translation& translation = environment_.translation;
  self.state = named.columns.empty() ? Table::State::kNeedsAliases : Table::State::kBeforeStep;
  if (named.columns.empty() || query.kind != Query::Kind::kUnion || !query.with.empty() || !query.order_by.empty() ||
      query.limit || query.offset) {
    return TranslateQuery(query, environment_);
  }
  std::vector<Rows> operands;
  for (size_t i = 0; i + 1 < query.operands.size(); ++i) {
    operands.push_back(TranslateQuery(query.operands[i], environment_));
  }
  const Rows anchor = Combine(query, std::move(operands), translation);
  self = {Table::State::kInStep, translation.NewName('w'), {anchor.sql, anchor.fields}};
  RenameFields(named.columns, self.rows.fields, named.name.at);
  const Rows step = TranslateQuery(query.operands.back(), environment_);
  if (self.references == 0) return Combine(query, {anchor, step}, translation);
  return Recursion(query, self, step);
}

// As in Trino, UNION removes duplicates from the result, and does not end a cycle.
Rows CommonTables::Recursion(const Query& operation, const Table& self, const Rows& step) {
  Translation& translation = environment_.translation;
  const std::vector<Field>& fields = self.rows.fields;
  const Position at = operation.operands.back().at;
  if (step.fields.size() != fields.size()) {
    Refuse("TYPE_MISMATCH", at, "recursion step has {} columns, not {}", step.fields.size(), fields.size());
  }
  std::vector<Type> types;
  for (size_t i = 0; i < fields.size(); ++i) {
    types.push_back(fields[i].column->type);
    const Type& stepped = step.fields[i].column->type;
    if (!CanCoerce(stepped, types[i])) {
      Refuse("TYPE_MISMATCH", at,
             "recursion step relation output type ({}) is not coercible to recursion base "
             "relation output type ({}) at column {}",
             stepped.Name(), types[i].Name(), i + 1);
    }
    if (!operation.all) RequireGroupable(types[i], "UNION", at);
  }
  self.rows.UseAll();
  step.UseAll();
  const Typed depth = translation.NewColumn(Type::Integer(), at).Use();
  const Typed next_depth = translation.NewColumn(Type::Integer(), at).Use();
  const Typed within_limit = Render(
      fmt::format("(NOT $fails($1 > {0}, 'NOT_SUPPORTED: Recursion depth limit exceeded ({0})'))", kMaxRecursionSteps),
      {next_depth}, Type::Boolean(), at);
  const std::string next =
      translation.Extend(translation.AsSource(Coerced(step, types, translation, at).sql),
                         {fmt::format("(SELECT max({}) + 1 FROM {}) AS {}", depth.sql, self.name, next_depth.sql)});
  Rows rows = Repeat(self.rows, translation, at);
  rows.sql = fmt::format(
      "WITH RECURSIVE {0}({1}, {2}) AS (SELECT *, 0 FROM {3} UNION ALL SELECT * FROM {4} WHERE {5}) "
      "SELECT {6}{7} FROM {0} AS {8}({7})",
      self.name, ColumnList(fields), depth.sql, translation.AsSource(self.rows.sql), next, within_limit.sql,
      operation.all ? "" : "DISTINCT ", ColumnList(rows.fields), translation.NewName('t'));
  return rows;
}

std::optional<Rows> CommonTables::Reference(const std::string& name, Position at) {
  const auto found = tables_.find(name);
  if (found == tables_.end()) return outer_ == nullptr ? std::nullopt : outer_->Reference(name, at);
  Table& table = found->second;
  if (table.state == Table::State::kNeedsAliases) {
    Refuse("MISSING_COLUMN_ALIASES", at, "missing column aliases in recursive WITH query");
  }
  if (table.state == Table::State::kBeforeStep || (table.state == Table::State::kInStep && table.references > 0)) {
    Refuse("INVALID_RECURSIVE_REFERENCE", at,
           "a recursive query may refer to itself once, in the last part of a UNION");
  }
  ++table.references;
  Translation& translation = environment_.translation;
  Rows rows = Repeat(table.rows, translation, at);
  for (Field& field : rows.fields) field.qualifier = {name};
  const std::string depth = table.state == Table::State::kInStep ? ", " + translation.NewName('v') : "";
  rows.sql = fmt::format("{} AS {}({}{})", table.name, translation.NewName('t'), ColumnList(rows.fields), depth);
  return rows;
}

std::string CommonTables::Enclose(std::string select) const {
  std::vector<std::string> definitions;
  for (const Table* table : order_) {
    if (table->references > 0) definitions.push_back(fmt::format("{} AS ({})", table->name, table->rows.sql));
  }
  if (definitions.empty()) return select;
  return fmt::format("WITH {} SELECT * FROM {}", Join(definitions, ", "), environment_.translation.AsSource(select));
}

}  // namespace firn::sql::queries

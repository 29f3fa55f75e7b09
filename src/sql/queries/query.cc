#include "sql/queries/query.h"

#include "platform/base/text.h"
#include "sql/queries/aggregation.h"
#include "sql/queries/common_tables.h"

namespace firn::sql::queries {
namespace {

using Kind = Query::Kind;

// DuckDB's time for planning doubles with each level.
constexpr int kMaxSubqueryDepth = 16;

std::string_view WordOf(Kind kind) {
  if (kind == Kind::kUnion) return "UNION";
  return kind == Kind::kIntersect ? "INTERSECT" : "EXCEPT";
}

std::vector<Type> CommonTypes(const Query& operation, const std::vector<Rows>& operands) {
  std::vector<Type> types(operands.front().fields.size());
  for (const Rows& operand : operands) {
    if (operand.fields.size() != types.size()) {
      Refuse("TYPE_MISMATCH", operation.at, "{} query has different number of fields: {}, {}", WordOf(operation.kind),
             types.size(), operand.fields.size());
    }
    for (size_t i = 0; i < types.size(); ++i) {
      const Type& type = operand.fields[i].column->type;
      std::optional<Type> common = CommonType(types[i], type);
      if (!common) {
        Refuse("TYPE_MISMATCH", operation.at, "column {} in {} query has incompatible types: {}, {}", i + 1,
               WordOf(operation.kind), types[i].Name(), type.Name());
      }
      types[i] = std::move(*common);
    }
  }
  return types;
}

// Balanced where the operation is associative, since DuckDB limits the depth of a query.
std::string Chain(std::span<const Rows> operands, std::string_view word, bool associative) {
  if (associative && operands.size() > 2) {
    const size_t half = operands.size() / 2;
    return fmt::format("({}) {} ({})", Chain(operands.first(half), word, true), word,
                       Chain(operands.subspan(half), word, true));
  }
  if (operands.size() == 1) return operands.front().sql;
  std::vector<std::string> texts;
  for (const Rows& operand : operands) texts.push_back(fmt::format("({})", operand.sql));
  return Join(texts, fmt::format(" {} ", word));
}

// For a query that is no SELECT, ORDER BY sees only the outputs.
Rows OrderOutputs(const Query& query, Rows rows, const Environment& environment) {
  if (query.order_by.empty() && !query.limit && !query.offset) return rows;
  Translation& translation = environment.translation;
  QueryScope scope(environment, rows.fields, "ORDER BY clause");
  std::vector<std::string> keys;
  std::vector<std::string> definitions;
  for (const SortKey& key : query.order_by) {
    const Typed value = key.value.kind == Expr::Kind::kInteger
                            ? rows.fields[OrdinalIndex(key.value, rows.fields.size(), "ORDER BY")].column->Use()
                            : scope.TypeOf(key.value);
    RequireOrderable(value.type, key.value.at);
    const Column& column = translation.NewColumn(value.type, key.value.at);
    definitions.push_back(Define(value.sql, column));
    keys.push_back(column.sql);
  }
  rows.sql = translation.Extend(translation.AsSource(rows.sql), definitions);
  return Ordered(query, std::move(rows), keys, environment);
}

Rows TranslateBody(const Query& query, const Environment& environment) {
  if (query.kind == Kind::kSelect) return TranslateSelect(query, environment);
  if (query.kind == Kind::kValues) return OrderOutputs(query, TranslateValues(query, environment), environment);
  std::vector<Rows> operands;
  operands.reserve(query.operands.size());
  for (const Query& operand : query.operands) operands.push_back(TranslateQuery(operand, environment));
  return OrderOutputs(query, Combine(query, std::move(operands), environment.translation), environment);
}

}  // namespace

Rows Coerced(const Rows& query, const std::vector<Type>& types, Translation& translation, Position at) {
  Rows result{.prunable = query.prunable};
  std::vector<std::string> items;
  for (size_t i = 0; i < types.size(); ++i) {
    Column& column = *query.fields[i].column;
    Column& copy = translation.CopyOf(column, types[i], at);
    items.push_back(Define(Coerce({column.sql, column.type}, types[i], at).sql, copy));
    result.fields.emplace_back(query.fields[i].name, copy);
  }
  result.sql = fmt::format("SELECT {} FROM {}", Join(items, ", "), translation.AsSource(query.sql));
  return result;
}

Rows Combine(const Query& operation, std::vector<Rows> operands, Translation& translation) {
  if (operands.size() == 1) return std::move(operands.front());
  const std::vector<Type> types = CommonTypes(operation, operands);
  const bool compares = operation.kind != Kind::kUnion || !operation.all;
  Rows result;
  for (size_t i = 0; i < types.size(); ++i) {
    if (compares) RequireGroupable(types[i], WordOf(operation.kind), operation.at);
    result.fields.emplace_back(operands.front().fields[i].name, translation.NewColumn(types[i], operation.at));
  }
  for (Rows& operand : operands) {
    operand = Coerced(operand, types, translation, operation.at);
    result.AddPrunable(operand.prunable);
    for (size_t i = 0; i < types.size(); ++i) {
      result.fields[i].column->inputs.push_back(operand.fields[i].column);
      result.fields[i].column->InheritOrigins(*operand.fields[i].column);
    }
  }
  if (compares) result.UseAll();
  const std::string word = fmt::format("{}{}", WordOf(operation.kind), operation.all ? " ALL" : "");
  result.sql =
      fmt::format("SELECT * FROM {}({})", translation.AsSource(Chain(operands, word, operation.kind != Kind::kExcept)),
                  ColumnList(result.fields));
  return result;
}

Rows TranslateQuery(const Query& query, const Environment& environment) {
  const Translation::Descent descent(environment.translation, 1, query.at);
  if (environment.subquery_depth > kMaxSubqueryDepth) {
    Refuse("QUERY_TOO_COMPLEX", query.at, "subqueries are nested more than {} deep", kMaxSubqueryDepth);
  }
  if (query.with.empty()) return TranslateBody(query, environment);
  CommonTables tables(query, environment);
  Rows rows = TranslateBody(query, tables.environment());
  rows.sql = tables.Enclose(std::move(rows.sql));
  return rows;
}

}  // namespace firn::sql::queries

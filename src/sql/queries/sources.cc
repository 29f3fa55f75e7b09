#include "platform/base/text.h"
#include "sql/queries/common_tables.h"
#include "sql/queries/constants.h"
#include "sql/queries/query.h"

namespace firn::sql::queries {
namespace {

using Kind = Source::Kind;

Rows TranslateNamed(const Source& table, const Environment& environment) {
  if (table.name.parts.size() == 1 && environment.common_tables != nullptr) {
    if (std::optional<Rows> rows = environment.common_tables->Reference(table.name.parts.front(), table.at)) {
      if (table.travel) Refuse("NOT_SUPPORTED", table.at, "a WITH query has no versions");
      return std::move(*rows);
    }
  }
  return TranslateTable(table, environment);
}

// SYSTEM may keep any rows, so it samples each one as BERNOULLI does.
Rows TranslateSample(const Source& sample, const Environment& environment) {
  const Expr& expr = sample.arguments.front();
  if (Contains(expr, [](const Expr& part) { return part.kind == Expr::Kind::kIdentifier; })) {
    Refuse("EXPRESSION_NOT_CONSTANT", expr.at, "Sample percentage cannot contain column references");
  }
  const Typed typed = TypeConstant(expr, environment, "Sample percentage");
  const iceberg::Value value = Evaluate(Coerce(typed, Type::Double(), expr.at), environment.translation, expr.at);
  if (iceberg::IsNull(value)) Refuse("INVALID_ARGUMENTS", expr.at, "Sample percentage cannot be NULL");
  const double percentage = std::get<double>(value);
  if (iceberg::IsNan(value) || percentage < 0 || percentage > 100) {
    Refuse("NUMERIC_VALUE_OUT_OF_RANGE", expr.at, "Sample percentage must be between 0 and 100");
  }
  Rows rows = TranslateSource(sample.inputs.front(), environment);
  rows.sql = environment.translation.AsSource(
      fmt::format("SELECT * FROM {} USING SAMPLE {:.12f} PERCENT (bernoulli)", rows.sql, percentage));
  return rows;
}

Rows TranslateUnaliased(const Source& source, const Environment& environment) {
  switch (source.kind) {
    case Kind::kTable:
      return TranslateNamed(source, environment);
    case Kind::kJoin:
      return TranslateJoin(source, environment);
    case Kind::kNested:
      return TranslateSource(source.inputs.front(), environment);
    case Kind::kSample:
      return TranslateSample(source, environment);
    case Kind::kUnnest: {
      const std::vector<Field> none;
      return Unnest(source, environment.translation.OneRow(), QueryScope(environment, none, "UNNEST"), false);
    }
    default:
      Rows rows = TranslateQuery(*source.query, environment);
      rows.sql = environment.translation.AsSource(rows.sql);
      return rows;
  }
}

}  // namespace

void RenameFields(const std::vector<Identifier>& names, std::vector<Field>& fields, Position at) {
  if (names.empty()) return;
  std::erase_if(fields, [](const Field& field) { return field.hidden; });
  if (names.size() != fields.size()) {
    Refuse("MISMATCHED_COLUMN_ALIASES", at, "Column alias list has {} entries but relation has {} columns",
           names.size(), fields.size());
  }
  for (size_t i = 0; i < names.size(); ++i) fields[i] = Field(names[i].text, *fields[i].column);
}

void ApplyAliases(const Source& source, std::vector<Field>& fields) {
  if (!source.alias) return;
  RenameFields(source.column_aliases, fields, source.at);
  for (Field& field : fields) field.qualifier = {AsciiLower(source.alias->text)};
}

Rows TranslateSource(const Source& source, const Environment& environment) {
  const Translation::Descent descent(environment.translation, 1, source.at);
  Rows rows = TranslateUnaliased(source, environment);
  ApplyAliases(source, rows.fields);
  return rows;
}

}  // namespace firn::sql::queries

#include "sql/queries/translate.h"

#include "platform/base/text.h"
#include "sql/queries/query.h"

namespace firn::sql {

std::string Translated::Text(const std::vector<std::string>& selects) const {
  FIRN_CHECK(selects.size() == reads.size());
  std::string text = pieces.front();
  for (size_t i = 0; i < selects.size(); ++i) text.append(selects[i]).append(pieces[i + 1]);
  return text;
}

Translated Translate(const Query& query, Relations& relations, const QueryContext& context) {
  queries::Translation translation(relations, context);
  const Surroundings surroundings{context.now, context.user, context.catalog, context.database};
  const queries::Rows rows = queries::TranslateQuery(query, {translation, surroundings});
  const auto& targets = context.target_types;
  if (targets && targets->size() != rows.fields.size()) {
    Refuse("TYPE_MISMATCH", query.at, "the query has {} columns, where {} are needed", rows.fields.size(),
           targets->size());
  }
  std::vector<OutputColumn> columns;
  std::vector<std::string> items;
  for (const queries::Field& field : rows.fields) {
    Typed value = field.column->Use();
    if (targets) value = Assign(std::move(value), (*targets)[columns.size()], query.at);
    items.push_back(fmt::format("{} AS c{}", value.sql, columns.size()));
    columns.push_back({field.name, std::move(value.type)});
  }
  Translated result =
      translation.Finish(fmt::format("SELECT {} FROM {}", Join(items, ", "), translation.AsSource(rows.sql)));
  result.columns = std::move(columns);
  return result;
}

}  // namespace firn::sql

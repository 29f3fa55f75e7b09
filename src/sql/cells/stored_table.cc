#include "sql/cells/stored_table.h"

#include "sql/types/forms.h"

namespace firn::sql {

Source StoredTable::AsSource() { return {.name = {{"catalog", "database", "stored"}}}; }

Expr StoredTable::ColumnOf(iceberg::FieldId id) {
  return {.kind = Expr::Kind::kIdentifier, .text = fmt::format("field{}", id)};
}

Translated StoredTable::Translate(Select select, const QueryContext& context) {
  return sql::Translate({.select = std::make_shared<const Select>(std::move(select))}, *this, context);
}

Relation StoredTable::Resolve(const Name& /*name*/, const AsOf& /*as_of*/) {
  Relation relation;
  for (const iceberg::Field& field : schema_.fields) {
    const std::optional<Type> type = FromIceberg(field.type);
    relation.columns.push_back(
        {ColumnOf(field.id).text, type.value_or(Type()), type ? std::optional(field) : std::nullopt});
  }
  return relation;
}

}  // namespace firn::sql

#include "sql/cells/visible_cells.h"

#include <algorithm>

#include "sql/cells/row_filter.h"
#include "sql/cells/stored_table.h"

namespace firn::sql {
namespace {

using Kind = Expr::Kind;

Expr AnyOf(std::vector<Expr> conditions) {
  if (conditions.empty()) return {.kind = Kind::kBoolean, .text = "false"};
  if (conditions.size() == 1) return std::move(conditions.front());
  return {.kind = Kind::kOr, .children = std::move(conditions)};
}

}  // namespace

VisibleCells::VisibleCells(iceberg::Schema schema, const std::vector<catalog::grants::Cells>& grants)
    : schema_(std::move(schema)) {
  for (const catalog::grants::Cells& cells : grants) {
    if (std::ranges::none_of(schema_.fields, [&](const auto& field) { return cells.Shows(field.id); })) continue;
    grants_.push_back({cells, cells.rows ? std::optional(ConditionOf(*cells.rows, schema_)) : std::nullopt});
  }
}

std::vector<iceberg::Field> VisibleCells::Fields() const {
  std::vector<iceberg::Field> fields = schema_.fields;
  std::erase_if(fields, [&](const iceberg::Field& field) {
    return std::ranges::none_of(grants_, [&](const Grant& grant) { return grant.cells.Shows(field.id); });
  });
  return fields;
}

bool VisibleCells::Masks(iceberg::FieldId column) const {
  const auto shows = [&](const Grant& grant) { return grant.cells.Shows(column); };
  const auto shows_whole = [&](const Grant& grant) { return shows(grant) && !grant.condition; };
  return !std::ranges::all_of(grants_, shows) && std::ranges::none_of(grants_, shows_whole);
}

// An inner SELECT keeps the rows and says which grants cover each, so that no condition is repeated for each column.
Translated VisibleCells::Select(const std::vector<iceberg::FieldId>& columns, const QueryContext& context) const {
  sql::Select inner{.items = {{.star = true}}, .from = StoredTable::AsSource()};
  std::vector<Expr> conditions;
  for (const Grant& grant : grants_) {
    if (grant.condition) conditions.push_back(*grant.condition);
  }
  if (conditions.size() == grants_.size()) inner.where = AnyOf(std::move(conditions));

  sql::Select outer;
  std::map<size_t, Expr> flags;
  for (const iceberg::FieldId column : columns) {
    Expr& value = outer.items.emplace_back().value.emplace(StoredTable::ColumnOf(column));
    if (!Masks(column)) continue;
    std::vector<Expr> covering;
    for (size_t i = 0; i < grants_.size(); ++i) {
      if (!grants_[i].cells.Shows(column)) continue;
      const auto [flag, is_new] = flags.emplace(i, Expr{.kind = Kind::kIdentifier, .text = fmt::format("grant{}", i)});
      if (is_new) inner.items.push_back({.value = grants_[i].condition, .aliases = {{flag->second.text}}});
      covering.push_back(flag->second);
    }
    value = {.kind = Kind::kCase, .children = {AnyOf(std::move(covering)), value, Expr()}};
  }
  if (columns.empty()) outer.items.push_back({.value = Expr{.kind = Kind::kBoolean, .text = "true"}});
  const Query rows{.select = std::make_shared<const sql::Select>(std::move(inner))};
  outer.from = Source{.kind = Source::Kind::kSubquery, .query = std::make_shared<const Query>(rows)};
  return StoredTable(schema_).Translate(std::move(outer), context);
}

}  // namespace firn::sql

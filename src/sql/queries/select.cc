#include <algorithm>

#include "platform/base/text.h"
#include "sql/queries/aggregation.h"
#include "sql/queries/filters.h"
#include "sql/queries/query.h"
#include "sql/queries/same_expression.h"
#include "sql/queries/windows.h"
#include "sql/types/forms.h"

namespace firn::sql::queries {
namespace {

std::string NameOf(const SelectItem& item) {
  if (!item.aliases.empty()) return item.aliases.front().text;
  const Expr::Kind kind = item.value->kind;
  return kind == Expr::Kind::kIdentifier || kind == Expr::Kind::kField ? item.value->text : "";
}

void RequireAliasCount(const SelectItem& star, size_t count) {
  if (!star.aliases.empty() && star.aliases.size() != count) {
    Refuse("MISMATCHED_COLUMN_ALIASES", star.at, "Column alias list has {} entries but relation has {} columns",
           star.aliases.size(), count);
  }
}

// Each clause becomes a layer of DuckDB's text, which reads the columns of the one beneath:
// rows, groups, windows, outputs, the windows and keys of ORDER BY, and last the order and limits.
class SelectTranslator {
 public:
  SelectTranslator(const Query& query, const Environment& environment)
      : query_(query),
        select_(*query.select),
        environment_(environment),
        translation_(environment.translation),
        input_(select_.from ? TranslateSource(*select_.from, environment) : Rows{translation_.OneRow()}),
        windows_(select_.windows, translation_),
        order_windows_(windows_) {}

  Rows Translate() {
    Filter();
    for (const SelectItem& item : select_.items) Expand(item);
    if (Aggregates(select_, query_.order_by)) aggregation_.emplace(select_, items_, ScopeOf("GROUP BY clause"));
    input_.sql = WithCopies(input_.sql);
    QueryScope scope = ScopeOf("SELECT clause").WithWindows(windows_);
    for (const Item& item : items_) AddOutputs(item, scope);
    const std::string having = select_.having ? ScopeOf("HAVING clause").Condition(*select_.having) : "";
    std::vector<std::string> keys;
    keys.reserve(query_.order_by.size());
    for (const SortKey& key : query_.order_by) keys.push_back(SortColumn(key.value));

    std::string from = WithCopies(aggregation_ ? aggregation_->Source(input_.sql) : input_.sql);
    if (select_.having) from = Where(from, having);
    from = translation_.Extend(from, windows_.definitions());
    Rows rows{.fields = outputs_};
    if (windows_.definitions().empty()) rows.prunable = input_.prunable;
    if (select_.distinct) MakeDistinct(rows);
    const bool ordered = !keys.empty() || query_.limit || query_.offset;
    rows.sql = fmt::format("SELECT {}{} FROM {}",
                           select_.distinct ? "DISTINCT "
                           : ordered        ? "*, "
                                            : "",
                           Join(definitions_, ", "), from);
    if (!ordered) return rows;
    from = translation_.Extend(translation_.AsSource(rows.sql), order_windows_.definitions());
    rows.sql = translation_.Extend(from, key_definitions_);
    return Ordered(query_, std::move(rows), keys, environment_);
  }

 private:
  QueryScope ScopeOf(std::string_view clause) {
    QueryScope scope(environment_, input_.fields, clause);
    scope.CopyInto(copies_);
    return scope.Grouped(aggregation_ ? &*aggregation_ : nullptr);
  }

  std::string WithCopies(std::string_view from) { return translation_.Extend(from, std::exchange(copies_, {})); }

  std::string Where(std::string_view from, std::string_view condition) {
    return translation_.AsSource(fmt::format("SELECT * FROM {} WHERE {}", from, condition));
  }

  void Filter() {
    bool exact = true;
    if (select_.where) {
      QueryScope scope = ScopeOf("WHERE clause");
      const std::string condition = scope.Condition(*select_.where);
      input_.sql = Where(WithCopies(input_.sql), condition);
      ShareOrigins(*select_.where, scope);
      exact = Prune(input_.prunable, *select_.where, scope);
    }
    for (const Prunable& table : input_.prunable) {
      if (!table.sieve->exact.has_value()) table.sieve->exact = exact && select_.from->kind == Source::Kind::kTable;
    }
  }

  void Expand(const SelectItem& item) {
    if (!item.star) return items_.push_back({&*item.value, nullptr, &item, NameOf(item)});
    std::vector<const Field*> fields;
    if (item.value) {
      fields = ScopeOf("SELECT clause").FieldsOfTable(*item.value);
      if (fields.empty()) return items_.push_back({&*item.value, nullptr, &item});
    } else {
      for (const Field& field : input_.fields) {
        if (!field.hidden) fields.push_back(&field);
      }
      if (fields.empty()) Refuse("COLUMN_NOT_FOUND", item.at, "SELECT * needs a FROM clause that has columns");
    }
    RequireAliasCount(item, fields.size());
    translation_.Spend(fields.size() * sizeof(Item), item.at);
    for (size_t i = 0; i < fields.size(); ++i) {
      items_.push_back({nullptr, fields[i], &item, item.aliases.empty() ? fields[i]->name : item.aliases[i].text});
    }
  }

  void AddOutput(const Item& item, std::string name, std::string_view sql, Column& column) {
    definitions_.push_back(Define(sql, column));
    outputs_.emplace_back(std::move(name), column);
    output_items_.push_back(&item);
    const Field* field = item.value == nullptr ? item.field : ScopeOf("SELECT clause").FieldOf(*item.value);
    if (field == nullptr || field->key != outputs_.back().key) new_names_.push_back(outputs_.back());
  }

  void AddOutputs(const Item& item, QueryScope& scope) {
    const Position at = item.written->at;
    if (item.value != nullptr && item.written->star) return AddRowFields(item, scope);
    Column* known = nullptr;
    if (item.value != nullptr) {
      known = scope.ColumnOf(*item.value);
    } else if (scope.Owns(*item.field)) {
      known = &scope.ColumnOf(*item.field, at);
    }
    if (known != nullptr) return AddOutput(item, item.name, known->sql, translation_.CopyOf(*known, known->type, at));
    const Typed value = item.value != nullptr ? scope.TypeOf(*item.value) : scope.Read(*item.field, at);
    AddOutput(item, item.name, value.sql, translation_.NewColumn(value.type, at));
  }

  void AddRowFields(const Item& item, QueryScope& scope) {
    const SelectItem& star = *item.written;
    if (item.value->kind == Expr::Kind::kIdentifier && !scope.Knows(*item.value)) {
      Refuse("TABLE_NOT_FOUND", star.at, "Unable to resolve reference {}", Excerpt(item.value->text));
    }
    const Typed value = scope.TypeOf(*item.value);
    if (!value.type.Is(TypeKind::kRow)) {
      Refuse(PathOf(*item.value).empty() ? "TYPE_MISMATCH" : "TABLE_NOT_FOUND", star.at,
             ".* needs a table or a row, not {}", value.type.Name());
    }
    const std::vector<Type>& fields = value.type.children;
    RequireAliasCount(star, fields.size());
    const Typed row = windows_.Add(value, star.at);  // So that it is computed once.
    for (size_t i = 0; i < fields.size(); ++i) {
      AddOutput(item, star.aliases.empty() ? fields[i].field : star.aliases[i].text,
                fmt::format("({}).{}", row.sql, FieldForm(i)), translation_.NewColumn(fields[i], star.at));
    }
  }

  void MakeDistinct(const Rows& rows) const {
    rows.UseAll();
    for (size_t i = 0; i < outputs_.size(); ++i) {
      RequireGroupable(outputs_[i].column->type, "DISTINCT", output_items_[i]->written->at);
    }
  }

  bool Repeats(const Expr& expr, const QueryScope& scope, const Item& item) {
    if (item.value == nullptr) return scope.FieldOf(expr) == item.field;
    return !item.written->star && SameExpression(expr, scope, *item.value, ScopeOf("SELECT clause"));
  }

  // The output that a key of ORDER BY names or repeats, if any.
  Column* OutputFor(const Expr& key, const QueryScope& scope) {
    if (key.kind == Expr::Kind::kInteger) return outputs_[OrdinalIndex(key, outputs_.size(), "ORDER BY")].column;
    if (key.kind == Expr::Kind::kIdentifier) {
      const Field* field = scope.FieldOf(key);
      if (field != nullptr && !ScopeOf("ORDER BY clause").Owns(*field)) return field->column;
    }
    const QueryScope seen = scope.WithOutputs(&new_names_);
    for (size_t i = 0; i < outputs_.size(); ++i) {
      if (Repeats(key, seen, *output_items_[i])) return outputs_[i].column;
    }
    if (!select_.distinct) return nullptr;
    Refuse("EXPRESSION_NOT_IN_DISTINCT", key.at,
           "For SELECT DISTINCT, ORDER BY expressions must appear in select list");
  }

  std::string SortColumn(const Expr& key) {
    QueryScope scope = ScopeOf("ORDER BY clause").WithOutputs(&outputs_).WithWindows(order_windows_);
    Column* column = OutputFor(key, scope);
    if (column == nullptr) {
      const Typed value = scope.TypeOf(key);
      column = &translation_.NewColumn(value.type, key.at);
      key_definitions_.push_back(Define(value.sql, *column));
    }
    RequireOrderable(column->type, key.at);
    return column->Use().sql;
  }

  const Query& query_;
  const Select& select_;
  const Environment& environment_;
  Translation& translation_;
  Rows input_;
  std::vector<std::string> copies_;
  std::vector<Item> items_;
  std::optional<Aggregation> aggregation_;
  Windows windows_;
  Windows order_windows_;
  std::vector<Field> outputs_;
  std::vector<const Item*> output_items_;
  std::vector<Field> new_names_;  // The outputs but those that are an input of the same name.
  std::vector<std::string> definitions_;
  std::vector<std::string> key_definitions_;
};

}  // namespace

Rows TranslateSelect(const Query& query, const Environment& environment) {
  return std::make_unique<SelectTranslator>(query, environment)->Translate();  // Keeps deep queries off the stack.
}

}  // namespace firn::sql::queries

#include "sql/queries/aggregation.h"

#include <algorithm>
#include <set>

#include "platform/base/text.h"
#include "sql/queries/same_expression.h"

namespace firn::sql::queries {
namespace {

constexpr size_t kMaxGroupingSets = 2048;
constexpr size_t kMaxGroupingArguments = 63;
constexpr size_t kMaxIntegerGroupingArguments = 31;

void RequireFewSets(size_t count, Position at) {
  if (count > kMaxGroupingSets) {
    Refuse("TOO_MANY_GROUPING_SETS", at, "GROUP BY has more than {} grouping sets", kMaxGroupingSets);
  }
}

std::vector<size_t> United(std::vector<size_t> a, const std::vector<size_t>& b) {
  a.insert(a.end(), b.begin(), b.end());
  std::ranges::sort(a);
  a.erase(std::unique(a.begin(), a.end()), a.end());
  return a;
}

bool HasAggregate(const Expr& expr) {
  return Contains(expr, [](const Expr& part) {
    return part.kind == Expr::Kind::kCall && !(part.clauses && part.clauses->over) && IsAggregate(part.text);
  });
}

bool AnyHasAggregate(const std::vector<SortKey>& keys) {
  return std::ranges::any_of(keys, HasAggregate, &SortKey::value);
}

}  // namespace

bool Aggregates(const Select& select, const std::vector<SortKey>& order_by) {
  const auto in_item = [](const SelectItem& item) { return item.value && HasAggregate(*item.value); };
  const auto in_window = [](const NamedWindow& named) {
    return std::ranges::any_of(named.window.partition_by, HasAggregate) || AnyHasAggregate(named.window.order_by);
  };
  return !select.group_by.empty() || select.having || std::ranges::any_of(select.items, in_item) ||
         std::ranges::any_of(select.windows, in_window) || AnyHasAggregate(order_by);
}

size_t OrdinalIndex(const Expr& ordinal, size_t count, std::string_view clause) {
  const size_t position = ParseInteger<size_t>(ordinal.text).value_or(0);
  if (position < 1 || position > count) {
    Refuse("INVALID_COLUMN_REFERENCE", ordinal.at, "{} position {} is not in select list", clause, ordinal.text);
  }
  return position - 1;
}

Aggregation::Aggregation(const Select& select, const std::vector<Item>& items, QueryScope input)
    : input_(std::move(input)) {
  for (const GroupingElement& element : select.group_by) {
    const std::vector<Set> factor = SetsOf(element, items);
    RequireFewSets(sets_.size() * factor.size(), element.at);
    std::vector<Set> product;
    for (const Set& left : sets_) {
      for (const Set& right : factor) {
        product.push_back(United(left, right));
        input_.translation().Spend(product.back().size(), element.at);
      }
    }
    sets_ = std::move(product);
  }
  if (select.distinct_groups) {
    const std::set<Set> distinct(sets_.begin(), sets_.end());
    sets_.assign(distinct.begin(), distinct.end());
  }
  // A set without a key gives NULL for it, and sums over all its values.
  for (size_t key = 0; key < keys_.size(); ++key) {
    const auto has_key = [&](const Set& set) { return std::ranges::binary_search(set, key); };
    if (!std::ranges::all_of(sets_, has_key)) keys_[key].column->origins.clear();
  }
}

std::vector<Aggregation::Set> Aggregation::SetsOf(const GroupingElement& element, const std::vector<Item>& items) {
  using Kind = GroupingElement::Kind;
  std::vector<Set> listed;
  for (const std::vector<Expr>& written : element.sets) {
    Set& set = listed.emplace_back();
    for (const Expr& key : written) set.push_back(AddKey(key, element.kind == Kind::kSimple, items));
  }
  if (element.kind == Kind::kSimple || element.kind == Kind::kSets) return listed;
  std::vector<Set> sets = {{}};
  for (const Set& next : listed) {
    const size_t count = sets.size();
    for (size_t i = element.kind == Kind::kCube ? 0 : count - 1; i < count; ++i) sets.push_back(United(sets[i], next));
    RequireFewSets(sets.size(), element.at);
  }
  return sets;
}

size_t Aggregation::AddKey(const Expr& written, bool simple, const std::vector<Item>& items) {
  const Expr* expr = &written;
  if (simple && written.kind == Expr::Kind::kInteger) {
    const size_t index = OrdinalIndex(written, items.size(), "GROUP BY");
    for (size_t i = 0; i <= index; ++i) {
      if (items[i].value != nullptr && items[i].written->star) {
        Refuse("NOT_SUPPORTED", written.at, "a position in GROUP BY cannot count the fields of a row's .*");
      }
    }
    if (items[index].field != nullptr) return AddKey(items[index].field, nullptr, written.at);
    expr = items[index].value;
  } else if (!simple && PathOf(written).empty()) {
    Refuse("INVALID_COLUMN_REFERENCE", written.at, "GROUP BY expression must be a column reference");
  }
  const Field* field = input_.FieldOf(*expr);
  return AddKey(field, field == nullptr ? expr : nullptr, written.at);
}

size_t Aggregation::AddKey(const Field* field, const Expr* expr, Position at) {
  const Column* known = field != nullptr ? KeyOf(*field) : KeyOf(*expr, input_);
  if (known != nullptr) return static_cast<size_t>(std::ranges::find(keys_, known, &Key::column) - keys_.begin());
  const Typed value = field != nullptr ? input_.Read(*field, at) : input_.TypeOf(*expr);
  RequireGroupable(value.type, "GROUP BY", at);
  Column& column = input_.translation().NewColumn(value.type, at);
  if (field != nullptr && input_.Owns(*field)) column.InheritOrigins(*field->column);
  inputs_.push_back(Define(value.sql, column));
  outputs_.push_back(column.sql);
  keys_.push_back({field, value.needs == Needs::kNothing ? nullptr : expr, &column});
  return keys_.size() - 1;
}

Column* Aggregation::KeyOf(const Field& field) const {
  input_.translation().Spend(keys_.size() / 8, {});
  const auto key = std::ranges::find(keys_, &field, &Key::field);
  return key == keys_.end() ? nullptr : key->column;
}

Column* Aggregation::KeyOf(const Expr& expr, const QueryScope& scope) const {
  input_.translation().Spend(keys_.size() / 8, expr.at);
  for (const Key& key : keys_) {
    if (key.expr != nullptr && SameExpression(expr, scope, *key.expr, input_)) return key.column;
  }
  return nullptr;
}

Typed Aggregation::Input(const Typed& value, Position at) {
  Column& column = input_.translation().NewColumn(value.type, at);
  inputs_.push_back(Define(value.sql, column));
  return column.Use();
}

Typed Aggregation::Add(const Typed& aggregate, Position at) {
  Column*& column = aggregates_[aggregate.sql + aggregate.type.Name() + aggregate.type.zone];
  if (column == nullptr || !(column->type == aggregate.type)) {
    input_.translation().Spend(aggregate.sql.size(), at);
    column = &input_.translation().NewColumn(aggregate.type, at);
    outputs_.push_back(Define(aggregate.sql, *column));
  }
  return column->Use();
}

Typed Aggregation::Grouping(const Expr& call, const QueryScope& scope) {
  if (call.children.size() > kMaxGroupingArguments) {
    Refuse("TOO_MANY_ARGUMENTS", call.at, "GROUPING supports up to {} column arguments", kMaxGroupingArguments);
  }
  std::vector<std::string> names;
  for (const Expr& argument : call.children) {
    const Field* field = scope.FieldOf(argument);
    const Column* key = field != nullptr ? KeyOf(*field) : KeyOf(argument, scope);
    if (key == nullptr) {
      scope.Grouped(nullptr).TypeOf(argument);  // An unknown name is the better complaint.
      Refuse(keys_.empty() ? "MISSING_GROUP_BY" : "INVALID_ARGUMENTS", call.at,
             "The arguments to GROUPING() must be expressions referenced by the GROUP BY");
    }
    names.push_back(key->sql);
  }
  const bool wide = names.size() > kMaxIntegerGroupingArguments;
  return Add({fmt::format("CAST(GROUPING({}) AS {})", Join(names, ", "), wide ? "BIGINT" : "INTEGER"),
              wide ? Type::Bigint() : Type::Integer()},
             call.at);
}

std::string Aggregation::Source(std::string_view from) const {
  Translation& translation = input_.translation();
  std::vector<std::string> sets;
  for (const Set& set : sets_) {
    std::vector<std::string> names;
    for (const size_t key : set) names.push_back(keys_[key].column->sql);
    sets.push_back(Join(names, ", "));
  }
  std::string group_by;
  if (sets.size() > 1) {
    group_by = fmt::format(" GROUP BY GROUPING SETS (({}))", Join(sets, "), ("));
  } else if (!keys_.empty()) {
    group_by = " GROUP BY " + sets.front();
  }
  const std::string outputs = outputs_.empty() ? "count(*) AS " + translation.NewName('v') : Join(outputs_, ", ");
  return translation.AsSource(fmt::format("SELECT {} FROM {}{}", outputs, translation.Extend(from, inputs_), group_by));
}

}  // namespace firn::sql::queries

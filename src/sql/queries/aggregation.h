#pragma once

#include <map>
#include <string>
#include <vector>

#include "sql/queries/scope.h"

namespace firn::sql::queries {

// An item of a select list, where stars over tables are expanded: an expression, or else a field.
struct Item {
  const Expr* value = nullptr;
  const Field* field = nullptr;
  const SelectItem* written = nullptr;
  std::string name;
};

// The groups of a SELECT. Their keys and aggregates are computed as columns, which all later clauses read, so nothing
// rests on DuckDB's own rules for what belongs to a group.
class Aggregation {
 public:
  Aggregation(const Select& select, const std::vector<Item>& items, QueryScope input);

  Column* KeyOf(const Field& field) const;
  // Only for keys that are no plain field.
  Column* KeyOf(const Expr& expr, const QueryScope& scope) const;

  // Each returns the column that will hold the value: before grouping, and after it.
  Typed Input(const Typed& value, Position at);
  Typed Add(const Typed& aggregate, Position at);
  Typed Grouping(const Expr& call, const QueryScope& scope);

  // The source of the groups, given that of the rows. Call it once all expressions are typed.
  std::string Source(std::string_view from) const;

 private:
  struct Key {
    const Field* field = nullptr;
    const Expr* expr = nullptr;  // Null for a field or a constant, which need no matching.
    Column* column = nullptr;
  };
  using Set = std::vector<size_t>;  // Of keys.

  size_t AddKey(const Expr& written, bool simple, const std::vector<Item>& items);
  size_t AddKey(const Field* field, const Expr* expr, Position at);
  std::vector<Set> SetsOf(const GroupingElement& element, const std::vector<Item>& items);

  QueryScope input_;
  std::vector<Key> keys_;
  std::vector<Set> sets_ = {{}};
  std::vector<std::string> inputs_;
  std::vector<std::string> outputs_;
  std::map<std::string, Column*> aggregates_;  // By their text.
};

// Whether the SELECT, with this ORDER BY, works on groups.
bool Aggregates(const Select& select, const std::vector<SortKey>& order_by);

// The index that an integer in GROUP BY or ORDER BY stands for.
size_t OrdinalIndex(const Expr& ordinal, size_t count, std::string_view clause);

}  // namespace firn::sql::queries

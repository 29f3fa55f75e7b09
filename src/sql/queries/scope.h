#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sql/queries/translation.h"

namespace firn::sql::queries {

class Aggregation;
class Windows;

// Resolves the names in one clause of a query. Everything that it is given must outlive it.
class QueryScope final : public Scope {
 public:
  // The clause is named in refusals.
  QueryScope(const Environment& environment, const std::vector<Field>& fields, std::string_view clause)
      : environment_(environment), fields_(fields), clause_(clause) {}

  // Variants, in which: the rows are these groups, if any; window functions may be called; and as in ORDER BY, the
  // SELECT's outputs hide the fields.
  QueryScope Grouped(Aggregation* aggregation) const;
  QueryScope WithWindows(Windows& windows) const;
  QueryScope WithOutputs(const std::vector<Field>* outputs) const;

  // DuckDB cannot bind an outer query's column within a lambda. From now on, such columns are copied by definitions
  // that go to this list, and that the caller adds to the source.
  void CopyInto(std::vector<std::string>& definitions) { copies_ = &definitions; }

  const Environment& environment() const { return environment_; }
  Translation& translation() const { return environment_.translation; }
  // For a query within this clause.
  Environment Inner();

  Typed TypeOf(const Expr& expr);
  std::string Condition(const Expr& expr);
  // Whether the condition that is being typed is false unless this part of it is true.
  bool Demands(const Expr& part) const;

  // The field of this query, not an outer one, that the expression names.
  const Field* FieldOf(const Expr& expr) const;
  // The column that holds the expression's value already, if any: a field's or a grouping key's.
  Column* ColumnOf(const Expr& expr) const;
  // The column of one of its fields, which in groups must be a key.
  Column& ColumnOf(const Field& field, Position at) const;
  // What prefix.* stands for, if the prefix names a table here or in an outer query. Otherwise empty.
  std::vector<const Field*> FieldsOfTable(const Expr& prefix) const;
  // Whether the name is a column's, here or in an outer query.
  bool Knows(const Expr& name) const { return Resolve(PathOf(name), name.at).field != nullptr; }
  bool Owns(const Field& field) const;
  // The value of a field that may be an outer query's.
  Typed Read(const Field& field, Position at);
  // Whether any of its fields was read.
  bool was_read() const { return was_read_; }

  const Surroundings& surroundings() const override { return environment_.surroundings; }
  std::optional<Typed> Substitute(const Expr& expr) override;
  Scope& InputOf(const Expr& call) override;
  std::string WindowOf(const Expr& call) override;
  Typed Computed(const Expr& call, Typed value) override;

 private:
  struct Resolution {
    const Field* field = nullptr;
    bool within_column = false;  // A shorter part of the path names a column, so the rest is fields of a row.
  };

  Resolution ResolveHere(const std::vector<std::string>& path, Position at) const;
  Resolution Resolve(const std::vector<std::string>& path, Position at) const;
  std::optional<Typed> ReadName(const Expr& name);
  Typed ReadParameter(const Expr& parameter) const;

  const Environment& environment_;
  const std::vector<Field>& fields_;
  std::string_view clause_;
  const std::vector<Field>* outputs_ = nullptr;
  const Expr* condition_ = nullptr;
  Aggregation* aggregation_ = nullptr;
  Aggregation* feeds_ = nullptr;  // Whose aggregates' arguments are typed here.
  Windows* windows_ = nullptr;
  std::vector<std::string>* copies_ = nullptr;
  bool has_lambda_ = false;
  bool in_window_ = false;
  bool was_read_ = false;
  std::shared_ptr<QueryScope> aggregate_input_;
  std::shared_ptr<QueryScope> window_input_;
};

// Types an expression that may name no column and hold no subquery.
Typed TypeConstant(const Expr& expr, const Environment& environment, std::string_view clause);

}  // namespace firn::sql::queries

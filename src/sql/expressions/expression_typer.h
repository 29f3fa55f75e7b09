#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sql/expressions/overloads.h"
#include "sql/expressions/typer.h"

namespace firn::sql {

// The type and all those within it. Refuses one that is too deep or too wide to work with.
size_t CountTypes(const Type& type, Position at);

// Types one expression. typer.cc has its forms of syntax, and calls.cc its calls and lambdas.
class ExpressionTyper {
 public:
  // The filter, if any, is an expression that only chooses rows, as a WHERE does.
  explicit ExpressionTyper(Scope& scope, const Expr* filter = nullptr) : scope_(scope), filter_(filter) {}

  Typed Value(const Expr& expr);
  // The time and memory that it took so far, in about bytes.
  size_t work() const { return work_; }

 private:
  struct Parameter {
    std::string name;  // In lower case.
    Typed value;
  };

  // As Value, but a timestamp's zone may be known only at run time.
  Typed AnyZone(const Expr& expr);
  // As AnyZone, where each of the value's types counts as so much work.
  Typed Counted(const Expr& expr, size_t work_per_type);
  std::vector<Typed> Operands(const Expr& parent);
  std::optional<Typed> FromScope(const Expr& expr);
  Typed Compute(const Expr& expr);
  Typed Condition(const Expr& expr, bool is_filter = false);

  Typed Variable(const Expr& identifier);
  Typed Field(const Expr& expr);
  Typed Subscript(const Expr& expr);
  Typed Comparison(const Expr& expr);
  Typed Logic(const Expr& expr);
  Typed Case(const Expr& expr);
  Typed Collection(const Expr& expr);
  Typed Try(const Expr& expr);
  Typed AtTimeZone(const Expr& expr);
  Typed Current(std::string_view name, int precision, Position at) const;

  Typed FunctionCall(const Expr& expr);
  Typed ScalarCall(const Expr& expr);
  Typed GroupCall(const Expr& expr);
  std::vector<Operand> Arguments(const Expr& call);
  Argument Lambda(const Expr& lambda, const std::vector<Type>& types);
  // What DuckDB does not allow within a lambda or TRY is computed outside the outermost of them.
  Typed Lifted(Typed value);

  Scope& scope_;
  const Expr* filter_;
  std::vector<Parameter> parameters_;  // Of the enclosing lambdas, the innermost last.
  std::optional<Variables> lifted_;    // Present within a call that has a lambda, or within TRY.
  int lifting_depth_ = 0;
  int steps_ = 0;
  size_t work_ = 0;
};

}  // namespace firn::sql

#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sql/expressions/typed.h"

// A template is DuckDB text with holes:
//   $1, $2...           An argument. However often it stands there, it is right and cheap to repeat.
//   $*                  The arguments that match "..." (all, if there is none), with commas between.
//   $2(a, b)            The body of a lambda argument, with this text for its parameters. Keep the text short.
//                       Without brackets, $2 is DuckDB's lambda.
//   #k                  A variable of the template's own lambda, under a name that nothing else has.
//   ${array(T)}         The DuckDB form of a type, written as in a signature. `result` and `$1` are types too.
//   ${=min(38, p + 1)}  A number, computed as in a signature.
//   ${zone 1}           The name of the zone of the first argument, which is UTC for all but a zoned timestamp.
//   $cast[T, U](a)      Trino's CAST from T to U.
//   $equal[T](a, b)     Trino's =; likewise $less, $at_most and $distinct.
//   $name[T, U](a, b)   Any scalar function of the table. Those whose names start with "_" are only for this.
//   $fails(a, b)        Fails with the text b, which is "TRINO_NAME: reason", if a is true; otherwise false. Unlike
//                       DuckDB's error(), TRY catches it. CASE WHEN $fails($2 = 0, '...') THEN NULL ELSE ... END
//   @sum($1)            One of DuckDB's aggregate or window functions, which gets the call's clauses.
// Nothing in single quotes is a hole.
namespace firn::sql {

// For a lambda, the value is its body.
struct Argument : Typed {
  std::vector<std::string> parameters;
  bool is_lambda = false;
};

// What the variables of a signature stand for.
struct Bindings {
  std::map<std::string, Type, std::less<>> types;
  std::map<std::string, int64_t, std::less<>> numbers;
  std::optional<std::string> zone;  // Of the first zoned timestamp.
};

// Prints a call of one of DuckDB's aggregates, given its name and the text of its arguments.
using AggregatePrinter = std::function<std::string(std::string_view, std::string_view)>;

// A call whose overload is chosen, and whose arguments are coerced to it.
struct Call {
  std::string name;
  Position at;
  std::vector<Argument> arguments;
  Type result;
  Bindings bindings;
  size_t first_variadic = 0;
  AggregatePrinter aggregate;
};

// The text must have the form of the call's result.
Typed Render(std::string_view text, const Call& call);
Typed Render(std::string_view text, std::vector<Typed> arguments, const Type& result, Position at = {});

// A name for a variable that no other has.
std::string FreshName(std::string_view stem);

// Computes values once, outside an expression that uses them.
class Variables {
 public:
  // Returns what stands for the value within that expression.
  Typed Add(Typed value);
  Typed Around(Typed body) const;
  const std::string& name() const { return name_; }

 private:
  std::string name_ = FreshName("v");
  std::vector<std::string> fields_;
  Needs needs_ = Needs::kNothing;
};

}  // namespace firn::sql

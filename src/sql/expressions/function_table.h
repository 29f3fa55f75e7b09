#pragma once

#include <string_view>
#include <vector>

#include "sql/expressions/signature.h"
#include "sql/expressions/template.h"

// Functions are listed in the *.txt files under sql/expressions, which the build embeds. An entry is one overload:
//
//   -- A comment. An indented line continues the one before it.
//   substr|substring(varchar(x), bigint) -> varchar(x) = firn_substr($1, $2)
//   filter(array(T), (T) -> boolean) -> array(T) = list_filter($1, $2)
//   volatile random() -> double = random()
//   aggregate max(T:orderable) -> T = @max($1)
//   window rank() -> bigint = @rank()
//   date_trunc(varchar, date) -> date = hook date_trunc
//
// signature.h describes what stands before the "=", and template.h what follows it, which is cast to the result's form.
// The first overload that fits without converting a value is taken, or else the first that fits with coercion.
namespace firn::sql {

// C++ in place of a template. It may return any type, whatever the signature says.
using Hook = Typed (*)(const Call& call);
// Null if there is none of that name.
Hook FindHook(std::string_view name);

struct Overload {
  enum class Kind { kScalar, kVolatile, kAggregate, kWindow };
  Kind kind = Kind::kScalar;
  Signature signature;
  std::string text;
  Hook hook = nullptr;
};

// Thread-safe. In the order of the table; empty for an unknown name.
const std::vector<Overload>& OverloadsOf(std::string_view name);

// Calls a scalar function of the table.
Typed CallFunction(std::string_view name, std::vector<Typed> arguments, Position at);

}  // namespace firn::sql

#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sql/expressions/template.h"

// The types of a function's parameters and result: (array(T), (T) -> U, bigint...) -> array(U)
//   bigint, json, date...     Themselves. Also timestamptz(p), interval_day and interval_month.
//   varchar(x), decimal(p, s) Lower-case letters stand for numbers. Parameters that share letters get their common
//   type. varchar                   Of any length; likewise decimal, time, timestamp and timestamptz. No parameter but
//   a type
//                             variable takes a timestamp of nanoseconds.
//   T                         The common type of all that it matches. T:orderable, T:integral, T:floating and T:numeric
//                             limit it, and need be written only once.
//   any                       Anything, as it is.
//   array(T), map(K, V), row(K, V), row(name K, other V)
//   (T, U) -> R               A lambda.
//   T...                      One or more; only last.
// In a result, numbers may be computed with + - * / min and max, and are capped at the type's limit. A zoned timestamp
// takes the zone of the first argument that has one, or else UTC.
namespace firn::sql {

struct Formula {
  std::string text;  // A number, a variable, an operator, min or max.
  std::vector<Formula> operands;

  static Formula Parse(std::string_view text);
  int64_t Evaluate(const Bindings& bindings) const;
};

struct Pattern {
  enum class Kind { kType, kVariable, kAny, kLambda };
  Kind kind = Kind::kType;
  TypeKind type = TypeKind::kUnknown;
  std::string variable;
  std::string limit;
  std::string field;
  std::vector<Formula> numbers;
  std::vector<Pattern> children;  // Of a lambda: its parameters, then its result.

  static Pattern Parse(std::string_view text);
  // Widens the bindings so that the type coerces to this pattern, and says whether it can.
  bool Match(const Type& actual, Bindings& bindings) const;
  // Once all arguments are matched. May choose a type for what only NULL has matched.
  bool MeetsLimits(Bindings& bindings) const;
  // What the pattern leaves open is taken from `actual`.
  Type Instantiate(const Bindings& bindings, const Type* actual = nullptr) const;
};

struct Signature {
  std::vector<Pattern> parameters;
  bool variadic = false;
  Pattern result;

  // Consumes it from the start of the text. Like the other parsers here, fails with kInternal.
  static Signature Parse(std::string_view& text);
  bool Takes(size_t count) const { return variadic ? count >= parameters.size() : count == parameters.size(); }
  const Pattern& Parameter(size_t index) const { return parameters[std::min(index, parameters.size() - 1)]; }
};

}  // namespace firn::sql

#pragma once

#include <optional>
#include <string>

#include "sql/expressions/template.h"

// The parts of CAST. Its front is in typer.h.
namespace firn::sql {

// Between two types that have no parts.
struct Conversion {
  std::string text;   // A template of one argument, which gives NULL for a value that cannot be converted.
  std::string error;  // DuckDB text or a template for the name of the error then. Empty if there is no such value.
};

inline constexpr const char* kInvalidCast = "'INVALID_CAST_ARGUMENT'";
inline constexpr const char* kOutOfRange = "'NUMERIC_VALUE_OUT_OF_RANGE'";

// Nothing if there is no such cast.
std::optional<Conversion> ScalarConversion(const Type& from, const Type& to);
std::optional<Typed> CastToJson(const Typed& value, Position at);
std::optional<Typed> CastFromJson(const Typed& value, const Type& to, Position at);

// Fails where the conversion gives NULL for a value that is not.
Typed ConvertOrFail(const Conversion& conversion, const Call& call);

bool IsScalarCast(const Type& from, const Type& to);
enum class OnInvalid { kFail, kNull };
Typed CastScalar(Typed value, Type to, Position at, OnInvalid on_invalid);

}  // namespace firn::sql

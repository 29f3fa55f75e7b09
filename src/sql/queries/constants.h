#pragma once

#include <optional>

#include "sql/queries/translation.h"

// The values of constant expressions, as Typed::literal holds them.
namespace firn::sql::queries {

// Fails if the expression does, or is not constant. The type must be a number, varchar, date or timestamp.
iceberg::Value Evaluate(const Typed& constant, const Translation& translation, Position at);

// Nothing if it cannot be had, for whatever reason.
std::optional<iceberg::Value> TryEvaluate(const Typed& constant, Translation& translation);

}  // namespace firn::sql::queries

#pragma once

#include <optional>
#include <string_view>

#include "iceberg/model/expression.h"
#include "sql/queries/scope.h"

namespace firn::sql::queries {

// The side of a comparison that comes from a stored column, through changes that keep its order.
struct Subject {
  // Down to the start of such a period; or for kYearNumber, to the number of its year.
  enum class Rounding { kNone, kHour, kDay, kMonth, kYear, kYearNumber };

  const iceberg::Field* field = nullptr;
  Type type;
  Rounding rounding = Rounding::kNone;
  bool nested = false;

  // Nothing unless the expression is such a thing, and the column is that table's.
  static std::optional<Subject> Of(const Expr& expr, const Sieve& table, const QueryScope& scope);

  // The filter for the rows where "subject op value" is true, when both are of the common type. The operator is one of
  // = <> < <= > >=. NaN is left to the caller. Nothing if no filter says just that.
  std::optional<iceberg::Expression> Compared(std::string_view op, const iceberg::Value& value,
                                              const Type& common) const;
};

}  // namespace firn::sql::queries

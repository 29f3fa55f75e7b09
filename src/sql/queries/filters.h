#pragma once

#include <vector>

#include "iceberg/model/expression.h"
#include "sql/queries/scope.h"

// Finds what a condition demands of each table beneath it. The condition must have been typed without complaint.
namespace firn::sql::queries {

// Adds to each table's sieve a filter that the condition implies. Says whether each of those implies the condition too.
bool Prune(const std::vector<Prunable>& tables, const Expr& condition, QueryScope& scope);

// Where the condition demands that two columns are equal, a filter on either will prune the tables of both.
void ShareOrigins(const Expr& condition, const QueryScope& scope);

// Like Expression::And and Or, but flat, and without TRUE or FALSE among their children.
iceberg::Expression AllOf(std::vector<iceberg::Expression> all);
iceberg::Expression AnyOf(std::vector<iceberg::Expression> any);

}  // namespace firn::sql::queries

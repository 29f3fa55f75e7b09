#include <algorithm>

#include "platform/base/text.h"
#include "sql/queries/constants.h"
#include "sql/queries/query.h"
#include "sql/queries/windows.h"

namespace firn::sql::queries {
namespace {

// More rows than any table has, and few enough for DuckDB, which adds the offset to the limit.
constexpr int64_t kMaxRowCount = int64_t{1} << 60;

int64_t RowCount(const Expr& expr, std::string_view clause, const Environment& environment) {
  const Typed count = TypeConstant(expr, environment, clause);
  if (!CanCoerce(count.type, Type::Bigint())) {
    Refuse("INVALID_ARGUMENTS", expr.at, "{} needs a whole number, not {}", clause, count.type.Name());
  }
  const iceberg::Value value = Evaluate(Coerce(count, Type::Bigint(), expr.at), environment.translation, expr.at);
  if (iceberg::IsNull(value)) Refuse("INVALID_ARGUMENTS", expr.at, "{} cannot be NULL", clause);
  if (std::get<int64_t>(value) < 0) Refuse("NUMERIC_VALUE_OUT_OF_RANGE", expr.at, "{} cannot be negative", clause);
  return std::min(std::get<int64_t>(value), kMaxRowCount);
}

}  // namespace

Rows Ordered(const Query& query, Rows source, const std::vector<std::string>& keys, const Environment& environment) {
  std::vector<std::string> texts;
  texts.reserve(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) texts.push_back(SortText(keys[i], query.order_by[i]));
  const std::string order = texts.empty() ? "" : " ORDER BY " + Join(texts, ", ");
  const int64_t offset = query.offset ? RowCount(*query.offset, "OFFSET", environment) : 0;
  const int64_t limit = query.limit ? RowCount(*query.limit, "LIMIT", environment) : 0;
  if (query.with_ties && keys.empty()) Refuse("MISSING_ORDER_BY", query.at, "WITH TIES requires ORDER BY");

  source.sql = fmt::format("SELECT {} FROM {}", ColumnList(source.fields), source.sql);
  if (query.with_ties) source.sql += fmt::format(" QUALIFY rank() OVER ({}) <= {}", order, offset + limit);
  source.sql += order;
  if (query.limit && !query.with_ties) source.sql += fmt::format(" LIMIT {}", limit);
  if (offset > 0) source.sql += fmt::format(" OFFSET {}", offset);
  if (query.limit || query.offset) source.prunable.clear();
  return source;
}

}  // namespace firn::sql::queries

#include "sql/queries/rows.h"

#include <algorithm>

#include "platform/base/text.h"
#include "sql/queries/filters.h"

namespace firn::sql::queries {
namespace {

// Past this many, tables and origins are forgotten, which only means less pruning.
constexpr size_t kMaxTracked = 256;

bool IsExactNumber(const Type& type) { return type.IsIntegral() || type.Is(TypeKind::kDecimal); }

}  // namespace

iceberg::Expression Sieve::Filter() const {
  std::vector<iceberg::Expression> all = filters;
  std::vector<iceberg::Expression> any;
  any.reserve(references.size());
  for (const Sieve* reference : references) any.push_back(reference->Filter());
  if (!any.empty()) all.push_back(AnyOf(std::move(any)));
  return AllOf(std::move(all));
}

Typed Column::Use() {
  for (std::vector<Column*> pending = {this}; !pending.empty();) {
    Column* column = pending.back();
    pending.pop_back();
    if (!std::exchange(column->used, true)) pending.insert(pending.end(), column->inputs.begin(), column->inputs.end());
  }
  return {sql, type};
}

void Column::InheritOrigins(const Column& equal) {
  const bool same_values = type.IsNested()
                               ? type == equal.type
                               : type.kind == equal.type.kind || (IsExactNumber(type) && IsExactNumber(equal.type));
  if (!same_values || &equal == this) return;
  for (const Origin& origin : equal.origins) {
    const auto same_table = [&](const Origin& known) { return known.sieve == origin.sieve; };
    if (origins.size() < kMaxTracked && std::ranges::none_of(origins, same_table)) origins.push_back(origin);
  }
}

Field::Field(std::string spelled, Column& named) : name(std::move(spelled)), key(AsciiLower(name)), column(&named) {}

void Rows::UseAll() const {
  for (const Field& field : fields) field.column->Use();
}

void Rows::AddPrunable(const std::vector<Prunable>& more, bool padded) {
  for (const Prunable& table : more) {
    if (prunable.size() < kMaxTracked) prunable.push_back({table.sieve, table.padded || padded});
  }
}

std::string ColumnList(const std::vector<Field>& fields) {
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const Field& field : fields) names.push_back(field.column->sql);
  return Join(names, ", ");
}

void RequireGroupable(const Type& type, std::string_view clause, Position at) {
  if (type.Contains(TypeKind::kMap)) Refuse("NOT_SUPPORTED", at, "{} is not supported on {}", clause, type.Name());
}

void RequireOrderable(const Type& type, Position at) {
  if (!type.IsOrderable()) Refuse("TYPE_MISMATCH", at, "Type {} is not orderable", type.Name());
}

}  // namespace firn::sql::queries

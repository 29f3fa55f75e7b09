#include <algorithm>

#include "platform/base/text.h"
#include "sql/queries/constants.h"
#include "sql/queries/query.h"
#include "sql/syntax/parser.h"

namespace firn::sql::queries {
namespace {

constexpr size_t kMaxNestedViews = 32;
// Resolving and parsing take much longer than copying a byte does.
constexpr size_t kUnitsPerName = 16 << 10;
constexpr size_t kUnitsPerViewByte = 16;

Name Qualified(Name name, const Surroundings& surroundings) {
  if (name.parts.size() == 1) {
    if (surroundings.database.empty()) {
      Refuse("MISSING_SCHEMA_NAME", name.at, "Schema must be specified when session schema is not set");
    }
    name.parts.insert(name.parts.begin(), AsciiLower(surroundings.database));
  }
  if (name.parts.size() == 2) name.parts.insert(name.parts.begin(), AsciiLower(surroundings.catalog));
  return name;
}

AsOf AsOfTravel(const TimeTravel& travel, const Environment& environment) {
  const Position at = travel.value.at;
  Typed point = TypeConstant(travel.value, environment, "AS OF");
  const Type type = point.type;
  const bool by_time = travel.kind == TimeTravel::Kind::kTimestamp;
  const bool fits =
      by_time ? type.Is(TypeKind::kDate) || type.IsTimestamp() : type.IsIntegral() || type.Is(TypeKind::kVarchar);
  if (!fits && !type.Is(TypeKind::kUnknown)) {
    Refuse(
        "TYPE_MISMATCH", at, "{}, not {}",
        by_time ? "FOR TIMESTAMP needs a timestamp or a date" : "FOR VERSION needs a snapshot's id, a tag or a branch",
        type.Name());
  }
  if (by_time && !type.IsTimestamp()) point = Coerce(std::move(point), Type::Timestamp(kMicroDigits), at);
  const iceberg::Value value = Evaluate(point, environment.translation, at);
  if (iceberg::IsNull(value)) Refuse("INVALID_ARGUMENTS", at, "AS OF cannot be NULL");
  if (const auto* reference = std::get_if<std::string>(&value)) return *reference;
  const int64_t number = std::get<int64_t>(value);
  if (!by_time) return iceberg::SnapshotId(number);
  return type.precision > kMicroDigits ? iceberg::FloorDivide(number, 1000) : number;
}

// Gives the view's query the names and types that the view was created with.
Rows FitToView(const Rows& query, const Relation& view, const Name& name, Translation& translation) {
  const auto stale = [&](const std::string& reason) {
    Refuse("VIEW_IS_STALE", name.at, "View '{}' is stale or in invalid state: {}", Join(name.parts, "."), reason);
  };
  if (query.fields.size() != view.columns.size()) {
    stale(fmt::format("it has {} columns, and its query {}", view.columns.size(), query.fields.size()));
  }
  std::vector<Type> types;
  for (size_t i = 0; i < view.columns.size(); ++i) {
    const Field& field = query.fields[i];
    const RelationColumn& stored = view.columns[i];
    if (!EqualsIgnoringCase(field.name, stored.name) || !CanCoerce(field.column->type, stored.type)) {
      stale(fmt::format("column {} was {} {}, and is now {} {}", i + 1, stored.name, stored.type.Name(), field.name,
                        field.column->type.Name()));
    }
    // A stored type has no zone, so the query's is kept.
    types.push_back(field.column->type.Name() == stored.type.Name() ? field.column->type : stored.type);
  }
  Rows rows = Coerced(query, types, translation, name.at);
  for (size_t i = 0; i < types.size(); ++i) rows.fields[i].name = view.columns[i].name;
  return rows;
}

Rows TranslateViewText(const ViewDefinition& view, const Name& name, const Environment& outside) {
  const std::string label = Join(name.parts, ".");
  if (std::ranges::find(outside.views, label) != outside.views.end()) {
    Refuse("VIEW_IS_RECURSIVE", name.at, "View '{}' is recursive", label);
  }
  if (outside.views.size() == kMaxNestedViews) {
    Refuse("INVALID_VIEW", name.at, "views are nested more than {} deep", kMaxNestedViews);
  }
  outside.translation.Spend(view.text.size() * kUnitsPerViewByte, name.at);
  const Surroundings surroundings{outside.surroundings.now, outside.surroundings.user, view.catalog, view.database};
  Environment inside{outside.translation, surroundings, nullptr, nullptr, outside.views, outside.subquery_depth};
  inside.views.push_back(label);
  try {
    return TranslateQuery(ParseQuery(view.text), inside);
  } catch (const Error& error) {
    const std::string_view cause = SplitOnce(error.what(), ':').first;
    if (error.code() != Code::kInvalid || cause == "INVALID_VIEW" || cause == "VIEW_IS_RECURSIVE" ||
        cause == "QUERY_TEXT_TOO_LARGE") {
      throw;
    }
    Refuse("INVALID_VIEW", name.at, "Failed analyzing stored view '{}': {}", label, error.what());
  }
}

}  // namespace

Rows TranslateTable(const Source& table, const Environment& environment) {
  Translation& translation = environment.translation;
  const Name name = Qualified(table.name, environment.surroundings);
  translation.Spend(kUnitsPerName, name.at);
  Relation relation =
      translation.relations().Resolve(name, table.travel ? AsOfTravel(*table.travel, environment) : AsOf{});
  if (!relation.view) return translation.Read(name, std::move(relation));
  if (table.travel) Refuse("NOT_SUPPORTED", table.at, "a view has no versions");
  Rows rows = TranslateViewText(*relation.view, name, environment);
  if (!relation.columns.empty()) rows = FitToView(rows, relation, name, translation);
  rows.sql = translation.AsSource(rows.sql);
  for (Field& field : rows.fields) field.qualifier = name.parts;
  return rows;
}

}  // namespace firn::sql::queries

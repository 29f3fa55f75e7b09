#include <algorithm>

#include "platform/base/text.h"
#include "sql/queries/filters.h"
#include "sql/queries/query.h"

namespace firn::sql::queries {
namespace {

using JoinKind = Source::Join;

// Whether the join gives NULLs for that side when a row of the other has no match.
bool PadsLeft(JoinKind kind) { return kind == JoinKind::kRight || kind == JoinKind::kFull; }
bool PadsRight(JoinKind kind) { return kind == JoinKind::kLeft || kind == JoinKind::kFull; }

bool IsAlways(const Source& join) {
  return join.join == JoinKind::kCross || (join.on && join.on->kind == Expr::Kind::kBoolean && join.on->text == "true");
}

std::vector<Field> Both(const Rows& left, const Rows& right) {
  std::vector<Field> fields = left.fields;
  fields.insert(fields.end(), right.fields.begin(), right.fields.end());
  return fields;
}

// Takes the field of that name out of one side.
Column& TakeUsingColumn(const Identifier& name, std::vector<Field>& fields, std::string_view side) {
  const std::string key = AsciiLower(name.text);
  const auto found = std::ranges::find(fields, key, &Field::key);
  if (found == fields.end()) {
    Refuse("COLUMN_NOT_FOUND", name.at, "Column '{}' is missing from {} side of join", Excerpt(key), side);
  }
  if (std::ranges::count(fields, key, &Field::key) > 1) {
    Refuse("AMBIGUOUS_NAME", name.at, "Column '{}' is ambiguous", Excerpt(key));
  }
  Column& column = *found->column;
  fields.erase(found);
  return column;
}

class JoinTranslator {
 public:
  JoinTranslator(const Source& join, const Environment& environment)
      : join_(join),
        environment_(environment),
        translation_(environment.translation),
        left_(TranslateSource(join.inputs[0], environment)) {}

  Rows Translate() {
    const Source& source = join_.inputs[1];
    const bool may_correlate = source.kind == Source::Kind::kUnnest || source.kind == Source::Kind::kLateral;
    QueryScope left_scope(environment_, left_.fields, "UNNEST");
    if (source.kind == Source::Kind::kUnnest && join_.using_columns.empty() &&
        (join_.join == JoinKind::kLeft ? IsAlways(join_) : !PadsLeft(join_.join))) {
      return UnnestInPlace(source, left_scope);
    }
    right_ = TranslateSource(source, may_correlate ? left_scope.Inner() : environment_);
    const bool correlated = left_scope.was_read();
    if (correlated && PadsLeft(join_.join)) {
      Refuse("INVALID_COLUMN_REFERENCE", source.at, "LATERAL reference not allowed in a RIGHT or FULL join");
    }
    if (source.kind == Source::Kind::kJoin || source.kind == Source::Kind::kNested) {
      right_.sql = translation_.AsSource("SELECT * FROM " + right_.sql);
    }
    const std::string condition = Condition();
    return Result(Text(condition, correlated));
  }

 private:
  // Much faster in DuckDB than a lateral join, and keeps the order of the rows.
  Rows UnnestInPlace(const Source& unnest, const QueryScope& left_scope) {
    right_ = Unnest(unnest, left_.sql, left_scope, join_.join == JoinKind::kLeft);
    ApplyAliases(unnest, right_.fields);
    const std::string condition = Condition();
    if (IsAlways(join_)) return Result(right_.sql);
    return Result(translation_.AsSource(fmt::format("SELECT * FROM {} WHERE {}", right_.sql, condition)));
  }

  // Also settles the fields.
  std::string Condition() {
    if (!join_.using_columns.empty()) return Using();
    fields_ = Both(left_, right_);
    translation_.Spend(fields_.size() * sizeof(Field) / 8, join_.at);
    if (!join_.on) return "true";
    QueryScope scope(environment_, fields_, "JOIN ON clause");
    std::string condition = scope.Condition(*join_.on);
    if (join_.join == JoinKind::kInner) ShareOrigins(*join_.on, scope);
    // A side's rows that match nothing are of no use, unless the other side is padded for them.
    if (!PadsRight(join_.join)) Prune(left_.prunable, *join_.on, scope);
    if (!PadsLeft(join_.join)) Prune(right_.prunable, *join_.on, scope);
    return condition;
  }

  std::string Using() {
    std::vector<std::string> tests;
    for (const Identifier& name : join_.using_columns) {
      if (std::ranges::count(fields_, AsciiLower(name.text), &Field::key) > 0) {
        Refuse("DUPLICATE_COLUMN_NAME", name.at, "Column '{}' appears multiple times in USING clause",
               Excerpt(name.text));
      }
      translation_.Spend(left_.fields.size() + right_.fields.size(), name.at);
      Column& left = TakeUsingColumn(name, left_.fields, "left");
      Column& right = TakeUsingColumn(name, right_.fields, "right");
      tests.push_back(Compare("=", left.Use(), right.Use(), name.at).sql);
      fields_.emplace_back(name.text, Merged(left, right, name.at));
    }
    for (Field& field : Both(left_, right_)) fields_.push_back(std::move(field));
    return Join(tests, " AND ");
  }

  Column& Merged(Column& left, Column& right, Position at) {
    Column& merged = translation_.NewColumn(CommonType(left.type, right.type).value(), at);
    const std::string from_left = Coerce(left.Use(), merged.type, at).sql;
    const std::string from_right = Coerce(right.Use(), merged.type, at).sql;
    if (join_.join == JoinKind::kFull) {
      merged.sql = fmt::format("coalesce({}, {})", from_left, from_right);
    } else {
      merged.sql = join_.join == JoinKind::kRight ? from_right : from_left;
    }
    if (!PadsLeft(join_.join)) merged.InheritOrigins(left);
    if (!PadsRight(join_.join)) merged.InheritOrigins(right);
    return merged;
  }

  std::string Text(const std::string& condition, bool correlated) {
    constexpr std::string_view kWords[] = {"CROSS", "INNER", "LEFT", "RIGHT", "FULL"};
    const std::string start = fmt::format("{} {} JOIN", left_.sql, kWords[static_cast<size_t>(join_.join)]);
    if (join_.join == JoinKind::kCross) return fmt::format("{} {}", start, right_.sql);
    if (!correlated) return fmt::format("{} {} ON {}", start, right_.sql, condition);
    // DuckDB takes only some conditions for a lateral join, but any within it.
    return fmt::format("{} {} ON true", start,
                       translation_.AsSource(fmt::format("SELECT * FROM {} WHERE {}", right_.sql, condition)));
  }

  Rows Result(std::string sql) {
    Rows rows{std::move(sql), std::move(fields_)};
    rows.AddPrunable(left_.prunable, PadsLeft(join_.join));
    rows.AddPrunable(right_.prunable, PadsRight(join_.join));
    return rows;
  }

  const Source& join_;
  const Environment& environment_;
  Translation& translation_;
  Rows left_;
  Rows right_;
  std::vector<Field> fields_;
};

}  // namespace

Rows TranslateJoin(const Source& join, const Environment& environment) {
  return JoinTranslator(join, environment).Translate();
}

}  // namespace firn::sql::queries

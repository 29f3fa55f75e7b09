#include "sql/queries/subqueries.h"

#include "platform/base/text.h"
#include "sql/queries/query.h"
#include "sql/types/forms.h"

namespace firn::sql::queries {
namespace {

using Kind = Expr::Kind;

// Several columns are one row.
Typed ValueOf(const Rows& rows) {
  if (rows.fields.size() == 1) return rows.fields.front().column->Use();
  std::vector<std::string> members;
  std::vector<Type> types;
  for (const Field& field : rows.fields) {
    members.push_back(fmt::format("{} := {}", FieldForm(members.size()), field.column->Use().sql));
    types.push_back(field.column->type.Named(field.name));
  }
  return {fmt::format("struct_pack({})", Join(members, ", ")), Type::Row(std::move(types))};
}

// A value and the members of a subquery, in their common type.
class Membership {
 public:
  Membership(const Expr& test, QueryScope& scope)
      : translation_(scope.translation()), at_(test.at), value_(scope.TypeOf(test.children.front())) {
    const Rows rows = TranslateQuery(*test.query, scope.Inner());
    member_ = ValueOf(rows);
    const std::optional<Type> common = CommonType(value_.type, member_.type);
    if (!common) {
      Refuse("TYPE_MISMATCH", at_, "Value expression and result of subquery must be of the same type: {} vs {}",
             value_.type.Name(), member_.type.Name());
    }
    RequireGroupable(*common, "A comparison with a subquery", at_);
    value_ = Coerce(std::move(value_), *common, at_);
    member_ = Coerce(std::move(member_), *common, at_);
    source_ = translation_.AsSource(rows.sql);
  }

  // In Trino, NaN and a row that holds NULL are members, as they are in DuckDB, unless the test is run as a join.
  std::string In(bool as_join) const {
    const std::string where =
        as_join && !ComparesPlainly(member_.type) ? " WHERE " + Compare("=", member_, member_, at_).sql : "";
    return fmt::format("({} IN (SELECT {} FROM {}{}))", value_.sql, member_.sql, source_, where);
  }

  // A comparison holds for all members, or for any, if it does for the least or the greatest.
  std::string Quantified(const std::string& op, bool all) {
    if (!member_.type.IsOrderable()) {
      Refuse("TYPE_MISMATCH", at_, "Type {} must be orderable for a quantified comparison", member_.type.Name());
    }
    if (member_.type.IsNested())
      Refuse("NOT_SUPPORTED", at_, "ANY and ALL are not supported on {}", member_.type.Name());
    const Typed value = translation_.NewColumn(value_.type, at_).Use();
    const Typed member = translation_.NewColumn(value_.type, at_).Use();
    std::vector<std::string> summary;
    const auto summarize = [&](const std::string& aggregate) {
      std::string name = translation_.NewName('v');
      summary.push_back(fmt::format("{} AS {}", aggregate, name));
      return name;
    };
    const auto extreme = [&](bool high) {
      // As in Trino, NaN is the extreme only if there is no other value.
      const std::string aggregate = high && member.type.IsFloating()
                                        ? fmt::format("-min(-{})", member.sql)
                                        : fmt::format("{}({})", high ? "max" : "min", member.sql);
      return Typed{summarize(aggregate), member.type};
    };
    const std::string_view junction = all ? "AND" : "OR";
    const bool greatest = op.starts_with('>') == all;
    const Typed bound = extreme(greatest);
    std::string test = Compare(op, value, bound, at_).sql;
    if (op == "=" || op == "<>")
      test += fmt::format(" {} {}", junction, Compare(op, extreme(!greatest), bound, at_).sql);
    const std::string is_empty = summarize("count(*) = 0");
    const std::string no_null = summarize(fmt::format("count(*) = count({})", member.sql));
    const std::string members =
        translation_.AsSource(fmt::format("SELECT {} AS {} FROM {}", member_.sql, member.sql, source_));
    return fmt::format(
        "(SELECT CASE WHEN {0} THEN {1} ELSE {2} {3} CASE WHEN {4} THEN {1} END END FROM {5} CROSS JOIN {6})", is_empty,
        all, test, junction, no_null, translation_.AsSource(fmt::format("SELECT {} AS {}", value_.sql, value.sql)),
        translation_.AsSource(fmt::format("SELECT {} FROM {}", Join(summary, ", "), members)));
  }

 private:
  Translation& translation_;
  Position at_;
  Typed value_;
  Typed member_;
  std::string source_;
};

std::string TestText(const Expr& test, QueryScope& scope) {
  if (test.kind == Kind::kExists) return fmt::format("(EXISTS ({}))", TranslateQuery(*test.query, scope.Inner()).sql);
  Membership membership(test, scope);
  const bool all = test.kind == Kind::kAll;
  if (test.kind == Kind::kInSubquery || (!all && test.text == "=")) return membership.In(scope.Demands(test));
  if (all && test.text == "<>") return fmt::format("(NOT {})", membership.In(false));
  return membership.Quantified(test.text, all);
}

}  // namespace

Typed TypeSubquery(const Expr& expr, QueryScope& scope) {
  if (expr.kind != Kind::kSubquery) return {TestText(expr, scope), Type::Boolean(), Needs::kOnce};
  const Rows rows = TranslateQuery(*expr.query, scope.Inner());
  const Typed value = ValueOf(rows);
  return {fmt::format("(SELECT {} FROM {})", value.sql, scope.translation().AsSource(rows.sql)), value.type,
          Needs::kOnce};
}

}  // namespace firn::sql::queries

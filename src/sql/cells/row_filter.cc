#include "sql/cells/row_filter.h"

#include <algorithm>

#include "platform/base/text.h"
#include "sql/cells/stored_table.h"
#include "sql/syntax/parser.h"
#include "sql/types/forms.h"

namespace firn::sql {
namespace {

using iceberg::Field;
using Kind = Expr::Kind;
using FieldsByName = std::map<std::string, iceberg::FieldId>;

constexpr size_t kMaxCharacters = 2047;

bool IsConstant(const Expr& expr) {
  constexpr std::array kLiterals = {Kind::kBoolean, Kind::kInteger, Kind::kDecimal,     Kind::kDouble,
                                    Kind::kString,  Kind::kBinary,  Kind::kTypedLiteral};
  return std::ranges::count(kLiterals, expr.kind) > 0;
}

// Nothing but a struct is entered, so a row has at most one value for the field.
const Field& FieldAt(const std::vector<std::string>& path, const iceberg::Schema& schema) {
  const std::string name = Excerpt(Join(path, "."));
  const Field* field = nullptr;
  for (const std::string& part : path) {
    if (field != nullptr && field->type.kind != iceberg::TypeKind::kStruct) {
      Fail(Code::kInvalid, "{} goes into a column that is not a struct", name);
    }
    const std::vector<Field>& fields = field != nullptr ? field->type.fields : schema.fields;
    const auto is_named = [&](const Field& one) { return EqualsIgnoringCase(one.name, part); };
    const auto count = std::ranges::count_if(fields, is_named);
    if (count != 1) Fail(Code::kInvalid, "the table has {} column {}", count == 0 ? "no" : "more than one", name);
    field = &*std::ranges::find_if(fields, is_named);
  }
  FIRN_CHECK(field != nullptr);
  if (field->type.IsNested() || !FromIceberg(schema.PathTo(field->id).front()->type)) {
    Fail(Code::kInvalid, "{} is an array, a map, a whole struct or part of a variant", name);
  }
  return *field;
}

void CheckCondition(const Expr& condition, const iceberg::Schema& schema, FieldsByName& named) {
  constexpr std::array kTests = {Kind::kComparison, Kind::kBetween, Kind::kInList, Kind::kLike, Kind::kIsNull};
  const std::vector<Expr>& operands = condition.children;
  if (condition.kind == Kind::kBoolean) return;
  if (condition.kind == Kind::kAnd || condition.kind == Kind::kOr || condition.kind == Kind::kNot) {
    for (const Expr& operand : operands) CheckCondition(operand, schema, named);
    return;
  }
  std::vector<std::string> path;
  if (std::ranges::count(kTests, condition.kind) > 0 &&
      std::ranges::count_if(operands, IsConstant) + 1 == std::ssize(operands)) {
    path = PathOf(operands[condition.kind == Kind::kComparison && IsConstant(operands[0]) ? 1 : 0]);
  }
  if (path.empty()) {
    Fail(Code::kInvalid,
         "line {}:{}: a condition compares one column with constants other than NULL, by = <> < <= > >= BETWEEN IN "
         "LIKE or IS NULL",
         condition.at.line, condition.at.column);
  }
  const iceberg::FieldId id = FieldAt(path, schema).id;
  const std::string name = Join(path, ".");
  if (named.emplace(name, id).first->second != id) Fail(Code::kInvalid, "{} stands for two columns", Excerpt(name));
}

// Returns false if the schema lacks a column.
bool Rebind(Expr& expr, const FieldsByName& named, const iceberg::Schema& schema) {
  const std::vector<std::string> name = PathOf(expr);
  if (name.empty()) return std::ranges::all_of(expr.children, [&](Expr& one) { return Rebind(one, named, schema); });
  const std::vector<const Field*> path = schema.PathTo(named.at(Join(name, ".")));
  if (path.empty()) return false;
  expr = StoredTable::ColumnOf(path.front()->id);
  for (size_t i = 1; i < path.size(); ++i) expr = {.kind = Kind::kField, .text = path[i]->name, .children = {expr}};
  return true;
}

}  // namespace

FieldsByName CheckRowFilter(std::string_view expression, const iceberg::Schema& schema) {
  try {
    if (CountCodePoints(expression) > kMaxCharacters) Fail(Code::kInvalid, "it passes {} characters", kMaxCharacters);
    Expr condition = ParseExpression(expression);
    FieldsByName named;
    CheckCondition(condition, schema, named);
    Rebind(condition, named, schema);
    StoredTable(schema).Translate({.items = {{.value = Expr()}}, .from = StoredTable::AsSource(), .where = condition});
    return named;
  } catch (const Error& error) {
    throw error.Within("the FilterExpression cannot be used");
  }
}

Expr ConditionOf(const catalog::grants::RowFilter& filter, const iceberg::Schema& schema) {
  Expr condition = ParseExpression(filter.expression);
  if (Rebind(condition, filter.columns, schema)) return condition;
  return {.kind = Kind::kBoolean, .text = "false"};
}

}  // namespace firn::sql

#include "sql/statements/change_query.h"

#include "sql/statements/columns.h"
#include "sql/statements/planner.h"

namespace firn::sql::statements {
namespace {

using Kind = Expr::Kind;

Expr Integer(size_t number) { return {.kind = Kind::kInteger, .text = std::to_string(number)}; }
Expr Node(Kind kind, std::vector<Expr> children, Position at) {
  return {.kind = kind, .at = at, .children = std::move(children)};
}
Expr Element(Expr row, size_t index, Position at) {
  return Node(Kind::kSubscript, {std::move(row), Integer(index + 1)}, at);
}

Expr Path(const std::vector<std::string>& parts, Position at) {
  Expr path{.kind = Kind::kIdentifier, .at = at, .text = parts[0]};
  for (size_t i = 1; i < parts.size(); ++i)
    path = {.kind = Kind::kField, .at = at, .text = parts[i], .children = {path}};
  return path;
}

Query SelectOf(const std::vector<Expr>& values, Source from, std::optional<Expr> where, Position at) {
  Select select{.from = std::move(from), .where = std::move(where)};
  for (const Expr& value : values) select.items.push_back({.value = value, .at = value.at});
  return {.at = at, .select = std::make_shared<const Select>(std::move(select))};
}

Expr WithoutWindow(Expr value) {
  const auto is_window = [](const Expr& part) { return part.clauses && part.clauses->over; };
  if (Contains(value, is_window)) Refuse("EXPRESSION_NOT_SCALAR", value.at, "A window function cannot be used here");
  return value;
}

// Collects the columns of the result.
class Builder {
 public:
  Builder(const iceberg::TableMetadata& table, std::vector<std::string> qualifier, Position at)
      : fields_(table.CurrentSchema().fields),
        has_lineage_(table.format_version >= 3),
        qualifier_(std::move(qualifier)),
        at_(at) {
    AddNumber(Integer(0));
    AddNumber(Column(kTaskName));
    AddNumber(Column(kPositionName));
  }

  std::vector<Expr>& values() { return values_; }
  // Of the columns that the last action computes.
  std::pair<size_t, size_t> computed() const { return computed_; }

  Expr Column(std::string_view name) const {
    std::vector<std::string> parts = qualifier_;
    parts.emplace_back(name);
    return Path(parts, at_);
  }

  void AddDelete() {
    computed_ = {};
    changes_.actions.push_back({.removes = true});
  }

  void AddUpdate(const std::vector<Assignment>& assignments) {
    std::vector<Identifier> names;
    std::vector<Expr> values;
    for (const Assignment& assignment : assignments) {
      names.push_back(assignment.column);
      values.push_back(assignment.value);
    }
    Sources sources = Compute(GetColumns(fields_, names), values);
    for (size_t i = 0; i < fields_.size(); ++i) {
      if (!sources[i]) sources[i] = Old(fields_[i].name, fields_[i].type);
    }
    if (has_lineage_) sources.emplace_back(Old(std::string(kRowIdName), {iceberg::TypeKind::kLong}));
    changes_.actions.push_back({true, std::move(sources)});
  }

  void AddInsert(const MergeClause& clause) {
    const std::vector<size_t> columns = GetColumns(fields_, clause.columns);
    if (columns.size() != clause.values.size()) {
      Refuse("TYPE_MISMATCH", clause.at, "INSERT has {} columns but {} values", columns.size(), clause.values.size());
    }
    changes_.actions.push_back({false, Compute(columns, clause.values)});
  }

  ChangeQuery Finish(Query query) {
    iceberg::FieldId last;
    for (iceberg::Field& field : changes_.result.fields) Number(field, last);
    changes_.query = std::move(query);
    return std::move(changes_);
  }

 private:
  int Add(Expr value, const std::string& name, const iceberg::Type& type) {
    values_.push_back(std::move(value));
    changes_.result.fields.push_back({.name = name, .type = type});
    return static_cast<int>(values_.size() - 1);
  }

  void AddNumber(Expr value) { Add(std::move(value), "number", {iceberg::TypeKind::kLong}); }

  Sources Compute(const std::vector<size_t>& columns, const std::vector<Expr>& values) {
    Sources sources(fields_.size());
    computed_ = {values_.size(), values_.size() + columns.size()};
    for (size_t i = 0; i < columns.size(); ++i) {
      const iceberg::Field& field = fields_[columns[i]];
      sources[columns[i]] = Add(WithoutWindow(values[i]), field.name, field.type);
    }
    return sources;
  }

  // Only what some action keeps is read.
  int Old(const std::string& name, const iceberg::Type& type) {
    if (!old_.contains(name)) old_.emplace(name, Add(Column(name), name, type));
    return old_.at(name);
  }

  const std::vector<iceberg::Field>& fields_;
  const bool has_lineage_;
  const std::vector<std::string> qualifier_;
  const Position at_;
  ChangeQuery changes_;
  std::vector<Expr> values_;
  std::pair<size_t, size_t> computed_;
  std::map<std::string, int> old_;
};

Source TableOf(const Name& name) { return {.at = name.at, .name = name}; }

Expr ConditionOf(const MergeClause& clause, Expr position) {
  Expr applies = Node(Kind::kIsNull, {std::move(position)}, clause.at);
  if (clause.action != MergeClause::Action::kInsert) applies = Node(Kind::kNot, {applies}, clause.at);
  return clause.condition ? Node(Kind::kAnd, {applies, WithoutWindow(*clause.condition)}, clause.at) : applies;
}

Source JoinOf(const Merge& merge, const Name& name) {
  Source target = TableOf(name);
  target.alias = merge.alias;
  const bool inserts = std::ranges::count(merge.clauses, MergeClause::Action::kInsert, &MergeClause::action) > 0;
  return {.kind = Source::Kind::kJoin,
          .at = merge.on.at,
          .join = inserts ? Source::Join::kLeft : Source::Join::kInner,
          .inputs = {merge.source, target},
          .on = merge.on};
}

}  // namespace

ChangeQuery QueryOf(const Update& update, const Name& name, const iceberg::TableMetadata& table) {
  Builder builder(table, {}, name.at);
  builder.AddUpdate(update.assignments);
  return builder.Finish(SelectOf(builder.values(), TableOf(name), update.where, name.at));
}

ChangeQuery QueryOf(const Delete& deletion, const Name& name, const iceberg::TableMetadata& table) {
  Builder builder(table, {}, name.at);
  builder.AddDelete();
  return builder.Finish(SelectOf(builder.values(), TableOf(name), deletion.where, name.at));
}

// One CASE gives ROW(clause, NULL, ..., ROW(its values), ..., NULL), and an outer SELECT takes that apart. So each
// condition is evaluated once, each value only where its clause applies, and no two clauses need a common type.
ChangeQuery QueryOf(const Merge& merge, const Name& name, const iceberg::TableMetadata& table) {
  constexpr size_t kMaxClauses = 100;
  const Position at = name.at;
  if (merge.clauses.size() > kMaxClauses) Refuse("NOT_SUPPORTED", at, "MERGE takes {} WHEN clauses", kMaxClauses);
  Builder builder(table, merge.alias ? std::vector{merge.alias->text} : name.parts, at);
  const Expr choice = Path({"choice"}, at);
  std::map<size_t, Expr> unpacked = {{ChangeQuery::kActionColumn, Element(choice, 0, at)}};

  Expr cases = Node(Kind::kCase, {}, at);
  for (size_t i = 0; const MergeClause& clause : merge.clauses) {
    if (clause.action == MergeClause::Action::kDelete) builder.AddDelete();
    if (clause.action == MergeClause::Action::kUpdate) builder.AddUpdate(clause.assignments);
    if (clause.action == MergeClause::Action::kInsert) builder.AddInsert(clause);
    Expr row = Node(Kind::kRow, std::vector<Expr>(merge.clauses.size() + 1), clause.at);
    row.children[0] = Integer(i++);
    const auto [first, end] = builder.computed();
    for (size_t column = first; column < end; ++column) {
      const Expr& value = builder.values()[column];
      row.children[i].kind = Kind::kRow;
      row.children[i].children.push_back(value);
      unpacked.emplace(column, Element(Element(choice, i, value.at), column - first, value.at));
    }
    cases.children.push_back(ConditionOf(clause, builder.Column(kPositionName)));
    cases.children.push_back(std::move(row));
  }
  cases.children.emplace_back();

  Source inner{
      .kind = Source::Kind::kSubquery, .at = at, .alias = Identifier{"changes"}, .column_aliases = {{"choice"}}};
  std::vector<Expr> packed = {std::move(cases)};
  std::vector<Expr> outer;
  for (const Expr& value : builder.values()) {
    if (const auto found = unpacked.find(outer.size()); found != unpacked.end()) {
      outer.push_back(found->second);
      continue;
    }
    inner.column_aliases.push_back({fmt::format("old{}", packed.size())});
    packed.push_back(value);
    outer.push_back(Path({inner.column_aliases.back().text}, at));
  }
  inner.query = std::make_shared<const Query>(SelectOf(packed, JoinOf(merge, name), std::nullopt, at));
  return builder.Finish(SelectOf(outer, std::move(inner), std::nullopt, at));
}

}  // namespace firn::sql::statements

#include "sql/syntax/grammar.h"

namespace firn::sql::grammar {
namespace {

using Kind = Query::Kind;

SelectItem ReadSelectItem(Cursor& in) {
  SelectItem item{.at = in.at()};
  item.star = in.Accept("*");
  if (item.star) return item;
  item.value = ReadExpression(in);
  item.star = in.Accept(". *");
  if (item.star) {
    if (in.Accept("as")) item.aliases = ReadIdentifiers(in);
  } else if (std::optional<Identifier> alias = AcceptAlias(in)) {
    item.aliases.push_back(std::move(*alias));
  }
  return item;
}

std::vector<Expr> ReadGroupingSet(Cursor& in) {
  if (in.Accept("( )")) return {};
  const bool bracketed = in.Sees("(");
  Expr key = ReadExpression(in);
  if (bracketed && key.kind == Expr::Kind::kRow) return std::move(key.children);
  std::vector<Expr> set;
  set.push_back(std::move(key));
  return set;
}

GroupingElement ReadGroupingElement(Cursor& in) {
  GroupingElement element{.at = in.at()};
  if (in.Accept("rollup")) {
    element.kind = GroupingElement::Kind::kRollup;
  } else if (in.Accept("cube")) {
    element.kind = GroupingElement::Kind::kCube;
  } else if (in.Accept("grouping sets")) {
    element.kind = GroupingElement::Kind::kSets;
  } else {
    element.sets.push_back(ReadGroupingSet(in));
    return element;
  }
  if (element.kind == GroupingElement::Kind::kSets || !in.Accept("( )"))
    element.sets = in.BracketedList(ReadGroupingSet);
  return element;
}

NamedWindow ReadNamedWindow(Cursor& in) {
  Identifier name = in.TakeIdentifier();
  in.Expect("as");
  return {std::move(name), ReadWindow(in)};
}

// Says whether it was DISTINCT.
bool AcceptQuantifier(Cursor& in) {
  if (in.Accept("distinct")) return true;
  if (!in.SeesAny({"all ,", "all .", "all from", "all as"})) in.Accept("all");
  return false;
}

std::shared_ptr<const Select> ReadSelect(Cursor& in) {
  auto select = std::make_shared<Select>();
  select->distinct = AcceptQuantifier(in);
  select->items = in.List(ReadSelectItem);
  if (in.Accept("from")) select->from = ReadFrom(in);
  if (in.Accept("where")) select->where = ReadExpression(in);
  if (in.Accept("group")) {
    in.Expect("by");
    select->distinct_groups = AcceptQuantifier(in);
    select->group_by = in.List(ReadGroupingElement);
  }
  if (in.Accept("having")) select->having = ReadExpression(in);
  if (in.Accept("window")) select->windows = in.List(ReadNamedWindow);
  return select;
}

std::shared_ptr<const Select> ReadWholeTable(Cursor& in) {
  auto select = std::make_shared<Select>();
  select->items.push_back({.star = true, .at = in.at()});
  select->from = Source{.at = in.at(), .name = in.TakeName()};
  return select;
}

Query ReadOperand(Cursor& in) {
  Query query{.at = in.at()};
  if (in.Accept("select")) {
    query.select = ReadSelect(in);
  } else if (in.Accept("table")) {
    query.select = ReadWholeTable(in);
  } else if (in.Accept("values")) {
    query.kind = Kind::kValues;
    query.rows = in.List(ReadExpression);
  } else if (in.Accept("(")) {
    query.kind = Kind::kNested;
    query.operands.push_back(ReadQuery(in));
    in.Expect(")");
  } else {
    in.Unexpected("<query>");
  }
  return query;
}

// A run of one operator is one node, so that a union of many queries is not deep. INTERSECT binds tighter.
Query ReadSetOperations(Cursor& in, bool intersections) {
  Cursor::Subtree subtree(in);
  const auto read_operand = [&] { return intersections ? ReadOperand(in) : ReadSetOperations(in, true); };
  Query left = read_operand();
  while (intersections ? in.Sees("intersect") : in.SeesAny({"union", "except"})) {
    const Token& word = in.Take();
    const Kind kind = intersections ? Kind::kIntersect : word.key == "union" ? Kind::kUnion : Kind::kExcept;
    const bool all = !in.Accept("distinct") && in.Accept("all");
    in.Decline("corresponding");
    Query right = read_operand();
    if (left.kind != kind || left.all != all) {
      Query parent{.kind = kind, .at = word.at, .all = all};
      parent.operands.push_back(std::move(left));
      left = std::move(parent);
      subtree.Deepen();
    }
    left.operands.push_back(std::move(right));
  }
  return left;
}

NamedQuery ReadNamedQuery(Cursor& in) {
  NamedQuery named{in.TakeIdentifier()};
  if (in.Sees("(")) named.columns = ReadIdentifiers(in);
  in.Expect("as");
  named.query = ReadSubquery(in);
  return named;
}

Expr ReadRowCount(Cursor& in) {
  if (!in.Sees("?") && in.Peek().kind != Token::Kind::kInteger) in.Unexpected("<integer>, '?'");
  return AcceptLiteral(in).value();
}

void ReadLimits(Cursor& in, Query& query) {
  if (in.Accept("offset")) {
    query.offset = ReadRowCount(in);
    if (!in.Accept("rows")) in.Accept("row");
  }
  if (in.Accept("limit")) {
    if (!in.Accept("all")) query.limit = ReadRowCount(in);
  } else if (in.Accept("fetch")) {
    in.ExpectAny({"first", "next"});
    query.limit = in.SeesAny({"row", "rows"}) ? Node(Expr::Kind::kInteger, in.at(), "1") : ReadRowCount(in);
    if (query.limit->text == "0") {
      Refuse("NUMERIC_VALUE_OUT_OF_RANGE", query.limit->at, "the row count of FETCH FIRST must be positive");
    }
    in.ExpectAny({"row", "rows"});
    query.with_ties = in.ExpectAny({"only", "with ties"}) == "with ties";
  }
}

}  // namespace

bool SeesQuery(const Cursor& in, size_t ahead) {
  for (; in.Sees("(", ahead); ++ahead) {
    if (!in.SeesAny({")", "union", "intersect", "except", "order", "offset", "limit", "fetch"},
                    in.PastBrackets(ahead))) {
      return false;
    }
  }
  return in.SeesAny({"select", "with", "values", "table"}, ahead);
}

Query ReadQuery(Cursor& in) {
  const Cursor::Subtree subtree(in, 1);
  std::vector<NamedQuery> with;
  bool recursive = false;
  if (in.Sees("with function") && !in.Sees("as", 2)) in.Decline("with function");
  if (in.Accept("with")) {
    recursive = in.Accept("recursive");
    with = in.List(ReadNamedQuery);
  }
  Query query = ReadSetOperations(in, false);
  query.with = std::move(with);
  query.recursive = recursive;
  query.order_by = AcceptOrderBy(in);
  ReadLimits(in, query);
  return query;
}

std::shared_ptr<const Query> ReadSubquery(Cursor& in) {
  in.Expect("(");
  auto query = std::make_shared<const Query>(ReadQuery(in));
  in.Expect(")");
  return query;
}

}  // namespace firn::sql::grammar

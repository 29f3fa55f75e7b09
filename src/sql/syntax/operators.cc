#include "sql/syntax/grammar.h"

namespace firn::sql::grammar {
namespace {

using Kind = Expr::Kind;

Expr ReadUnary(Cursor& in) {
  const Token::Kind next = in.Peek(1).kind;
  const bool number = next == Token::Kind::kInteger || next == Token::Kind::kDecimal || next == Token::Kind::kDouble;
  if (in.Sees("+") || (in.Sees("-") && !number)) {
    const Cursor::Subtree subtree(in, 1);
    const Token& sign = in.Take();
    return Node(sign.key == "-" ? Kind::kNegate : Kind::kUnaryPlus, sign.at, "", ReadUnary(in));
  }
  Cursor::Subtree subtree(in);
  Expr value = ReadPrimary(in);
  for (Position at = in.at(); in.Accept("at time zone"); at = in.at()) {
    value = Node(Kind::kAtTimeZone, at, "", std::move(value), ReadPrimary(in));
    subtree.Deepen();
  }
  return value;
}

// Higher binds tighter; 0 is no operator.
int Precedence(const Token& token) {
  if (token.key == "||") return 1;
  if (token.key == "+" || token.key == "-") return 2;
  return token.key == "*" || token.key == "/" || token.key == "%" ? 3 : 0;
}

Expr ReadTighterThan(Cursor& in, int precedence) {
  Cursor::Subtree subtree(in);
  Expr left = ReadUnary(in);
  while (Precedence(in.Peek()) > precedence) {
    const Token& symbol = in.Take();
    Expr right = ReadTighterThan(in, Precedence(symbol));
    const bool concat = symbol.key == "||";
    left = Node(concat ? Kind::kCall : Kind::kArithmetic, symbol.at, concat ? "concat" : symbol.key, std::move(left),
                std::move(right));
    subtree.Deepen();
  }
  return left;
}

void ReadComparison(Cursor& in, Expr& test) {
  test.text = in.Take().key;
  if (test.text == "!=") test.text = "<>";
  if (in.SeesAny({"all (", "any (", "some ("})) {
    test.kind = in.Take().key == "all" ? Kind::kAll : Kind::kAny;
    test.query = ReadSubquery(in);
  } else {
    test.kind = Kind::kComparison;
    test.children.push_back(ReadValue(in));
  }
}

void ReadIn(Cursor& in, Expr& test) {
  // IN ((SELECT ...)) is a list of one scalar subquery.
  const bool one_item = in.Sees("( (") && in.Sees(")", in.PastBrackets(1));
  if (in.Sees("(") && SeesQuery(in, 1) && !one_item) {
    test.kind = Kind::kInSubquery;
    test.query = ReadSubquery(in);
    return;
  }
  test.kind = Kind::kInList;
  for (Expr& item : in.BracketedList(ReadExpression)) test.children.push_back(std::move(item));
}

// Reads what follows the tested value, and says whether it is negated.
bool ReadTest(Cursor& in, Expr& test) {
  if (in.Accept("is")) {
    const bool negated = in.Accept("not");
    test.kind = in.ExpectAny({"null", "distinct from"}) == "null" ? Kind::kIsNull : Kind::kIsDistinct;
    if (test.kind == Kind::kIsDistinct) test.children.push_back(ReadValue(in));
    return negated;
  }
  const bool negated = in.Accept("not");
  if (in.Accept("between")) {
    test.kind = Kind::kBetween;
    test.children.push_back(ReadValue(in));
    in.Expect("and");
    test.children.push_back(ReadValue(in));
  } else if (in.Accept("like")) {
    test.kind = Kind::kLike;
    test.children.push_back(ReadValue(in));
    if (in.Accept("escape")) test.children.push_back(ReadValue(in));
  } else if (in.Accept("in")) {
    ReadIn(in, test);
  } else {
    ReadComparison(in, test);
  }
  return negated;
}

Expr ReadPredicate(Cursor& in) {
  Cursor::Subtree subtree(in);
  Expr value = ReadValue(in);
  if (!in.SeesAny({"=", "<>", "!=", "<", "<=", ">", ">=", "is", "between", "like", "in", "not between", "not like",
                   "not in"})) {
    return value;
  }
  const Position at = in.at();
  Expr test = Node(Kind::kComparison, at, "", std::move(value));
  const bool negated = ReadTest(in, test);
  subtree.Deepen();
  if (!negated) return test;
  subtree.Deepen();
  return Node(Kind::kNot, at, "", std::move(test));
}

Expr ReadNegation(Cursor& in) {
  const Position at = in.at();
  if (!in.Accept("not")) return ReadPredicate(in);
  const Cursor::Subtree subtree(in, 1);
  return Node(Kind::kNot, at, "", ReadNegation(in));
}

Expr ReadJunction(Cursor& in, Kind kind) {
  Cursor::Subtree subtree(in);
  Expr junction = Node(kind, in.at());
  do {
    junction.children.push_back(kind == Kind::kOr ? ReadJunction(in, Kind::kAnd) : ReadNegation(in));
  } while (in.Accept(kind == Kind::kOr ? "or" : "and"));
  if (junction.children.size() == 1) return std::move(junction.children.front());
  subtree.Deepen();
  return junction;
}

}  // namespace

Expr ReadValue(Cursor& in) { return ReadTighterThan(in, 0); }

Expr ReadExpression(Cursor& in) { return ReadJunction(in, Kind::kOr); }

}  // namespace firn::sql::grammar

#include <algorithm>

#include "sql/syntax/grammar.h"

namespace firn::sql::grammar {
namespace {

using Kind = Expr::Kind;

Expr ReadLambda(Cursor& in) {
  Expr lambda = Node(Kind::kLambda, in.at());
  if (!in.Sees("(")) {
    lambda.names.push_back(in.TakeIdentifier().text);
  } else if (!in.Accept("( )")) {
    for (Identifier& name : ReadIdentifiers(in)) lambda.names.push_back(std::move(name.text));
  }
  in.Expect("->");
  lambda.children.push_back(ReadExpression(in));
  return lambda;
}

Expr ReadBracketed(Cursor& in) {
  if (in.Sees("->", in.PastBrackets(0))) return ReadLambda(in);
  Expr expr = Node(SeesQuery(in, 1) ? Kind::kSubquery : Kind::kRow, in.at());
  if (expr.kind == Kind::kSubquery) {
    expr.query = ReadSubquery(in);
    return expr;
  }
  expr.children = in.BracketedList(ReadExpression);
  return expr.children.size() == 1 ? std::move(expr.children.front()) : std::move(expr);
}

Expr ReadCase(Cursor& in) {
  Expr choice = Node(Kind::kCase, in.Take().at);
  if (!in.Sees("when")) {
    choice.kind = Kind::kSimpleCase;
    choice.children.push_back(ReadExpression(in));
  }
  do {
    in.Expect("when");
    choice.children.push_back(ReadExpression(in));
    in.Expect("then");
    choice.children.push_back(ReadExpression(in));
  } while (in.Sees("when"));
  choice.children.push_back(in.Accept("else") ? ReadExpression(in) : Node(Kind::kNull, choice.at));
  in.Expect("end");
  return choice;
}

Expr ReadArray(Cursor& in) {
  Expr array = Node(Kind::kArray, in.at());
  in.Expect("array [");
  if (!in.Sees("]")) array.children = in.List(ReadExpression);
  in.Expect("]");
  return array;
}

Expr ReadCurrent(Cursor& in) {
  const bool has_precision = in.SeesAny({"current_time", "current_timestamp", "localtime", "localtimestamp"});
  const Token& word = in.Take();
  Expr current = Node(Kind::kCurrent, word.at, word.key);
  current.number = -1;
  if (has_precision && in.Accept("(")) {
    current.number = static_cast<int>(std::min<int64_t>(ReadCount(in), 1000));
    in.Expect(")");
  }
  return current;
}

Expr ReadAtom(Cursor& in) {
  if (std::optional<Expr> literal = AcceptLiteral(in)) return std::move(*literal);
  if (in.Sees("(")) return ReadBracketed(in);
  if (in.Sees("case")) return ReadCase(in);
  if (in.Sees("array [")) return ReadArray(in);
  if (in.SeesAny({"current_date", "current_time", "current_timestamp", "localtime", "localtimestamp", "current_user",
                  "current_catalog", "current_schema", "current_path"})) {
    return ReadCurrent(in);
  }
  if (std::optional<Expr> call = AcceptSpecialCall(in)) return std::move(*call);
  if (!in.SeesIdentifier()) in.Unexpected("<expression>");
  if (in.Sees("->", 1)) return ReadLambda(in);
  if (in.Sees("(", 1)) return ReadCall(in);
  Identifier name = in.TakeIdentifier();
  return Node(Kind::kIdentifier, name.at, std::move(name.text));
}

}  // namespace

Expr ReadPrimary(Cursor& in) {
  Cursor::Subtree subtree(in, 1);
  const Position at = in.at();
  Expr value = ReadAtom(in);
  while (true) {
    if (in.Accept("[")) {
      value = Node(Kind::kSubscript, at, "", std::move(value), ReadValue(in));
      in.Expect("]");
    } else if (!in.Sees(". *") && in.Accept(".")) {
      value = Node(Kind::kField, at, in.TakeIdentifier().text, std::move(value));
      if (in.Sees("(")) Refuse("NOT_SUPPORTED", at, "a function's name cannot be qualified");
    } else {
      return value;
    }
    subtree.Deepen();
  }
}

}  // namespace firn::sql::grammar

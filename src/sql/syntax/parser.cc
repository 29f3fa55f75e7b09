#include "sql/syntax/parser.h"

#include "sql/syntax/grammar.h"

namespace firn::sql {
namespace {

template <typename Read>
auto ReadWhole(std::string_view text, Read read) {
  Cursor in(text);
  auto tree = read(in);
  if (in.Peek().kind != Token::Kind::kEnd) in.Unexpected("<EOF>");
  return tree;
}

}  // namespace

Statement ParseStatement(std::string_view text) {
  return ReadWhole(text, [](Cursor& in) {
    Statement statement = grammar::ReadStatement(in);
    if (in.Accept(";") && in.Peek().kind != Token::Kind::kEnd) {
      Refuse("SYNTAX_ERROR", in.at(), "only one statement is allowed");
    }
    return statement;
  });
}

Query ParseQuery(std::string_view text) { return ReadWhole(text, grammar::ReadQuery); }

Expr ParseExpression(std::string_view text) { return ReadWhole(text, grammar::ReadExpression); }

TypeName ParseType(std::string_view text) { return ReadWhole(text, grammar::ReadType); }

PartitionTerm ParsePartitionTerm(std::string_view text) { return ReadWhole(text, grammar::ReadPartitionTerm); }

size_t FindStatementEnd(std::string_view text) {
  for (const Token& token : Tokenize(text)) {
    if (token.key == ";") return token.begin;
  }
  return std::string_view::npos;
}

}  // namespace firn::sql

#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sql/syntax/cursor.h"
#include "sql/syntax/statement.h"

// The parser's rules, by the file that has them. Each takes what it names from the cursor, or refuses.
namespace firn::sql::grammar {

template <typename... Children>
Expr Node(Expr::Kind kind, Position at, std::string text = {}, Children... children) {
  Expr node{.kind = kind, .at = at, .text = std::move(text)};
  (node.children.push_back(std::move(children)), ...);
  return node;
}

// literals.cc
std::optional<Expr> AcceptLiteral(Cursor& in);
std::string ReadString(Cursor& in);
int64_t ReadCount(Cursor& in);

// type_names.cc
TypeName ReadType(Cursor& in);

// operators.cc
Expr ReadExpression(Cursor& in);
Expr ReadValue(Cursor& in);  // Stops before a comparison or a logical operator.

// primaries.cc
Expr ReadPrimary(Cursor& in);

// calls.cc
Expr ReadCall(Cursor& in);
std::optional<Expr> AcceptSpecialCall(Cursor& in);  // Those with keywords between their brackets.
std::vector<SortKey> AcceptOrderBy(Cursor& in);
Window ReadWindow(Cursor& in);

// sources.cc
Source ReadSource(Cursor& in);
Source ReadFrom(Cursor& in);
std::optional<Identifier> AcceptAlias(Cursor& in);
std::vector<Identifier> ReadIdentifiers(Cursor& in);  // In brackets.

// queries.cc
bool SeesQuery(const Cursor& in, size_t ahead = 0);
Query ReadQuery(Cursor& in);
std::shared_ptr<const Query> ReadSubquery(Cursor& in);  // In brackets.

// definitions.cc. Each starts after the word that it is named for.
using Body = decltype(Statement::body);
Body ReadCreate(Cursor& in);
Body ReadAlter(Cursor& in);
Body ReadDrop(Cursor& in);
PartitionTerm ReadPartitionTerm(Cursor& in);
std::string ReadDdlString(Cursor& in);

// statements.cc
Statement ReadStatement(Cursor& in);

}  // namespace firn::sql::grammar

#include "platform/base/text.h"
#include "sql/syntax/grammar.h"

namespace firn::sql::grammar {
namespace {

// In row(...), where the name may be left out.
TypeName ReadRowField(Cursor& in) {
  const bool unnamed = in.SeesAny({",", ")", "(", "<", "with", "without time"}, 1) ||
                       in.SeesAny({"double precision", "interval year", "interval day"});
  std::string name = unnamed ? "" : in.TakeIdentifier().text;
  TypeName type = ReadType(in);
  type.field = std::move(name);
  return type;
}

// In struct<...>.
TypeName ReadStructField(Cursor& in) {
  std::string name = in.TakeDdlIdentifier().text;
  in.Accept(":");
  TypeName type = ReadType(in);
  type.field = std::move(name);
  return type;
}

void ReadArguments(Cursor& in, TypeName& type) {
  const bool row = type.name == "row" || type.name == "struct";
  if (row) type.name = "row";
  if (in.Accept("<")) {
    type.arguments = in.List(row ? ReadStructField : ReadType);
    in.Expect(">");
  } else if (in.Sees("(") && in.Peek(1).kind == Token::Kind::kInteger) {
    type.numbers = in.BracketedList(ReadCount);
  } else if (in.Sees("(")) {
    type.arguments = in.BracketedList(row ? ReadRowField : ReadType);
  }
}

}  // namespace

TypeName ReadType(Cursor& in) {
  Cursor::Subtree subtree(in, 1);
  TypeName type{.at = in.at()};
  if (in.Accept("double precision")) {
    type.name = "double";
  } else if (in.Accept("interval")) {
    type.name = fmt::format("interval {}", in.ExpectAny({"year to month", "day to second"}));
  } else {
    if (!in.SeesIdentifier()) in.Unexpected("<type>");
    type.name = AsciiLower(in.TakeIdentifier().text);
    ReadArguments(in, type);
  }
  if (type.name == "time" || type.name == "timestamp") {
    if (!in.Accept("without time zone") && in.Accept("with time zone")) type.name += " with time zone";
  }
  while (in.Accept("array")) {
    subtree.Deepen();
    TypeName array{.name = "array", .at = type.at};
    array.arguments.push_back(std::move(type));
    type = std::move(array);
  }
  return type;
}

}  // namespace firn::sql::grammar

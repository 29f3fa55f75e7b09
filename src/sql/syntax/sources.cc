#include "sql/syntax/grammar.h"

namespace firn::sql::grammar {
namespace {

using Kind = Source::Kind;

// Some words that start a clause are not reserved, and so could be aliases.
bool SeesClause(const Cursor& in) {
  if (in.SeesAny({"limit", "offset"})) return in.Peek(1).kind == Token::Kind::kInteger || in.SeesAny({"all", "?"}, 1);
  return (in.Sees("window") && in.Sees("as", 2)) ||
         in.SeesAny({"fetch first", "fetch next", "tablesample bernoulli", "tablesample system", "match_recognize ("});
}

Source Above(Kind kind, Source input) {
  Source parent{.kind = kind, .at = input.at};
  parent.inputs.push_back(std::move(input));
  return parent;
}

Source ReadTable(Cursor& in) {
  Source table{.at = in.at(), .name = in.TakeName()};
  if (in.Accept("for")) {
    const std::string_view word = in.ExpectAny({"timestamp", "version", "system_time", "system_version"});
    in.Expect("as of");
    table.travel = {word.ends_with("version") ? TimeTravel::Kind::kVersion : TimeTravel::Kind::kTimestamp,
                    ReadValue(in)};
  }
  return table;
}

Source ReadUnaliased(Cursor& in) {
  in.Decline("json_table");
  Source source{.at = in.at()};
  if (in.Sees("table (")) Refuse("NOT_SUPPORTED", in.at(), "table functions are not supported");
  if (in.Accept("unnest")) {
    source.kind = Kind::kUnnest;
    source.arguments = in.BracketedList(ReadExpression);
    source.with_ordinality = in.Accept("with ordinality");
  } else if (in.Sees("lateral (") || (in.Sees("(") && SeesQuery(in, 1))) {
    source.kind = in.Accept("lateral") ? Kind::kLateral : Kind::kSubquery;
    source.query = ReadSubquery(in);
  } else if (in.Accept("(")) {
    source = ReadSource(in);
    in.Expect(")");
  } else {
    source = ReadTable(in);
  }
  return source;
}

Source ReadSampled(Cursor& in) {
  Cursor::Subtree subtree(in, 1);
  Source source = ReadUnaliased(in);
  if (std::optional<Identifier> alias = AcceptAlias(in)) {
    if (source.alias || source.kind == Kind::kJoin || source.kind == Kind::kSample) {
      source = Above(Kind::kNested, std::move(source));
    }
    source.alias = std::move(alias);
    if (in.Sees("(")) source.column_aliases = ReadIdentifiers(in);
  }
  in.Decline("match_recognize");
  if (!in.Accept("tablesample")) return source;
  in.ExpectAny({"bernoulli", "system"});
  Source sample = Above(Kind::kSample, std::move(source));
  in.Expect("(");
  sample.arguments.push_back(ReadExpression(in));
  in.Expect(")");
  subtree.Deepen();
  return sample;
}

std::optional<Source::Join> AcceptJoin(Cursor& in) {
  if (in.Sees("natural")) Refuse("NOT_SUPPORTED", in.at(), "NATURAL JOIN is not supported");
  if (!in.SeesAny({"join", "cross", "inner", "left", "right", "full"})) return std::nullopt;
  const std::string& word = in.Take().key;
  if (word == "join") return Source::Join::kInner;
  if (word != "cross" && word != "inner") in.Accept("outer");
  in.Expect("join");
  if (word == "cross") return Source::Join::kCross;
  if (word == "inner") return Source::Join::kInner;
  if (word == "left") return Source::Join::kLeft;
  return word == "right" ? Source::Join::kRight : Source::Join::kFull;
}

void ReadRightSide(Cursor& in, Source& join) {
  if (join.join == Source::Join::kCross) {
    join.inputs.push_back(ReadSampled(in));
    return;
  }
  const Cursor::Subtree subtree(in, 1);
  join.inputs.push_back(ReadSource(in));
  if (in.ExpectAny({"on", "using"}) == "on") {
    join.on = ReadExpression(in);
  } else {
    join.using_columns = ReadIdentifiers(in);
  }
}

}  // namespace

std::optional<Identifier> AcceptAlias(Cursor& in) {
  if (in.Accept("as") || (in.SeesIdentifier() && !SeesClause(in))) return in.TakeIdentifier();
  return std::nullopt;
}

std::vector<Identifier> ReadIdentifiers(Cursor& in) {
  return in.BracketedList([](Cursor& list) { return list.TakeIdentifier(); });
}

Source ReadSource(Cursor& in) {
  Cursor::Subtree subtree(in);
  Source source = ReadSampled(in);
  while (const std::optional<Source::Join> join = AcceptJoin(in)) {
    source = Above(Kind::kJoin, std::move(source));
    source.join = *join;
    ReadRightSide(in, source);
    subtree.Deepen();
  }
  return source;
}

Source ReadFrom(Cursor& in) {
  Cursor::Subtree subtree(in);
  Source source = ReadSource(in);
  while (in.Accept(",")) {
    source = Above(Kind::kJoin, std::move(source));
    source.inputs.push_back(ReadSource(in));
    subtree.Deepen();
  }
  return source;
}

}  // namespace firn::sql::grammar

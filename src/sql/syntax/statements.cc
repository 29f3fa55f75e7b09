#include "platform/base/text.h"
#include "sql/syntax/grammar.h"

namespace firn::sql::grammar {
namespace {

// Statements of Athena's or Trino's that Firn does not run.
constexpr std::string_view kDeclined =
    "alter materialized view,alter view,analyze,call,comment on,commit,create catalog,create external table,"
    "create function,create materialized view,create or replace function,create or replace materialized view,"
    "create or replace protected,create or replace table,create protected,create role,create temporary,deny,"
    "describe input,describe output,drop catalog,drop function,drop materialized view,drop role,execute immediate,"
    "grant,insert overwrite,msck repair table,refresh materialized view,reset session,revoke,rollback,set path,"
    "set role,set session,set time zone,show catalogs,show create materialized view,show create schema,"
    "show functions,show grants,show partitions,show roles,show session,show stats,start transaction,truncate table,"
    "unload,use,using external function";

Identifier ReadTargetColumn(Cursor& in) {
  const Identifier name = in.TakeIdentifier();
  return {AsciiLower(name.text), name.at};
}

std::optional<Expr> AcceptCondition(Cursor& in, std::string_view word) {
  if (!in.Accept(word)) return std::nullopt;
  return ReadExpression(in);
}

Assignment ReadAssignment(Cursor& in) {
  Identifier column = ReadTargetColumn(in);
  in.Expect("=");
  return {std::move(column), ReadExpression(in)};
}

Body ReadInsert(Cursor& in) {
  in.Expect("into");
  Insert insert{in.TakeName()};
  if (in.Sees("(") && in.SeesIdentifier(1)) insert.columns = in.BracketedList(ReadTargetColumn);
  insert.query = ReadQuery(in);
  return insert;
}

Body ReadUpdate(Cursor& in) {
  Name table = in.TakeName();
  in.Expect("set");
  return Update{std::move(table), in.List(ReadAssignment), AcceptCondition(in, "where")};
}

Body ReadDelete(Cursor& in) {
  in.Expect("from");
  return Delete{in.TakeName(), AcceptCondition(in, "where")};
}

MergeClause ReadMergeClause(Cursor& in) {
  MergeClause clause{.at = in.at()};
  in.Expect("when");
  const bool matched = in.ExpectAny({"matched", "not matched"}) == "matched";
  in.Decline("by source");
  clause.condition = AcceptCondition(in, "and");
  in.Expect("then");
  if (!matched) {
    clause.action = MergeClause::Action::kInsert;
    in.Expect("insert");
    if (in.Sees("(")) clause.columns = in.BracketedList(ReadTargetColumn);
    in.Expect("values");
    clause.values = in.BracketedList(ReadExpression);
  } else if (in.ExpectAny({"delete", "update set"}) != "delete") {
    clause.action = MergeClause::Action::kUpdate;
    clause.assignments = in.List(ReadAssignment);
  }
  return clause;
}

Body ReadMerge(Cursor& in) {
  in.Expect("into");
  Merge merge{in.TakeName(), AcceptAlias(in)};
  in.Expect("using");
  merge.source = ReadSource(in);
  in.Expect("on");
  merge.on = ReadExpression(in);
  do {
    merge.clauses.push_back(ReadMergeClause(in));
  } while (in.Sees("when"));
  return merge;
}

bool AcceptIn(Cursor& in) { return in.Accept("in") || in.Accept("from"); }

Show ReadShowColumns(Cursor& in) {
  in.ExpectAny({"from", "in"});
  Show show{Show::What::kColumns, in.TakeDdlName()};
  if (show.name.parts.size() == 1 && AcceptIn(in)) {
    show.name.parts.insert(show.name.parts.begin(), AsciiLower(in.TakeDdlIdentifier().text));
  }
  return show;
}

Body ReadShow(Cursor& in) {
  const std::string_view what = in.ExpectAny(
      {"columns", "create table", "create view", "databases", "schemas", "tables", "tblproperties", "views"});
  if (what == "columns") return ReadShowColumns(in);
  if (what == "create table") return Show{Show::What::kCreateTable, in.TakeDdlName()};
  if (what == "create view") return Show{Show::What::kCreateView, in.TakeDdlName()};
  Show show{Show::What::kDatabases, {.at = in.at()}};
  if (what == "tblproperties") {
    show = {Show::What::kProperties, in.TakeDdlName()};
    if (in.Accept("(")) {
      show.pattern = ReadDdlString(in);
      in.Expect(")");
    }
    return show;
  }
  if (what == "tables") show.what = Show::What::kTables;
  if (what == "views") show.what = Show::What::kViews;
  if (AcceptIn(in)) show.name = in.TakeDdlName();
  if (in.Accept("like") || in.Peek().kind == Token::Kind::kString) show.pattern = ReadDdlString(in);
  return show;
}

bool SeesEnd(const Cursor& in, size_t ahead = 0) {
  return in.Peek(ahead).kind == Token::Kind::kEnd || in.Sees(";", ahead);
}

Body ReadDescribe(Cursor& in) {
  Describe describe;
  if (!SeesEnd(in, 1) && !in.Sees(".", 1)) describe.formatted = in.Accept("formatted") || in.Accept("extended");
  describe.name = in.TakeDdlName();
  if (in.Sees("partition (")) in.Decline("partition");
  if (!SeesEnd(in)) {
    describe.column = in.TakeDdlIdentifier();
    describe.column->text = AsciiLower(describe.column->text);
  }
  return describe;
}

Body ReadExplain(Cursor& in) {
  Explain explain{.analyze = in.Accept("analyze")};
  in.Decline("verbose");
  if (in.SeesAny({"( type", "( format"})) {
    in.Expect("(");
    do {
      if (in.ExpectAny({"format", "type"}) == "type") {
        explain.type = in.ExpectAny({"logical", "distributed", "validate", "io"});
      } else {
        explain.format = in.ExpectAny({"text", "graphviz", "json"});
      }
    } while (in.Accept(","));
    in.Expect(")");
  }
  if (in.Sees("explain")) Refuse("NOT_SUPPORTED", in.at(), "EXPLAIN of EXPLAIN is not supported");
  explain.statement = std::make_shared<const Statement>(ReadStatement(in));
  return explain;
}

Body ReadOptimize(Cursor& in) {
  Name table = in.TakeDdlName();
  in.Expect("rewrite data using bin_pack");
  return Optimize{std::move(table), AcceptCondition(in, "where")};
}

Body ReadVacuum(Cursor& in) { return Vacuum{in.TakeDdlName()}; }

Body ReadPrepare(Cursor& in) {
  Identifier name = in.TakeIdentifier();
  in.Expect("from");
  const Token& first = in.Peek();
  if (in.SeesAny({"prepare", "execute", "deallocate"})) {
    Refuse("NOT_SUPPORTED", first.at, "{} cannot be prepared", AsciiUpper(first.key));
  }
  ReadStatement(in);
  return Prepare{std::move(name), in.TextSince(first)};
}

Body ReadExecute(Cursor& in) {
  Execute execute{in.TakeIdentifier()};
  if (in.Accept("using")) execute.parameters = in.List(ReadExpression);
  return execute;
}

Body ReadDeallocate(Cursor& in) {
  in.Expect("prepare");
  return Deallocate{in.TakeIdentifier()};
}

Body ReadBody(Cursor& in) {
  if (in.SeesAny({"select", "with", "values", "table", "("})) return ReadQuery(in);
  for (const std::string_view phrase : Split(kDeclined, ',')) {
    // DESCRIBE input may mean a table of that name.
    if (!phrase.starts_with("describe") || in.SeesIdentifier(2)) in.Decline(phrase);
  }
  static constexpr std::pair<std::string_view, Body (*)(Cursor&)> kStatements[] = {
      {"insert", ReadInsert},     {"update", ReadUpdate},   {"delete", ReadDelete},   {"merge", ReadMerge},
      {"create", ReadCreate},     {"alter", ReadAlter},     {"drop", ReadDrop},       {"show", ReadShow},
      {"describe", ReadDescribe}, {"desc", ReadDescribe},   {"explain", ReadExplain}, {"optimize", ReadOptimize},
      {"vacuum", ReadVacuum},     {"prepare", ReadPrepare}, {"execute", ReadExecute}, {"deallocate", ReadDeallocate}};
  for (const auto& [word, read] : kStatements) {
    if (in.Accept(word)) return read(in);
  }
  in.Unexpected("<statement>");
}

}  // namespace

Statement ReadStatement(Cursor& in) {
  const Cursor::Subtree subtree(in, 1);
  const Position at = in.at();
  Statement statement{ReadBody(in), at};
  if (!std::holds_alternative<Prepare>(statement.body)) statement.parameter_count = in.parameter_count();
  return statement;
}

}  // namespace firn::sql::grammar

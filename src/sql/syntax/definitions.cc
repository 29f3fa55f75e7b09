#include <limits>

#include "platform/base/text.h"
#include "sql/syntax/grammar.h"

namespace firn::sql::grammar {
namespace {

using TableChange = decltype(AlterTable::change);

void DeclineAny(const Cursor& in, std::initializer_list<std::string_view> phrases) {
  for (const std::string_view phrase : phrases) in.Decline(phrase);
}

Identifier ReadColumnName(Cursor& in) {
  const Identifier name = in.TakeDdlIdentifier();
  if (in.Sees(".")) Refuse("NOT_SUPPORTED", name.at, "naming a nested field is not supported; use CHANGE COLUMN");
  return {AsciiLower(name.text), name.at};
}

std::optional<std::string> AcceptClause(Cursor& in, std::string_view word) {
  if (!in.Accept(word)) return std::nullopt;
  return ReadDdlString(in);
}

ColumnDefinition ReadColumn(Cursor& in) {
  DeclineAny(in, {"like", "primary key", "foreign key", "constraint"});
  ColumnDefinition column{ReadColumnName(in), ReadType(in)};
  column.not_null = in.Accept("not null");
  DeclineAny(in, {"default", "primary key"});
  column.comment = AcceptClause(in, "comment");
  return column;
}

Identifier ReadPropertyKey(Cursor& in) {
  const Position at = in.at();
  return {ReadDdlString(in), at};
}

Property ReadHiveProperty(Cursor& in) {
  Identifier key = ReadPropertyKey(in);
  in.Expect("=");
  const Position at = in.at();
  return {std::move(key), Node(Expr::Kind::kString, at, ReadDdlString(in))};
}

Property ReadTrinoProperty(Cursor& in) {
  const Identifier key = in.TakeIdentifier();
  in.Expect("=");
  return {{AsciiLower(key.text), key.at}, ReadExpression(in)};
}

std::vector<std::string> ReadColumnPath(Cursor& in) {
  std::vector<std::string> path;
  do {
    path.push_back(AsciiLower(in.TakeDdlIdentifier().text));
  } while (in.Accept("."));
  return path;
}

int ReadTransformArgument(Cursor& in) {
  const Position at = in.at();
  const int64_t value = ReadCount(in);
  if (value < 1 || value > std::numeric_limits<int>::max()) {
    Refuse("INVALID_TABLE_PROPERTY", at, "a transform's argument must be a positive integer");
  }
  return static_cast<int>(value);
}

PartitionTerm ReadPartitioningItem(Cursor& in) {
  PartitionTerm term = ReadPartitionTerm(in);
  if (in.Peek().kind == Token::Kind::kWord) {
    Refuse("NOT_SUPPORTED", term.at, "PARTITIONED BY with a type is for Hive tables; name one of the table's columns");
  }
  return term;
}

CreateDatabase ReadCreateDatabase(Cursor& in) {
  CreateDatabase create;
  create.if_not_exists = in.Accept("if not exists");
  create.name = in.TakeDdlName();
  create.comment = AcceptClause(in, "comment");
  create.location = AcceptClause(in, "location");
  in.Decline("authorization");
  if (in.Accept("with")) {
    in.Expect("dbproperties");
    create.properties = in.BracketedList(ReadHiveProperty);
  }
  return create;
}

CreateTableAs ReadTableAs(Cursor& in, CreateTableAs create) {
  if (in.Sees("(")) create.columns = in.BracketedList(ReadColumnName);
  create.comment = AcceptClause(in, "comment");
  if (in.Accept("with")) create.properties = in.BracketedList(ReadTrinoProperty);
  in.Decline("like");
  in.Expect("as");
  create.query = ReadQuery(in);
  if (in.Accept("with")) create.with_data = in.ExpectAny({"data", "no data"}) == "data";
  return create;
}

Body ReadCreateTable(Cursor& in) {
  CreateTable create;
  create.if_not_exists = in.Accept("if not exists");
  create.name = in.TakeDdlName();
  if (!in.Sees("(") || in.SeesAny({",", ")"}, 2)) {
    return ReadTableAs(in, {.name = std::move(create.name), .if_not_exists = create.if_not_exists});
  }
  create.columns = in.BracketedList(ReadColumn);
  create.comment = AcceptClause(in, "comment");
  if (in.Accept("partitioned by")) create.partitioning = in.BracketedList(ReadPartitioningItem);
  DeclineAny(in, {"clustered by", "row format", "stored as", "stored by"});
  create.location = AcceptClause(in, "location");
  if (in.Sees("with")) Refuse("NOT_SUPPORTED", in.at(), "WITH is for CREATE TABLE AS; use TBLPROPERTIES");
  if (in.Accept("tblproperties")) create.properties = in.BracketedList(ReadHiveProperty);
  return create;
}

CreateView ReadCreateView(Cursor& in, bool or_replace) {
  CreateView create{.name = in.TakeDdlName(), .or_replace = or_replace};
  create.comment = AcceptClause(in, "comment");
  in.Decline("security");
  in.Expect("as");
  const Token& first = in.Peek();
  create.query = ReadQuery(in);
  create.text = in.TextSince(first);
  if (in.parameter_count() > 0) Refuse("NOT_SUPPORTED", first.at, "a view cannot have parameters");
  return create;
}

ChangeColumn ReadChangeColumn(Cursor& in) {
  in.Accept("column");
  ChangeColumn change{ReadColumnName(in), ReadColumn(in)};
  change.first = in.Accept("first");
  if (!change.first && in.Accept("after")) change.after = ReadColumnName(in);
  return change;
}

TableChange ReadTableChange(Cursor& in) {
  if (in.Accept("add partition field")) {
    AddPartitionField add{ReadPartitionTerm(in)};
    if (in.Accept("as")) add.name = ReadColumnName(in);
    return add;
  }
  if (in.Accept("drop partition field")) return DropPartitionField{ReadPartitionTerm(in)};
  DeclineAny(in, {"add partition", "add if not exists", "drop partition", "drop if exists", "partition",
                  "replace columns", "replace partition field", "set location", "set properties", "set serde",
                  "set serdeproperties", "set fileformat", "set authorization", "alter column", "execute"});
  if (in.Accept("rename to")) return RenameTable{in.TakeDdlName()};
  if (in.Accept("rename column")) {
    Identifier from = ReadColumnName(in);
    in.Expect("to");
    return RenameColumn{std::move(from), ReadColumnName(in)};
  }
  if (in.Accept("add columns") || in.Accept("add column")) {
    return AddColumns{in.Sees("(") ? in.BracketedList(ReadColumn) : in.List(ReadColumn)};
  }
  if (in.Accept("drop column")) return DropColumn{ReadColumnName(in)};
  if (in.Accept("change")) return ReadChangeColumn(in);
  if (in.Accept("set tblproperties")) return SetProperties{in.BracketedList(ReadHiveProperty)};
  if (!in.Accept("unset tblproperties")) {
    in.Unexpected(
        "'ADD COLUMNS', 'ADD PARTITION FIELD', 'CHANGE', 'DROP COLUMN', 'DROP PARTITION FIELD', 'RENAME COLUMN', "
        "'RENAME TO', 'SET TBLPROPERTIES', 'UNSET TBLPROPERTIES'");
  }
  const bool if_exists = in.Accept("if exists");
  return UnsetProperties{in.BracketedList(ReadPropertyKey), if_exists};
}

}  // namespace

std::string ReadDdlString(Cursor& in) {
  return in.Peek().kind == Token::Kind::kQuoted ? in.Take().text : ReadString(in);
}

PartitionTerm ReadPartitionTerm(Cursor& in) {
  PartitionTerm term{.transform = "identity", .at = in.at()};
  if (!in.Sees("(", 1)) {
    term.column = ReadColumnPath(in);
    return term;
  }
  const bool plural = in.SeesAny({"years", "months", "days", "hours"});
  const bool has_argument = in.SeesAny({"bucket", "truncate"});
  if (!plural && !has_argument && !in.SeesAny({"identity", "year", "month", "day", "hour", "void"})) {
    Refuse("INVALID_TABLE_PROPERTY", term.at, "there is no partition transform {}", Excerpt(in.Peek().text));
  }
  term.transform = in.Take().key;
  if (plural) term.transform.pop_back();
  in.Expect("(");
  if (has_argument && in.Peek().kind == Token::Kind::kInteger) {
    term.argument = ReadTransformArgument(in);
    in.Expect(",");
  }
  term.column = ReadColumnPath(in);
  if (has_argument && term.argument == 0) {
    in.Expect(",");
    term.argument = ReadTransformArgument(in);
  }
  in.Expect(")");
  return term;
}

Body ReadCreate(Cursor& in) {
  const std::string_view what = in.ExpectAny({"database", "schema", "table", "view", "or replace view"});
  if (what == "table") return ReadCreateTable(in);
  if (what.ends_with("view")) return ReadCreateView(in, what != "view");
  return ReadCreateDatabase(in);
}

Body ReadAlter(Cursor& in) {
  const bool table = in.ExpectAny({"database", "schema", "table"}) == "table";
  Name name = in.TakeDdlName();
  if (table) return AlterTable{std::move(name), ReadTableChange(in)};
  DeclineAny(in, {"rename to", "set location", "set owner", "set authorization"});
  in.Expect("set dbproperties");
  return SetDatabaseProperties{std::move(name), in.BracketedList(ReadHiveProperty)};
}

Body ReadDrop(Cursor& in) {
  const std::string_view what = in.ExpectAny({"database", "schema", "table", "view"});
  const bool if_exists = in.Accept("if exists");
  Name name = in.TakeDdlName();
  if (what == "view") return DropView{std::move(name), if_exists};
  if (what == "table") {
    in.Accept("purge");  // Every drop purges.
    return DropTable{std::move(name), if_exists};
  }
  return DropDatabase{std::move(name), if_exists, !in.Accept("restrict") && in.Accept("cascade")};
}

}  // namespace firn::sql::grammar

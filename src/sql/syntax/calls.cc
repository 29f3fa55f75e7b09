#include "platform/base/text.h"
#include "sql/syntax/grammar.h"
#include "sql/syntax/json_calls.h"

namespace firn::sql::grammar {
namespace {

using Kind = Expr::Kind;

SortKey ReadSortKey(Cursor& in) {
  SortKey key{ReadExpression(in)};
  if (!in.Accept("asc")) key.descending = in.Accept("desc");
  if (in.Accept("nulls")) key.nulls_first = in.ExpectAny({"first", "last"}) == "first";
  return key;
}

FrameBound ReadFrameBound(Cursor& in) {
  if (in.Accept("unbounded preceding")) return {FrameBound::Kind::kUnboundedPreceding};
  if (in.Accept("unbounded following")) return {FrameBound::Kind::kUnboundedFollowing};
  if (in.Accept("current row")) return {FrameBound::Kind::kCurrentRow};
  Expr offset = ReadValue(in);
  const bool preceding = in.ExpectAny({"preceding", "following"}) == "preceding";
  return {preceding ? FrameBound::Kind::kPreceding : FrameBound::Kind::kFollowing, std::move(offset)};
}

std::optional<Frame> AcceptFrame(Cursor& in) {
  Frame frame{.at = in.at()};
  if (in.Accept("rows")) {
    frame.unit = Frame::Unit::kRows;
  } else if (in.Accept("groups")) {
    frame.unit = Frame::Unit::kGroups;
  } else if (!in.Accept("range")) {
    return std::nullopt;
  }
  const bool between = in.Accept("between");
  frame.start = ReadFrameBound(in);
  if (between) {
    in.Expect("and");
    frame.end = ReadFrameBound(in);
  }
  return frame;
}

// What may follow the closing bracket.
void FinishCall(Cursor& in, Expr& call, CallClauses clauses) {
  if (in.Accept("filter (")) {
    in.Expect("where");
    clauses.filter = ReadExpression(in);
    in.Expect(")");
  }
  if (in.Accept("ignore nulls")) {
    clauses.nulls = CallClauses::Nulls::kIgnore;
  } else if (in.Accept("respect nulls")) {
    clauses.nulls = CallClauses::Nulls::kRespect;
  }
  if (in.Sees("over") && (in.Sees("(", 1) || in.SeesIdentifier(1))) {
    const Position at = in.Take().at;
    clauses.over = in.Sees("(") ? ReadWindow(in) : Window{.base = in.TakeIdentifier(), .at = at};
  }
  if (clauses.distinct || !clauses.order_by.empty() || clauses.filter || clauses.over ||
      clauses.nulls != CallClauses::Nulls::kUnspecified) {
    call.clauses = std::make_shared<const CallClauses>(std::move(clauses));
  }
}

// These look like calls, but do not evaluate all their arguments.
void RecognizeConditional(Expr& call) {
  const size_t count = call.children.size();
  const auto become = [&](Kind kind, bool count_fits) {
    if (!count_fits) Refuse("SYNTAX_ERROR", call.at, "invalid number of arguments for '{}'", call.text);
    if (call.clauses) Refuse("SYNTAX_ERROR", call.at, "'{}' takes no DISTINCT, ORDER BY, FILTER or OVER", call.text);
    call.kind = kind;
    call.text.clear();
  };
  if (call.text == "if") {
    become(Kind::kIf, count == 2 || count == 3);
    if (count == 2) call.children.push_back(Node(Kind::kNull, call.at));
  } else if (call.text == "coalesce") {
    become(Kind::kCoalesce, count >= 2);
  } else if (call.text == "nullif") {
    become(Kind::kNullIf, count == 2);
  } else if (call.text == "try") {
    become(Kind::kTry, count == 1);
  }
}

// Each of these reads what stands between the brackets into a kCall of that name.

void ReadCast(Cursor& in, Expr& call) {
  call = Node(call.text == "cast" ? Kind::kCast : Kind::kTryCast, call.at, "", ReadExpression(in));
  in.Expect("as");
  call.type = std::make_shared<const TypeName>(ReadType(in));
}

void ReadExtract(Cursor& in, Expr& call) {
  call = Node(Kind::kExtract, call.at, AsciiLower(in.TakeIdentifier().text));
  in.Expect("from");
  call.children.push_back(ReadValue(in));
}

void ReadPosition(Cursor& in, Expr& call) {
  Expr needle = ReadValue(in);
  in.Expect("in");
  call = Node(Kind::kCall, call.at, "strpos", ReadValue(in), std::move(needle));
}

void ReadSubstring(Cursor& in, Expr& call) {
  call.children = in.List(ReadExpression);
  if (call.children.size() > 1 || !in.Accept("from")) return;
  call.text = "substr";
  call.children.push_back(ReadValue(in));
  if (in.Accept("for")) call.children.push_back(ReadValue(in));
}

void ReadTrim(Cursor& in, Expr& call) {
  const bool has_side = in.SeesAny({"leading", "trailing", "both"}) && !in.SeesAny({")", ","}, 1);
  if (has_side) {
    const std::string& side = in.Take().key;
    if (side != "both") call.text = side == "leading" ? "ltrim" : "rtrim";
  }
  if (!has_side || !in.Sees("from")) call.children.push_back(ReadValue(in));
  if (has_side || in.Sees("from")) {
    in.Expect("from");
    call.children.insert(call.children.begin(), ReadValue(in));
  } else if (in.Accept(",")) {
    call.children.push_back(ReadValue(in));
  }
}

void ReadNormalize(Cursor& in, Expr& call) {
  call.children.push_back(ReadValue(in));
  const std::string_view form = in.Accept(",") ? in.ExpectAny({"nfd", "nfc", "nfkd", "nfkc"}) : "nfc";
  call.children.push_back(Node(Kind::kString, call.at, AsciiUpper(form)));
}

void ReadRow(Cursor& in, Expr& call) {
  call = Node(Kind::kRow, call.at);
  call.children = in.List(ReadExpression);
}

void ReadGrouping(Cursor& in, Expr& call) {
  call = Node(Kind::kGrouping, call.at);
  call.children = in.List(ReadPrimary);
}

void ReadExists(Cursor& in, Expr& call) {
  call = Node(Kind::kExists, call.at);
  call.query = std::make_shared<const Query>(ReadQuery(in));
}

Expr ReadListagg(Cursor& in) {
  Expr call = Node(Kind::kCall, in.at(), "listagg");
  in.Expect("listagg (");
  CallClauses clauses{.distinct = in.Accept("distinct")};
  call.children.push_back(ReadExpression(in));
  call.children.push_back(Node(Kind::kString, call.at, in.Accept(",") ? ReadString(in) : ""));
  in.Decline("on overflow truncate");
  in.Accept("on overflow error");
  in.Expect(") within group (");
  clauses.order_by = AcceptOrderBy(in);
  if (clauses.order_by.empty()) in.Unexpected("'ORDER BY'");
  in.Expect(")");
  FinishCall(in, call, std::move(clauses));
  return call;
}

}  // namespace

std::vector<SortKey> AcceptOrderBy(Cursor& in) {
  if (!in.Accept("order")) return {};
  in.Expect("by");
  return in.List(ReadSortKey);
}

Window ReadWindow(Cursor& in) {
  Window window{.at = in.at()};
  in.Expect("(");
  if (in.SeesIdentifier() && !in.SeesAny({"partition by", "rows", "range", "groups", "measures"})) {
    window.base = in.TakeIdentifier();
  }
  if (in.Accept("partition by")) window.partition_by = in.List(ReadExpression);
  window.order_by = AcceptOrderBy(in);
  window.frame = AcceptFrame(in);
  for (const char* phrase : {"measures", "after match", "initial", "seek", "pattern"}) in.Decline(phrase);
  in.Expect(")");
  return window;
}

Expr ReadCall(Cursor& in) {
  const Identifier name = in.TakeIdentifier();
  Expr call = Node(Kind::kCall, name.at, AsciiLower(name.text));
  CallClauses clauses;
  in.Expect("(");
  if (!in.Accept("*") && !in.Sees(")")) {
    clauses.distinct = in.Accept("distinct");
    if (!clauses.distinct && !in.SeesAny({"all )", "all ,"})) in.Accept("all");
    call.children = in.List(ReadExpression);
    clauses.order_by = AcceptOrderBy(in);
  }
  in.Expect(")");
  FinishCall(in, call, std::move(clauses));
  RecognizeConditional(call);
  return call;
}

std::optional<Expr> AcceptSpecialCall(Cursor& in) {
  if (!in.Sees("(", 1)) return std::nullopt;
  for (const char* name : {"json_array", "json_object"}) in.Decline(name);
  if (in.Sees("listagg")) return ReadListagg(in);
  static constexpr std::pair<std::string_view, void (*)(Cursor&, Expr&)> kForms[] = {{"cast", ReadCast},
                                                                                     {"try_cast", ReadCast},
                                                                                     {"extract", ReadExtract},
                                                                                     {"position", ReadPosition},
                                                                                     {"substring", ReadSubstring},
                                                                                     {"trim", ReadTrim},
                                                                                     {"normalize", ReadNormalize},
                                                                                     {"row", ReadRow},
                                                                                     {"grouping", ReadGrouping},
                                                                                     {"exists", ReadExists},
                                                                                     {"json_exists", ReadJsonExists},
                                                                                     {"json_query", ReadJsonQuery},
                                                                                     {"json_value", ReadJsonValue}};
  for (const auto& [name, read] : kForms) {
    if (!in.Sees(name)) continue;
    Expr call = Node(Kind::kCall, in.Take().at, std::string(name));
    in.Expect("(");
    read(in, call);
    in.Expect(")");
    return call;
  }
  return std::nullopt;
}

}  // namespace firn::sql::grammar

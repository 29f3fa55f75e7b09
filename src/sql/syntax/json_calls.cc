#include "sql/syntax/json_calls.h"

#include <memory>
#include <string>
#include <utility>

#include "platform/base/text.h"
#include "sql/syntax/grammar.h"
#include "sql/syntax/json_path.h"

namespace firn::sql::grammar {
namespace {

using Kind = Expr::Kind;

Expr Boolean(bool value, Position at) { return Node(Kind::kBoolean, at, value ? "true" : "false"); }

void DeclineOtherClauses(const Cursor& in, const Expr& call) {
  if (in.SeesAny({"passing", "encoding", "returning", "default", "empty", "error"})) {
    Refuse("NOT_SUPPORTED", in.at(), "{} is not supported in {}", AsciiUpper(in.Peek().key), call.text);
  }
}

void ReadTextAndPath(Cursor& in, Expr& call) {
  call.children.push_back(ReadValue(in));
  in.Accept("format json");
  DeclineOtherClauses(in, call);
  in.Expect(",");
  const Position at = in.at();
  call.children.push_back(Node(Kind::kString, at, ReadString(in)));
  JsonPath::Parse(call.children.back().text, at);
}

void ReadNullBehaviours(Cursor& in, const Expr& call) {
  in.Accept("null on empty");
  in.Accept("null on error");
  DeclineOtherClauses(in, call);
}

std::string AcceptWrapper(Cursor& in) {
  std::string wrapper = "none";
  if (in.Accept("with")) {
    wrapper = in.Accept("conditional") ? "conditional" : "unconditional";
    in.Accept("unconditional");
  } else if (!in.Accept("without")) {
    return wrapper;
  }
  in.Accept("array");
  in.Expect("wrapper");
  return wrapper;
}

}  // namespace

void ReadJsonExists(Cursor& in, Expr& call) {
  ReadTextAndPath(in, call);
  Expr on_error = Boolean(false, call.at);
  if (in.Accept("true on error")) {
    on_error = Boolean(true, call.at);
  } else if (in.Accept("unknown on error")) {
    on_error = Node(Kind::kNull, call.at);
  } else {
    in.Accept("false on error");
  }
  call.children.push_back(std::move(on_error));
  DeclineOtherClauses(in, call);
}

void ReadJsonQuery(Cursor& in, Expr& call) {
  ReadTextAndPath(in, call);
  if (!in.Sees("returning varchar (") && in.Accept("returning varchar")) in.Accept("format json");
  const std::string wrapper = AcceptWrapper(in);
  const bool omits_quotes = in.Accept("omit quotes");
  if (omits_quotes || in.Accept("keep quotes")) {
    if (wrapper != "none") Refuse("INVALID_FUNCTION_ARGUMENT", call.at, "QUOTES cannot be combined with a wrapper");
    in.Accept("on scalar string");
  }
  call.children.push_back(Node(Kind::kString, call.at, wrapper));
  call.children.push_back(Boolean(omits_quotes, call.at));
  ReadNullBehaviours(in, call);
}

void ReadJsonValue(Cursor& in, Expr& call) {
  ReadTextAndPath(in, call);
  Expr null = Node(Kind::kCast, call.at, "", Node(Kind::kNull, call.at));
  null.type = std::make_shared<const TypeName>(in.Accept("returning") ? ReadType(in) : TypeName{.name = "varchar"});
  call.children.push_back(std::move(null));
  ReadNullBehaviours(in, call);
}

}  // namespace firn::sql::grammar

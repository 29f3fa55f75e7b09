#include "sql/syntax/json_path.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "platform/base/text.h"
#include "sql/syntax/cursor.h"

namespace firn::sql {
namespace {

using Step = JsonPath::Step;

std::optional<Step> AcceptKey(Cursor& in, Step::Kind kind) {
  const Token& key = in.Peek();
  if (key.kind != Token::Kind::kWord && key.kind != Token::Kind::kQuoted) return std::nullopt;
  return Step{kind, in.Take().text};
}

std::optional<Step> AcceptStep(Cursor& in) {
  if (in.Accept(". *")) return Step{Step::Kind::kAllMembers};
  if (in.Accept(". .")) return AcceptKey(in, Step::Kind::kDescendants);
  if (in.Accept(".")) return AcceptKey(in, Step::Kind::kMember);
  if (in.Accept("[ * ]")) return Step{Step::Kind::kAllElements};
  if (in.Accept("[ last ]")) return Step{Step::Kind::kLastElement};
  if (!in.Accept("[") || in.Peek().kind != Token::Kind::kInteger) return std::nullopt;
  const std::optional<size_t> index = ParseInteger<size_t>(in.Take().text);
  if (!index || !in.Accept("]")) return std::nullopt;
  return Step{.kind = Step::Kind::kElement, .index = *index};
}

}  // namespace

JsonPath JsonPath::Parse(std::string_view text, Position at) {
  Cursor in(text);
  JsonPath path{.strict = in.Accept("strict")};
  if (!path.strict && !in.Accept("lax")) Refuse("SYNTAX_ERROR", at, "a JSON path must start with lax or strict");
  const auto refuse = [&](size_t from) {
    Refuse("NOT_SUPPORTED", at,
           "'{}' is not supported in a JSON path, which is $ followed by .key, .*, ..key, [0], [last] and [*]",
           Excerpt(text.substr(from)));
  };
  if (!in.Accept("$")) refuse(in.Peek().begin);
  while (in.Peek().kind != Token::Kind::kEnd) {
    const size_t from = in.Peek().begin;
    std::optional<Step> step = AcceptStep(in);
    if (!step || in.Sees("(")) refuse(from);
    path.steps.push_back(std::move(step).value());
  }
  // Each one more could multiply the items by the depth of the document.
  if (std::ranges::count(path.steps, Step::Kind::kDescendants, &Step::kind) > 1) {
    Refuse("NOT_SUPPORTED", at, "a JSON path may have only one ..key");
  }
  return path;
}

}  // namespace firn::sql

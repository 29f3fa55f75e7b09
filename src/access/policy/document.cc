#include "access/policy/document.h"

#include <algorithm>
#include <set>

#include "access/policy/statement.h"
#include "platform/base/error.h"

namespace firn::access::policy {
namespace {

constexpr size_t kMaxDepth = 8;

// The JSON parser keeps only the last of two members with one name, which would drop a condition unseen. The text is
// known to be well-formed.
void RefuseRepeatedMembers(std::string_view text) {
  std::vector<std::set<std::string>> open_objects;
  std::string_view last_string;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      const size_t start = at++;
      while (text[at] != '"') at += text[at] == '\\' ? 2 : 1;
      last_string = text.substr(start, at + 1 - start);
    } else if (text[at] == '{') {
      open_objects.emplace_back();
    } else if (text[at] == '}') {
      open_objects.pop_back();
    } else if (text[at] == ':') {
      const JsonDocument name(last_string);
      if (open_objects.back().insert(name.root().As<std::string>()).second) continue;
      Fail(Code::kInvalid, "{} appears twice in one object", Excerpt(last_string));
    }
  }
}

std::vector<Statement> ReadStatements(const Json& root, Kind kind, const StringMap& pins) {
  AllowElements(root, {"Version", "Id", "Statement"});
  const auto version = root.GetOr<std::string_view>("Version", "2008-10-17");
  const bool with_variables = version == "2012-10-17";
  if (!with_variables && version != "2008-10-17") {
    Fail(Code::kInvalid, "the Version must be 2012-10-17 or 2008-10-17, not \"{}\"", Excerpt(version));
  }
  const Json all = root.At("Statement");
  std::vector<Statement> statements;
  std::set<std::string_view> ids;
  for (const Json& json : all.IsArray() ? all.Items() : std::vector{all}) {
    try {
      statements.push_back(Statement::Parse(json, kind, with_variables, pins));
    } catch (const Error& error) {
      throw error.Within(fmt::format("statement {}", statements.size() + 1));
    }
    const auto id = json.GetOr<std::string_view>("Sid");
    if (!id.empty() && !ids.insert(id).second) Fail(Code::kInvalid, "two statements have the Sid {}", Excerpt(id));
  }
  if (statements.empty()) Fail(Code::kInvalid, "it has no statement");
  return statements;
}

}  // namespace

Document Document::Parse(std::string_view text, Kind kind, const StringMap& pins) {
  try {
    if (text.size() > kMaxBytes) Fail(Code::kInvalid, "it has over {} bytes", kMaxBytes);
    const JsonDocument json(text, kMaxDepth);
    RefuseRepeatedMembers(text);
    return Document(std::make_shared<const std::vector<Statement>>(ReadStatements(json.root(), kind, pins)));
  } catch (const Error& error) {
    throw error.Within("the policy is not valid", Code::kMalformedPolicy);
  }
}

std::vector<std::string> Document::NamedPrincipals() const {
  std::set<std::string> arns;
  for (const Statement& statement : statements()) {
    for (const Principal& principal : statement.principals.entries) {
      if (principal.type == Principal::Type::kUserOrRole) arns.insert(principal.name);
    }
  }
  return {arns.begin(), arns.end()};
}

bool Document::IsPublic() const {
  return std::ranges::any_of(statements(), [](const Statement& statement) {
    return statement.effect == Effect::kAllow &&
           std::ranges::count(statement.principals.entries, Principal::Type::kEveryone, &Principal::type) > 0 &&
           std::ranges::none_of(statement.conditions, &Condition::TiesDownCaller);
  });
}

}  // namespace firn::access::policy

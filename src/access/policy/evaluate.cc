#include "access/policy/evaluate.h"

#include <algorithm>

#include "access/policy/statement.h"

namespace firn::access::policy {
namespace {

template <typename Test>
bool Covers(const Element<Pattern>& element, const Test& matches) {
  return element.entries.empty() || std::ranges::any_of(element.entries, matches) != element.negated;
}

std::optional<Naming> NamingIn(const Element<Principal>& element, const Requester& requester) {
  if (element.entries.empty()) return Naming::kPrincipal;
  std::optional<Naming> naming;
  for (const Principal& principal : element.entries) naming = std::max(naming, principal.Names(requester));
  if (!element.negated) return naming;
  // To leave out an account is to leave out its root, and none of its users.
  return naming > Naming::kAccount ? std::nullopt : std::optional(Naming::kPrincipal);
}

bool CoversResource(const Statement& statement, const Request& request) {
  std::string_view arn = request.resource;
  Pattern::Extent extent = Pattern::Extent::kItself;
  if (request.whole_folder) {
    arn.remove_suffix(1);
    const bool gives_access = (statement.effect == Effect::kAllow) != statement.resources.negated;
    extent = gives_access ? Pattern::Extent::kEachExtension : Pattern::Extent::kSomeExtension;
  }
  return Covers(statement.resources, [&](const Pattern& one) { return one.MatchesArn(arn, request.keys, extent); });
}

void NoteMissingKeys(const Statement& statement, const KeyLookup& keys, Explanation& explanation) {
  for (const std::string& key : statement.Keys()) {
    if (keys(AsciiLower(key)).empty()) explanation.missing_keys.insert(key);
  }
}

// How the statement names the requester, if it applies. The action is in lower case.
std::optional<Naming> Apply(const Statement& statement, const Request& request, std::string_view action,
                            Explanation* explanation) {
  const KeyLookup& keys = request.keys;
  if (!Covers(statement.actions, [&](const Pattern& one) { return one.Matches(action, keys); })) return std::nullopt;
  const std::optional<Naming> naming = NamingIn(statement.principals, request.requester);
  if (!naming) return std::nullopt;
  const bool covers = CoversResource(statement, request);
  if (explanation != nullptr) {
    const auto has_variables = [](const Pattern& one) { return !one.Keys().empty(); };
    if (covers || std::ranges::any_of(statement.resources.entries, has_variables)) {
      NoteMissingKeys(statement, keys, *explanation);
    }
  }
  const auto holds = [&](const Condition& condition) { return condition.Holds(keys, statement.effect); };
  return covers && std::ranges::all_of(statement.conditions, holds) ? naming : std::nullopt;
}

}  // namespace

KeyLookup LookupIn(const Facts& facts) {
  return [&facts](std::string_view key) {
    std::vector<std::string> found;
    for (const auto& [name, values] : facts) {
      if (EqualsIgnoringCase(name, key)) found.insert(found.end(), values.begin(), values.end());
    }
    return found;
  };
}

Outcome Evaluate(const Document& document, const Request& request, Explanation* explanation) {
  const std::string action = AsciiLower(request.action);
  const std::vector<Statement>& statements = document.statements();
  Outcome outcome;
  std::vector<size_t> deciding;
  for (size_t position = 0; position < statements.size(); ++position) {
    const Statement& statement = statements[position];
    const std::optional<Naming> naming = Apply(statement, request, action, explanation);
    const Decision decision = statement.effect == Effect::kAllow ? Decision::kAllowed : Decision::kExplicitDeny;
    if (!naming || (outcome.decision == Decision::kExplicitDeny && decision == Decision::kAllowed)) continue;
    if (decision != outcome.decision) deciding.clear();
    if (explanation != nullptr) deciding.push_back(position);
    outcome = {decision, decision == Decision::kAllowed ? std::max(outcome.naming, *naming) : Naming::kAccount};
  }
  if (explanation != nullptr) explanation->statements = std::move(deciding);
  return outcome;
}

}  // namespace firn::access::policy

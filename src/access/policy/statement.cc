#include "access/policy/statement.h"

#include <algorithm>

#include "access/policy/keys.h"
#include "platform/base/error.h"

namespace firn::access::policy {
namespace {

// Wherever a list is expected, one value may stand alone.
std::vector<Json> OneOrMore(const Json& value) {
  if (!value.IsArray()) return {value};
  std::vector<Json> items = value.Items();
  if (items.empty()) value.Reject("must not be empty");
  return items;
}

// Reads whichever of the element and its Not form is there. `read` turns its value into the entries.
template <typename Entry, typename Read>
Element<Entry> ReadElement(const Json& statement, const std::string& name, bool wanted, const Read& read) {
  const std::optional<Json> plain = statement.Find(name);
  const std::optional<Json> negated = statement.Find("Not" + name);
  if (!wanted) {
    if (plain || negated) Fail(Code::kInvalid, "this kind of policy has no {}{}", plain ? "" : "Not", name);
    return {};
  }
  if (plain.has_value() == negated.has_value()) Fail(Code::kInvalid, "there must be either {0} or Not{0}", name);
  return {read(plain ? *plain : *negated), negated.has_value()};
}

std::vector<Principal> ReadPrincipals(const Json& element, const StringMap& pins) {
  if (element.IsString() && element.As<std::string_view>() == "*") return {Principal()};
  std::vector<Principal> principals;
  for (const auto& [type, names] : element.Members()) {
    for (const Json& name : OneOrMore(names)) {
      principals.push_back(Principal::Parse(type, name.As<std::string_view>(), pins));
    }
  }
  if (principals.empty()) element.Reject("must not be empty");
  return principals;
}

std::vector<Pattern> ReadActions(const Json& element) {
  std::vector<Pattern> actions;
  for (const Json& item : OneOrMore(element)) {
    const std::string action = AsciiLower(item.As<std::string_view>());
    const auto [service, name] = SplitOnce(action, ':');
    const bool well_formed = !service.empty() && HasOnly(service, "abcdefghijklmnopqrstuvwxyz0123456789-") &&
                             !name.empty() && HasOnly(name, "abcdefghijklmnopqrstuvwxyz0123456789-_*?");
    if (!well_formed && action != "*") {
      Fail(Code::kInvalid, "the action \"{}\" is neither * nor SERVICE:NAME", Excerpt(item.As<std::string_view>()));
    }
    actions.emplace_back(action, Pattern::Syntax{.wildcards = true});
  }
  return actions;
}

std::vector<Pattern> ReadResources(const Json& element, bool with_variables) {
  std::vector<Pattern> resources;
  for (const Json& item : OneOrMore(element)) {
    const auto resource = item.As<std::string_view>();
    const std::string_view before_variables = resource.substr(0, with_variables ? resource.find("${") : SIZE_MAX);
    const bool is_whole = std::ranges::count(before_variables, ':') >= 5;
    if (!is_whole && before_variables != resource) {
      Fail(Code::kInvalid, "a variable can only be in the last part of the ARN {}", Excerpt(resource));
    }
    if (resource != "*" && !(resource.starts_with("arn:") && (is_whole || resource.ends_with('*')))) {
      Fail(Code::kInvalid, "the resource \"{}\" is neither * nor an ARN", Excerpt(resource));
    }
    resources.emplace_back(resource, Pattern::Syntax{true, with_variables});
  }
  return resources;
}

std::string ReadConditionValue(const Json& value) {
  if (value.IsNumber() && !value.IsInteger()) return fmt::format("{}", value.As<double>());
  return value.IsBool() || value.IsNumber() ? value.Print() : value.As<std::string>();
}

std::vector<Condition> ReadConditions(const Json& element, bool with_variables) {
  std::vector<Condition> conditions;
  for (const auto& [name, by_key] : element.Members()) {
    if (by_key.Members().empty()) by_key.Reject("must not be empty");
    for (const auto& [key, given] : by_key.Members()) {
      std::vector<std::string> values;
      for (const Json& value : OneOrMore(given)) values.push_back(ReadConditionValue(value));
      conditions.emplace_back(name, key, values, with_variables);
    }
  }
  return conditions;
}

void CheckPrincipals(const Statement& statement, Kind kind) {
  const bool denies = statement.effect == Effect::kDeny;
  if (statement.principals.negated && (!denies || kind == Kind::kTrust)) {
    Fail(Code::kInvalid, "NotPrincipal goes only with Deny, and not in a trust policy");
  }
  if (kind == Kind::kTrust) return;
  for (const Principal& principal : statement.principals.entries) {
    if (principal.type == Principal::Type::kFederated) {
      Fail(Code::kInvalid, "only a trust policy can name the Federated principal {}", Excerpt(principal.name));
    }
    if (principal.type == Principal::Type::kService && denies && !statement.principals.negated) {
      Fail(Code::kInvalid, "the service {} cannot be denied: the server's own work is not subject to policies",
           Excerpt(principal.name));
    }
  }
}

// Policies written for AWS often have statements about other services. Those never apply, whatever keys they use.
void CheckKeys(const Statement& statement) {
  const auto may_be_served = [](const Pattern& action) {
    return action.FixedPrefix().empty() || IsServedService(SplitOnce(action.FixedPrefix(), ':').first);
  };
  if (!statement.actions.negated && std::ranges::none_of(statement.actions.entries, may_be_served)) return;
  for (const std::string& key : statement.Keys()) {
    if (!IsSuppliedKey(key)) Fail(Code::kInvalid, "the condition key {} is not supported", Excerpt(key));
  }
}

}  // namespace

void AllowElements(const Json& object, std::initializer_list<std::string_view> names) {
  for (const auto& [name, value] : object.Members()) {
    if (std::ranges::count(names, name) == 0) Fail(Code::kInvalid, "the element {} is not known", Excerpt(name));
    if (value.IsNull()) Fail(Code::kInvalid, "the element {} is null", name);
  }
}

Statement Statement::Parse(const Json& json, Kind kind, bool with_variables, const StringMap& pins) {
  AllowElements(json, {"Sid", "Effect", "Principal", "NotPrincipal", "Action", "NotAction", "Resource", "NotResource",
                       "Condition"});
  const auto effect = json.Get<std::string_view>("Effect");
  if (effect != "Allow" && effect != "Deny") {
    Fail(Code::kInvalid, "the Effect must be Allow or Deny, not \"{}\"", Excerpt(effect));
  }
  Statement statement{
      .effect = effect == "Allow" ? Effect::kAllow : Effect::kDeny,
      .principals = ReadElement<Principal>(json, "Principal", kind == Kind::kResource || kind == Kind::kTrust,
                                           [&](const Json& value) { return ReadPrincipals(value, pins); }),
      .actions = ReadElement<Pattern>(json, "Action", true, ReadActions),
      .resources = ReadElement<Pattern>(json, "Resource", kind != Kind::kTrust,
                                        [&](const Json& value) { return ReadResources(value, with_variables); })};
  if (const auto conditions = json.Find("Condition"))
    statement.conditions = ReadConditions(*conditions, with_variables);
  CheckPrincipals(statement, kind);
  CheckKeys(statement);
  return statement;
}

std::vector<std::string> Statement::Keys() const {
  std::vector<std::string> keys;
  const auto add_variables = [&](const std::vector<Pattern>& patterns) {
    for (const Pattern& pattern : patterns) std::ranges::move(pattern.Keys(), std::back_inserter(keys));
  };
  add_variables(resources.entries);
  for (const Condition& condition : conditions) {
    keys.push_back(condition.key());
    add_variables(condition.patterns());
  }
  return keys;
}

}  // namespace firn::access::policy

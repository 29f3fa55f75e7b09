// The policy simulator. As at AWS, it knows no stored resource policy and nothing of a request but what it is given.

#include <array>
#include <numeric>

#include "access/identity.h"
#include "access/policy/judge.h"
#include "access/policy/request_keys.h"
#include "api/iam/operations.h"
#include "platform/aws/arn.h"

namespace firn::api::iam {
namespace {

namespace policy = access::policy;
using access::Decision;

constexpr size_t kMaxPolicies = 20;
constexpr size_t kMaxActions = 1000;
constexpr size_t kMaxResources = 100;
constexpr size_t kMaxContextEntries = 100;

// Policies, and beside each where it comes from.
struct PolicyList {
  struct Source {
    std::string id;
    std::string_view type;
  };

  void Add(std::string_view text, policy::Kind kind, Source source) {
    try {
      documents.push_back(policy::Document::Parse(text, kind));
    } catch (const Error& error) {
      throw error.Within(source.id, Code::kContradictory);
    }
    sources.push_back(std::move(source));
  }

  std::vector<policy::Document> documents;
  std::vector<Source> sources;
};

struct Simulation {
  access::Caller caller;
  PolicyList identity;
  PolicyList resource;
  std::string owner;  // Of resources whose ARNs name no account.
};

Entity FindPrincipal(db::Transaction& txn, const std::string& arn, const std::string& account) {
  std::optional<Entity> entity = access::iam::FindEntityByArn(txn, arn);
  if (!entity || entity->account != account || entity->kind == EntityKind::kPolicy) {
    Fail(Code::kNoSuchEntity, "the account has no user, group or role {}", Excerpt(arn));
  }
  return std::move(*entity);
}

// A group makes no requests, so it gives no keys of a principal.
void ActAs(const Entity& entity, access::Caller& caller) {
  if (entity.kind == EntityKind::kGroup) return;
  const auto kind = entity.kind == EntityKind::kUser ? access::PrincipalKind::kUser : access::PrincipalKind::kRole;
  caller.arn = entity.Arn();
  caller.identity = std::make_shared<const access::Identity>(access::Identity{kind, entity.id, entity.Arn()});
}

std::string ReadOwner(const Call& call) {
  const std::optional<std::string> given = call.form.Find("ResourceOwner");
  if (!given) return call.caller.account;
  const std::optional<aws::Arn> arn = aws::Arn::Parse(*given);
  if (!arn || !aws::IsAccountId(arn->account)) Fail(Code::kContradictory, "ResourceOwner must be an account's ARN");
  return arn->account;
}

// Adds what the two operations have in common.
void ReadRequest(const Call& call, Simulation& simulation) {
  const query_rpc::Form& form = call.form;
  size_t number = 0;
  for (const std::string& text : form.Texts("PolicyInputList", kMaxPolicies)) {
    simulation.identity.Add(text, policy::Kind::kIdentity, {fmt::format("PolicyInputList.{}", ++number), "none"});
  }
  simulation.owner = ReadOwner(call);
  simulation.caller.account = call.caller.account;
  if (const std::optional<std::string> arn = form.Find("CallerArn")) {
    // It need not exist, and so shows nothing of a user who does.
    const std::optional<Entity> entity = access::iam::ParseEntityArn(*arn);
    if (!entity || entity->kind != EntityKind::kUser) Fail(Code::kContradictory, "CallerArn must be a user's ARN");
    if (*arn != simulation.caller.arn) ActAs(*entity, simulation.caller);
    simulation.caller.account = entity->account;
  }
  if (const std::optional<std::string> text = form.Find("ResourcePolicy")) {
    if (simulation.caller.arn.empty()) Fail(Code::kContradictory, "a ResourcePolicy needs a CallerArn");
    simulation.resource.Add(*text, policy::Kind::kResource, {"ResourcePolicy", "resource"});
  }
  for (const query_rpc::Form& entry : form.Structures("ContextEntries", kMaxContextEntries)) {
    simulation.caller.facts[entry.Get("ContextKeyName", 5, 256)] = entry.Texts("ContextKeyValues", kMaxContextEntries);
  }
}

void WriteExplanation(const Simulation& simulation, const policy::Request& request, Decision decision,
                      aws::XmlWriter& out) {
  policy::Explanation explanation;
  out.Begin("MatchedStatements");
  for (const PolicyList* list : {&simulation.identity, &simulation.resource}) {
    for (size_t at = 0; at < list->documents.size(); ++at) {
      if (policy::Evaluate(list->documents[at], request, &explanation).decision != decision) continue;
      const PolicyList::Source& source = list->sources[at];
      for (size_t left = explanation.statements.size(); left > 0; --left) {
        out.Begin("member").Add("SourcePolicyId", source.id).Add("SourcePolicyType", source.type).End();
      }
    }
  }
  out.End().Begin("MissingContextValues");
  for (const std::string& key : explanation.missing_keys) out.Add("member", key);
  out.End();
}

void WriteResult(const Call& call, const Simulation& simulation, const std::string& action, const std::string& arn,
                 aws::XmlWriter& out) {
  const std::optional<aws::Arn> parsed = aws::Arn::Parse(arn);
  const std::string owner = parsed && aws::IsAccountId(parsed->account) ? parsed->account : simulation.owner;
  // The lookup is shown no resource, whose tags the caller may have no right to read.
  const access::Resource unnamed{.account = owner};
  const policy::Request request{
      policy::RequesterOf(simulation.caller), action, arn,
      policy::KeysOf(call.directory.database, call.directory.clock, simulation.caller, unnamed)};
  const policy::Policies policies{.across_accounts = owner != simulation.caller.account,
                                  .identity = simulation.identity.documents,
                                  .resource = simulation.resource.documents};
  const Decision decision = policy::Judge(policies, request).decision;
  constexpr std::array<std::string_view, 3> kDecisions = {"allowed", "implicitDeny", "explicitDeny"};
  out.Add("EvalActionName", action).Add("EvalResourceName", arn);
  out.Add("EvalDecision", kDecisions.at(static_cast<size_t>(decision)));
  WriteExplanation(simulation, request, decision, out);
}

// One result for each action on each resource.
void Simulate(const Call& call, Simulation simulation, aws::XmlWriter& out) {
  ReadRequest(call, simulation);
  const std::vector<std::string> actions = call.form.Texts("ActionNames", kMaxActions);
  if (actions.empty()) Fail(Code::kContradictory, "ActionNames must name an action");
  std::vector<std::string> resources = call.form.Texts("ResourceArns", kMaxResources);
  if (resources.empty()) resources.emplace_back("*");
  std::vector<size_t> pairs(actions.size() * resources.size());
  std::iota(pairs.begin(), pairs.end(), 0);
  const auto key_of = [](size_t pair) { return fmt::format("{:06}", pair); };
  WritePage(call, "EvaluationResults", pairs, key_of, out, [&](size_t pair) {
    WriteResult(call, simulation, actions[pair / resources.size()], resources[pair % resources.size()], out);
  });
}

void SimulateCustomPolicy(const Call& call, aws::XmlWriter& out) {
  call.directory.authorizer.Check(call.caller, call.action, {"*", call.caller.account});
  Simulate(call, {}, out);
}

PolicyList::Source SourceOf(const access::iam::AppliedPolicy& applied) {
  if (applied.arn.empty()) {
    const std::string_view holder = access::iam::TraitsOf(applied.holder).word;
    return {fmt::format("{}_{}_{}", holder, applied.holder_name, applied.name), holder};
  }
  return {applied.name, applied.arn.starts_with("arn:aws:iam::aws:") ? "aws-managed" : "user-managed"};
}

void SimulatePrincipalPolicy(const Call& call, aws::XmlWriter& out) {
  const std::string arn = call.form.Get("PolicySourceArn", 20, 2048);
  const std::optional<Entity> named = access::iam::ParseEntityArn(arn);
  if (!named) Fail(Code::kContradictory, "PolicySourceArn must be the ARN of a user, group or role");
  call.directory.authorizer.Check(call.caller, call.action, {arn, named->account});
  Simulation simulation;
  const auto applied = call.directory.database.Read([&](db::Transaction& txn) {
    const Entity entity = FindPrincipal(txn, arn, call.caller.account);
    ActAs(entity, simulation.caller);
    return access::iam::PoliciesOf(txn, entity.id);
  });
  for (const access::iam::AppliedPolicy& one : applied) {
    simulation.identity.Add(one.document, policy::Kind::kIdentity, SourceOf(one));
  }
  Simulate(call, std::move(simulation), out);
}

constexpr auto kOperations = std::to_array<Operation>({
    {"SimulateCustomPolicy",
     "PolicyInputList ActionNames ResourceArns ResourcePolicy ResourceOwner CallerArn ContextEntries MaxItems Marker",
     SimulateCustomPolicy},
    {"SimulatePrincipalPolicy",
     "PolicySourceArn PolicyInputList ActionNames ResourceArns ResourcePolicy ResourceOwner CallerArn ContextEntries "
     "MaxItems Marker",
     SimulatePrincipalPolicy},
});

}  // namespace

std::span<const Operation> SimulatorOperations() { return kOperations; }

}  // namespace firn::api::iam

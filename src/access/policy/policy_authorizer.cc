#include "access/policy/policy_authorizer.h"

#include <chrono>

#include "access/iam/revision.h"
#include "access/policy/holders.h"
#include "access/policy/judge.h"

namespace firn::access {
namespace {

bool IsWithin(const std::string& warehouse, std::string_view action, const Resource& resource) {
  const auto fact = resource.facts.find(kLocationFact);
  if (fact == resource.facts.end()) return false;
  const std::string& location = fact->second.at(0);
  const std::string folder = warehouse + "/";
  return location.starts_with(folder) || (action == "s3:GetBucketLocation" && folder.starts_with(location));
}

}  // namespace

// The checks that one request makes in quick succession share a read.
int64_t PolicyAuthorizer::RevisionFor(const Caller& caller) const {
  struct Seen {
    std::shared_ptr<const Origin> request;
    std::chrono::steady_clock::time_point at;
    int64_t revision = 0;
  };
  thread_local Seen last;
  const auto now = std::chrono::steady_clock::now();
  if (!caller.origin || caller.origin != last.request || now - last.at > Millis(1)) {
    last = {caller.origin, now, database_.Read(iam::ReadRevision)};
  }
  return last.revision;
}

Verdict PolicyAuthorizer::Decide(const Caller& caller, std::string_view action, const Resource& resource) const {
  const Identity* identity = caller.identity.get();
  if (identity != nullptr && identity->warehouse && !IsWithin(*identity->warehouse, action, resource)) {
    return {Decision::kExplicitDeny, "because vended keys reach only the files of their table"};
  }
  const SessionTerms* session = identity != nullptr && identity->session ? &*identity->session : nullptr;
  const bool narrowed = session != nullptr && (session->policy || !session->policy_arns.empty());
  policy::Policies policies{
      .of_root = identity != nullptr ? identity->kind == PrincipalKind::kRoot : caller.arn == RootArn(caller.account),
      .across_accounts = caller.account != resource.account};
  // So no policy can lock an account out for good.
  if (policies.of_root && !policies.across_accounts && !narrowed && policy::ManagesResourcePolicy(action)) {
    return {Decision::kAllowed};
  }

  const int64_t revision = RevisionFor(caller);
  policy::PolicyCache::Documents own;
  if (!policies.of_root) {
    if (identity != nullptr) own = cache_.OfPrincipal(revision, identity->id);
    if (!own) return {Decision::kExplicitDeny, "because the principal no longer exists"};
    policies.identity = *own;
  }
  const policy::PolicyCache::Documents terms =
      narrowed ? cache_.OfSession(revision, caller.account, *session) : nullptr;
  if (terms) policies.session = *terms;
  const policy::PolicyCache::Documents held = cache_.OfHolders(revision, policy::HoldersOf(resource.arn));
  policies.resource = *held;
  return policy::Judge(policies,
                       {.requester = policy::RequesterOf(caller),
                        .action = action,
                        .resource = resource.arn,
                        .keys = policy::KeysOf(database_, clock_, caller, resource, read_tags_),
                        .whole_folder = resource.arn.ends_with("/*") && caller.facts.contains("firn:WholeFolder")});
}

}  // namespace firn::access

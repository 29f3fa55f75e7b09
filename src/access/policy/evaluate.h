#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "access/authorizer.h"
#include "access/policy/document.h"

namespace firn::access::policy {

// Who asks, as a Principal element sees it. The texts outlive the evaluation.
struct Requester {
  enum class Type { kAws, kService, kFederated };

  Type type = Type::kAws;
  std::string_view arn;          // Of the root, user or role; else the service's name, or the OIDC provider's ARN.
  std::string_view account;      // Only for kAws, like the next two.
  std::string_view id;           // Compared with a document's pins.
  std::string_view session_arn;  // Of a role's session.
};

// The values of a condition key, whose name comes in lower case. None means that the key is absent.
using KeyLookup = std::function<std::vector<std::string>(std::string_view key)>;

// Looks keys up in the facts, in any case. It refers to them, so they outlive it.
KeyLookup LookupIn(const Facts& facts);

struct Request {
  Requester requester;
  std::string_view action;
  std::string_view resource;
  KeyLookup keys;
  // If set, the resource ends in * and stands for all that start so: an Allow must cover each, a Deny only one.
  bool whole_folder = false;
};

// How directly a statement names the requester, from least to most.
enum class Naming {
  kAccount,    // It only delegates: the requester's own policies must allow the action too.
  kPrincipal,  // The user or role, or everyone. Statements without a Principal element count as this.
  kSession,    // The very session, which its session policies then do not narrow.
};

struct Outcome {
  Decision decision = Decision::kImplicitDeny;
  Naming naming = Naming::kAccount;  // The most direct among the statements that allow.
};

// Why an outcome came about, for the simulator.
struct Explanation {
  std::vector<size_t> statements;      // Positions of those that decided it.
  std::set<std::string> missing_keys;  // Absent keys that statements about this action and resource ask for.
};

// Judges a request by one policy alone.
Outcome Evaluate(const Document& document, const Request& request, Explanation* explanation = nullptr);

}  // namespace firn::access::policy

#include "sql/executions/owner.h"

#include "access/identity.h"
#include "platform/base/digest.h"
#include "platform/base/json_writer.h"

namespace firn::sql {

std::string OwnerOf(const access::Caller& caller) {
  using access::PrincipalKind;
  if (!caller.identity) return "";
  const access::Identity& identity = *caller.identity;
  const std::optional<access::SessionTerms>& session = identity.session;
  if (!session || (identity.kind != PrincipalKind::kRole && !session->policy && session->policy_arns.empty())) {
    return identity.kind == PrincipalKind::kRoot ? "" : identity.id;
  }
  JsonWriter terms;
  terms.BeginObject().Member("name", session->name).Member("policy", session->policy);
  terms.Member("policy-arns", session->policy_arns).Member("key", session->origin_key_id);
  for (const auto& [key, values] : session->claims) {
    if (key.ends_with(":sub")) terms.Member(key, values);
  }
  return identity.id + ":" + Sha256Hex(terms.EndObject().TakeText());
}

access::Caller ViaAthena(access::Caller caller) {
  for (const char* key : {"aws:CalledVia", "aws:CalledViaFirst", "aws:CalledViaLast"}) {
    caller.facts[key] = {"athena.amazonaws.com"};
  }
  caller.facts["aws:ViaAWSService"] = {"true"};
  return caller;
}

}  // namespace firn::sql

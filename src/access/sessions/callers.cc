#include "access/sessions/callers.h"

#include "access/authorizer.h"
#include "platform/base/error.h"

namespace firn::access {

Caller RootCaller(const std::string& account, Identity identity) {
  identity.kind = PrincipalKind::kRoot;
  identity.id = account;
  identity.arn = RootArn(account);
  return {.account = account, .arn = RootArn(account), .identity = std::make_shared<Identity>(std::move(identity))};
}

Caller EntityCaller(const iam::Entity& entity, Identity identity) {
  const bool is_role = entity.kind == iam::EntityKind::kRole;
  identity.kind = is_role ? PrincipalKind::kRole : PrincipalKind::kUser;
  identity.id = entity.id;
  identity.arn = entity.Arn();
  Caller caller{.account = entity.account, .arn = identity.arn};
  if (is_role) {
    const SessionTerms& terms = identity.session.value();
    caller.arn = fmt::format("arn:aws:sts::{}:assumed-role/{}/{}", entity.account, entity.name, terms.name);
    caller.facts = terms.claims;
  }
  caller.identity = std::make_shared<Identity>(std::move(identity));
  return caller;
}

}  // namespace firn::access

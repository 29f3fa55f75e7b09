#include "access/policy/principal.h"

#include "platform/aws/arn.h"
#include "platform/base/error.h"

namespace firn::access::policy {
namespace {

using enum Principal::Type;

std::optional<Principal> ParseAws(std::string_view name) {
  if (name == "*") return Principal{kEveryone};
  if (aws::IsAccountId(name)) return Principal{kAccount, std::string(name)};
  const std::optional<aws::Arn> arn = aws::Arn::Parse(name);
  if (!arn || !arn->region.empty() || !aws::IsAccountId(arn->account)) return std::nullopt;
  if (arn->service == "iam" && arn->resource == "root") return Principal{kAccount, arn->account};
  const std::vector<std::string_view> parts = Split(arn->resource, '/');
  if (parts.size() < 2 || parts.back().empty()) return std::nullopt;
  if (arn->service == "iam" && (parts[0] == "user" || parts[0] == "role")) {
    return Principal{kUserOrRole, std::string(name)};
  }
  if (arn->service == "sts" && parts[0] == "assumed-role" && parts.size() == 3) {
    return Principal{kSession, std::string(name)};
  }
  return std::nullopt;
}

std::optional<Principal> ParseOfType(std::string_view type, std::string_view name) {
  if (type == "AWS") return ParseAws(name);
  if (type == "Service") {
    return name.ends_with(".amazonaws.com") ? std::optional(Principal{kService, std::string(name)}) : std::nullopt;
  }
  if (type != "Federated") Fail(Code::kInvalid, "principals of the type {} are not supported", Excerpt(type));
  const std::optional<aws::Arn> arn = aws::Arn::Parse(name);
  if (!arn || arn->service != "iam" || !arn->resource.starts_with("oidc-provider/")) return std::nullopt;
  return Principal{kFederated, std::string(name)};
}

}  // namespace

Principal Principal::Parse(std::string_view type, std::string_view name, const StringMap& pins) {
  std::optional<Principal> principal = ParseOfType(type, name);
  if (!principal) Fail(Code::kInvalid, "Invalid principal in policy: {} \"{}\"", type, Excerpt(name));
  if (principal->name.find_first_of("*?") != std::string::npos || name.find("${") != std::string_view::npos) {
    Fail(Code::kInvalid, "Invalid principal in policy: \"{}\" can have no wildcard or variable", Excerpt(name));
  }
  if (const auto pin = pins.find(name); pin != pins.end()) principal->pinned_id = pin->second;
  return std::move(*principal);
}

std::optional<Naming> Principal::Names(const Requester& requester) const {
  const auto when = [&](Requester::Type its_type, bool matches, Naming naming) {
    return requester.type == its_type && matches ? std::optional(naming) : std::nullopt;
  };
  switch (type) {
    case kAccount:
      return when(Requester::Type::kAws, name == requester.account,
                  requester.arn == RootArn(name) ? Naming::kPrincipal : Naming::kAccount);
    case kUserOrRole:
      return when(Requester::Type::kAws, pinned_id ? *pinned_id == requester.id : name == requester.arn,
                  Naming::kPrincipal);
    case kSession:
      return when(Requester::Type::kAws, name == requester.session_arn, Naming::kSession);
    case kService:
      return when(Requester::Type::kService, name == requester.arn, Naming::kPrincipal);
    case kFederated:
      return when(Requester::Type::kFederated, name == requester.arn, Naming::kPrincipal);
    case kEveryone:
      break;
  }
  return Naming::kPrincipal;
}

}  // namespace firn::access::policy

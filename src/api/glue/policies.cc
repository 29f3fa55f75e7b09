// The resource policy of an account's catalog in one region.

#include <array>

#include "api/glue/operations.h"
#include "catalog/catalog.h"
#include "catalog/resource_policies.h"
#include "platform/base/digest.h"

namespace firn::api::glue {
namespace {

using catalog::HeldPolicy;
using Present = std::optional<HeldPolicy::Policy>;

HeldPolicy PolicyFor(const Call& call, std::string_view action) {
  HeldPolicy policy = HeldPolicy::OfGlueCatalog(call.catalog.context, call.caller, call.region, action);
  if (call.body.GetOr("ResourceArn", policy.holder()) != policy.holder()) {
    call.body.At("ResourceArn").Reject("can only be " + policy.holder());
  }
  return policy;
}

void CheckHash(const std::optional<std::string>& expected, const Present& present) {
  if (!expected || (present && Sha256Hex(present->document) == *expected)) return;
  Fail(Code::kPreconditionFailed, "PolicyHashCondition is not the hash of the present policy");
}

void Get(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"ResourceArn"});
  const HeldPolicy::Policy policy = PolicyFor(call, "glue:GetResourcePolicy").Get();
  out.Member("PolicyInJson", policy.document).Member("PolicyHash", Sha256Hex(policy.document));
  json_rpc::WriteTime(out, "CreateTime", policy.created_at);
  json_rpc::WriteTime(out, "UpdateTime", policy.updated_at);
}

// EnableHybrid says that the policy may stand beside Lake Formation's grants, as it always may here.
void Put(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"PolicyInJson", "ResourceArn", "PolicyHashCondition", "PolicyExistsCondition", "EnableHybrid"});
  const auto exists = call.body.GetOr<std::string_view>("PolicyExistsCondition", "NONE");
  if (exists != "NONE" && exists != "MUST_EXIST" && exists != "NOT_EXIST") {
    call.body.At("PolicyExistsCondition").Reject("must be MUST_EXIST, NOT_EXIST or NONE");
  }
  const auto hash = call.body.Optional<std::string>("PolicyHashCondition");
  const auto document = call.body.Get<std::string_view>("PolicyInJson");
  PolicyFor(call, "glue:PutResourcePolicy").Put(document, [&](const Present& present) {
    if (exists == (present ? "NOT_EXIST" : "MUST_EXIST")) {
      Fail(Code::kPreconditionFailed, "PolicyExistsCondition is {}, but there is {} policy", exists,
           present ? "a" : "no");
    }
    CheckHash(hash, present);
  });
  out.Member("PolicyHash", Sha256Hex(document));
}

void Delete(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"ResourceArn", "PolicyHashCondition"});
  const auto hash = call.body.Optional<std::string>("PolicyHashCondition");
  PolicyFor(call, "glue:DeleteResourcePolicy").Delete([&](const Present& present) {
    if (!present) Fail(Code::kNoSuchEntity, "the catalog has no policy");
    CheckHash(hash, present);
  });
}

constexpr auto kOperations = std::to_array<Operation>({
    {"GetResourcePolicy", Get},
    {"PutResourcePolicy", Put},
    {"DeleteResourcePolicy", Delete},
});

}  // namespace

std::span<const Operation> PolicyOperations() { return kOperations; }

}  // namespace firn::api::glue

#pragma once

#include <memory>
#include <vector>

#include "access/sessions/oidc/settings.h"
#include "api/query_rpc.h"
#include "catalog/context.h"

namespace firn::access::oidc {
class Verifier;
}

namespace firn::api::sts {

// AWS Security Token Service.
class Service final : public query_rpc::Service {
 public:
  Service(const catalog::Context& context, Reception& reception, const std::vector<access::oidc::Settings>& providers);
  ~Service() override;

  // Whether a request without a signature is one of STS's.
  static bool ServesUnsigned(const http::Request& request);

  std::string_view name() const override { return "sts"; }
  std::vector<std::string_view> Operations() const override;

 private:
  void Perform(const query_rpc::Request& request, Trace& trace, aws::XmlWriter& out) override;
  bool IsAnonymous(std::string_view action) const override;
  std::optional<query_rpc::ErrorName> NameOf(Code code) const override;
  std::optional<query_rpc::ErrorName> AnonymousNameOf(Code code) const override;

  catalog::Context context_;
  const access::Keyring& keyring_;
  std::unique_ptr<access::oidc::Verifier> verifier_;
};

}  // namespace firn::api::sts

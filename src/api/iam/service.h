#pragma once

#include "api/query_rpc.h"

namespace firn::access::iam {
struct Directory;
}

namespace firn::api::iam {

class Service final : public query_rpc::Service {
 public:
  Service(const access::iam::Directory& directory, Reception& reception)
      : query_rpc::Service(reception, "https://iam.amazonaws.com/doc/2010-05-08/"), directory_(directory) {}

  std::string_view name() const override { return "iam"; }
  std::vector<std::string_view> Operations() const override;

 private:
  void Perform(const query_rpc::Request& request, Trace& trace, aws::XmlWriter& out) override;
  std::optional<query_rpc::ErrorName> NameOf(Code code) const override;

  const access::iam::Directory& directory_;
};

}  // namespace firn::api::iam

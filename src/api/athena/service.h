#pragma once

#include "api/json_rpc.h"

namespace firn::catalog {
struct Catalog;
}

namespace firn::sql {
class Executions;
}

namespace firn::api::athena {

// The Athena API in JSON 1.1.
class Service final : public json_rpc::Service {
 public:
  static constexpr std::string_view kTargetPrefix = "AmazonAthena";

  Service(catalog::Catalog& catalog, sql::Executions& executions, Reception& reception)
      : json_rpc::Service(reception, kTargetPrefix), catalog_(catalog), executions_(executions) {}

  std::string_view name() const override { return "athena"; }
  std::vector<std::string_view> Operations() const override;
  void Perform(const json_rpc::Request& request, Trace& trace, JsonWriter& out) override;

 private:
  std::string_view ErrorType(std::string_view operation, Code code) const override;

  catalog::Catalog& catalog_;
  sql::Executions& executions_;
};

}  // namespace firn::api::athena

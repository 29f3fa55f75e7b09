#pragma once

#include "api/json_rpc.h"

namespace firn::catalog {
struct Catalog;
}

namespace firn::api::lakeformation {

// Lake Formation. Its protocol is REST-JSON, but each operation is a POST of JSON to the path of its name.
class Service final : public json_rpc::Service {
 public:
  Service(catalog::Catalog& catalog, Reception& reception)
      : json_rpc::Service(reception, "AWSLakeFormation"), catalog_(catalog) {}

  std::string_view name() const override { return "lakeformation"; }
  std::vector<std::string_view> Operations() const override;
  http::Response Refuse(const http::Request& request, const Error& error) const override;

 private:
  void Perform(const json_rpc::Request& request, Trace& trace, JsonWriter& out) override;
  std::string_view ErrorType(std::string_view operation, Code code) const override;
  std::string_view OperationOf(const http::Request& request) const override;

  catalog::Catalog& catalog_;
};

}  // namespace firn::api::lakeformation

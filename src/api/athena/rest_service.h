#pragma once

#include "api/athena/service.h"

namespace firn::api::athena {

// The same operations in REST-JSON, which newer SDKs speak. The method and path name the operation, and some of its
// members are in the path and the query.
class RestService final : public Protocol {
 public:
  RestService(Service& service, Reception& reception) : service_(service), reception_(reception) {}

  std::string_view name() const override { return service_.name(); }
  std::vector<std::string_view> Operations() const override { return service_.Operations(); }
  http::Response Handle(const http::Request& request, Trace& trace) override;
  http::Response Refuse(const http::Request& request, const Error& error) const override;

 private:
  Service& service_;
  Reception& reception_;
};

}  // namespace firn::api::athena

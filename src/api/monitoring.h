#pragma once

#include "access/authorizer.h"
#include "api/reception.h"
#include "platform/base/metrics.h"

namespace firn::api {

// /healthz, the only anonymous route, and /metrics.
class Monitoring final : public Protocol {
 public:
  Monitoring(Reception& reception, const access::Authorizer& authorizer, Metrics& metrics)
      : reception_(reception), authorizer_(authorizer), metrics_(metrics) {}

  static bool Serves(const http::Request& request) { return request.path == "/healthz" || request.path == "/metrics"; }

  std::string_view name() const override { return "monitoring"; }
  std::vector<std::string_view> Operations() const override { return {"Health", "GetMetrics"}; }
  http::Response Handle(const http::Request& request, Trace& trace) override;
  http::Response Refuse(const http::Request& request, const Error& error) const override;

 private:
  Reception& reception_;
  const access::Authorizer& authorizer_;
  Metrics& metrics_;
};

}  // namespace firn::api

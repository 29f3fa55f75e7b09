#pragma once

#include "access/authorizer.h"
#include "api/reception.h"
#include "platform/base/metrics.h"

namespace firn::api {

// /healthz, which anybody may ask, /metrics, and /operations, which lists all that `protocols` perform.
class Monitoring final : public Protocol {
 public:
  Monitoring(Reception& reception, const access::Authorizer& authorizer, Metrics& metrics,
             std::vector<const Protocol*> protocols, std::function<void()> check_ready)
      : reception_(reception),
        authorizer_(authorizer),
        metrics_(metrics),
        protocols_(std::move(protocols)),
        check_ready_(std::move(check_ready)) {}

  static bool Serves(const http::Request& request) {
    return request.path == "/healthz" || request.path == "/metrics" || request.path == "/operations";
  }

  std::string_view name() const override { return "monitoring"; }
  std::vector<std::string_view> Operations() const override { return {"Health", "GetMetrics", "ListOperations"}; }
  http::Response Handle(const http::Request& request, Trace& trace) override;
  http::Response Refuse(const http::Request& request, const Error& error) const override;

 private:
  Reception& reception_;
  const access::Authorizer& authorizer_;
  Metrics& metrics_;
  std::vector<const Protocol*> protocols_;
  std::function<void()> check_ready_;
};

}  // namespace firn::api

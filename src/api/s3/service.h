#pragma once

#include <string>
#include <vector>

#include "api/reception.h"

namespace firn::catalog {
struct Catalog;
}

namespace firn::api::s3 {

// The S3 API, for warehouses and ordinary buckets.
class Service final : public Protocol {
 public:
  // A request to BUCKET.DOMAIN, for any of the domains, is in virtual-host style.
  Service(catalog::Catalog& catalog, Reception& reception, std::vector<std::string> domains)
      : catalog_(catalog), reception_(reception), domains_(std::move(domains)) {}

  std::string_view name() const override { return "s3"; }
  std::vector<std::string_view> Operations() const override;
  http::Response Handle(const http::Request& request, Trace& trace) override;
  http::Response Refuse(const http::Request& request, const Error& error) const override;

 private:
  catalog::Catalog& catalog_;
  Reception& reception_;
  std::vector<std::string> domains_;
};

}  // namespace firn::api::s3

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "api/athena/rest_service.h"
#include "api/glue/service.h"
#include "api/iceberg_rest/service.h"
#include "api/monitoring.h"
#include "api/s3/service.h"
#include "api/s3tables/service.h"
#include "api/sts.h"
#include "platform/http/handler.h"

namespace firn::api {

struct GatewayOptions {
  std::string default_region;        // For a bearer token that names a bucket without its ARN.
  std::vector<std::string> domains;  // BUCKET.DOMAIN is a virtual-host address.
};

// Hands each request to its protocol, and logs and counts it.
class Gateway final : public http::Handler {
 public:
  Gateway(catalog::Catalog& catalog, maintenance::Maintenance& maintenance, maintenance::Storage& storage,
          sql::Executions& executions, const access::Authenticator& authenticator, Metrics& metrics,
          const GatewayOptions& options);

  http::Response Handle(const http::Request& request) override;
  http::Response Refuse(const http::Request& request, const Error& error) override;

 private:
  Protocol& Choose(const http::Request& request);
  http::Response Answer(const http::Request& request, const std::function<http::Response(Protocol&, Trace&)>& handle);

  Reception reception_;
  s3::Service s3_;
  s3tables::Service s3tables_;
  iceberg_rest::Service iceberg_rest_;
  athena::Service athena_;
  athena::RestService athena_rest_{athena_, reception_};
  glue::Service glue_;
  Sts sts_;
  Monitoring monitoring_;
  Metrics::Recorder count_request_;
  Metrics::Recorder time_request_;
};

}  // namespace firn::api

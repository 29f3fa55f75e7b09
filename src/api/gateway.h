#pragma once

#include <functional>
#include <string>
#include <vector>

#include "access/audit/audit_log.h"
#include "api/athena/rest_service.h"
#include "api/console/service.h"
#include "api/firehose/service.h"
#include "api/glue/service.h"
#include "api/iam/service.h"
#include "api/iceberg_rest/service.h"
#include "api/lakeformation/service.h"
#include "api/monitoring.h"
#include "api/peer/service.h"
#include "api/s3/service.h"
#include "api/s3tables/service.h"
#include "api/sts/service.h"
#include "platform/http/handler.h"

namespace firn::api {

struct GatewayOptions {
  std::string default_region;        // For a bearer token that names a bucket without its ARN.
  std::vector<std::string> domains;  // BUCKET.DOMAIN is a virtual-host address.
  access::AuditLog* audit_log = nullptr;
  std::optional<std::chrono::seconds> vended_lifetime;
  std::vector<access::oidc::Settings> oidc_providers;
  const objects::DirectAccess* direct = nullptr;
  std::function<void()> check_ready = [] {};   // Fails with the reason why the node could not answer.
  bool serves_clients = true;                  // Otherwise it answers only about itself.
  access::ConsoleSessions* console = nullptr;  // Null if there is no console.
};

// Hands each request to its protocol, and logs, audits and counts it.
class Gateway final : public http::Handler {
 public:
  Gateway(catalog::Catalog& catalog, maintenance::Maintenance& maintenance, maintenance::Storage& storage,
          replication::Replication& replication, ingest::Ingestion& ingestion, sql::Executions& executions,
          const access::Authenticator& authenticator, const access::iam::Directory& directory, Metrics& metrics,
          const GatewayOptions& options);

  http::Response Handle(const http::Request& request) override;
  http::Response Refuse(const http::Request& request, const Error& error) override;

 private:
  std::vector<const Protocol*> Protocols() const;
  Protocol& Choose(const http::Request& request);
  http::Response Dispatch(const http::Request& request);
  http::Response Relay(const console::Service& console, const http::Request& request);
  http::Response Answer(const http::Request& request, const std::function<http::Response(Protocol&, Trace&)>& handle);

  Reception reception_;
  s3::Service s3_;
  s3tables::Service s3tables_;
  iceberg_rest::Service iceberg_rest_;
  athena::Service athena_;
  athena::RestService athena_rest_{athena_, reception_};
  glue::Service glue_;
  firehose::Service firehose_;
  iam::Service iam_;
  lakeformation::Service lakeformation_;
  sts::Service sts_;
  peer::Service peer_;
  // Those that a signature's service alone picks.
  const std::vector<Protocol*> by_service_ = {&athena_rest_, &glue_, &firehose_, &iam_, &lakeformation_, &sts_, &peer_};
  std::optional<console::Service> console_;
  Monitoring monitoring_;
  access::AuditLog* audit_log_;
  const bool serves_clients_;
  Metrics::Recorder count_request_;
  Metrics::Recorder time_request_;
};

}  // namespace firn::api

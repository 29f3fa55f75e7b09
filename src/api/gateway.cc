#include "api/gateway.h"

#include "access/audit/trail.h"
#include "catalog/catalog.h"
#include "platform/base/log.h"

namespace firn::api {
namespace {

std::shared_ptr<const access::Origin> OriginOf(const http::Request& request) {
  std::string_view host = std::string_view(request.peer).substr(0, request.peer.rfind(':'));
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
  return std::make_shared<access::Origin>(request.id, std::string(host), std::string(request.headers.Get("user-agent")),
                                          request.secure);
}

// Only an id that is known to be one: an unknown one may be a secret in the wrong place.
std::string KnownKeyOf(const http::Request& request, const Error& failure) {
  if (failure.code() != Code::kBadSignature && failure.code() != Code::kClockSkew) return "";
  return aws::Signature::Of(request).value_or(aws::Signature()).access_key_id;
}

void Audit(const http::Request& request, const Protocol& protocol, const Trace& trace, const Error* failure) {
  const bool unproven = failure != nullptr && trace.caller.empty();
  // A check in a warehouse names the table, and not the object.
  const bool needs_path = unproven || protocol.name() == "s3";
  trace.trail->Finish({.protocol = protocol.name(),
                       .operation = trace.operation,
                       .failure = failure,
                       .path = needs_path ? request.path : std::string_view(),
                       .claimed_key = unproven ? KnownKeyOf(request, *failure) : ""});
}

}  // namespace

Gateway::Gateway(catalog::Catalog& catalog, maintenance::Maintenance& maintenance, maintenance::Storage& storage,
                 replication::Replication& replication, ingest::Ingestion& ingestion, sql::Executions& executions,
                 const access::Authenticator& authenticator, const access::iam::Directory& directory, Metrics& metrics,
                 const GatewayOptions& options)
    : reception_(authenticator),
      s3_(catalog, reception_, options.domains),
      s3tables_(catalog, maintenance, storage, replication, ingestion, reception_),
      iceberg_rest_(catalog, reception_, options.default_region, options.vended_lifetime, options.direct),
      athena_(catalog, executions, reception_),
      glue_(catalog, ingestion, reception_),
      firehose_(ingestion, reception_),
      iam_(directory, reception_),
      lakeformation_(catalog, reception_),
      sts_(catalog.context, reception_, options.oidc_providers),
      peer_(replication, reception_),
      monitoring_(reception_, catalog.context.authorizer, metrics, Protocols(), options.check_ready),
      audit_log_(options.audit_log),
      serves_clients_(options.serves_clients),
      count_request_(metrics.Counter("firn_requests_total", "Requests answered.")),
      time_request_(metrics.SecondsHistogram("firn_request_seconds", "Time from a request's headers to its reply.")) {
  if (options.console != nullptr)
    console_.emplace(*options.console, reception_, catalog.context.clock, options.default_region);
}

std::vector<const Protocol*> Gateway::Protocols() const {
  std::vector<const Protocol*> protocols = {&s3_, &s3tables_, &iceberg_rest_, &monitoring_};
  protocols.insert(protocols.end(), by_service_.begin(), by_service_.end());
  return protocols;
}

// Every path is also a possible S3 bucket and key, so the signature's service decides first.
Protocol& Gateway::Choose(const http::Request& request) {
  const std::string service = aws::SignedService(request);
  if (service == "s3") return s3_;
  if (request.path.starts_with("/iceberg/")) return iceberg_rest_;
  if (Monitoring::Serves(request)) return monitoring_;
  if (service == "athena" && request.headers.Has("x-amz-target")) return athena_;
  for (Protocol* protocol : by_service_) {
    if (protocol->name() == service) return *protocol;
  }
  if (service.empty() && console_ && console::Service::Serves(request)) return *console_;
  if (service.empty() && sts::Service::ServesUnsigned(request)) return sts_;
  if (service.empty()) return s3_;  // To be refused in S3's words.
  return s3tables_;
}

http::Response Gateway::Handle(const http::Request& request) {
  if (!console_ || !console::Service::Serves(request) || &Choose(request) != &*console_) return Dispatch(request);
  http::Response response = console::Service::IsToBeRelayed(request) ? Relay(*console_, request) : Dispatch(request);
  console::Service::Protect(response);
  return response;
}

http::Response Gateway::Relay(const console::Service& console, const http::Request& request) {
  std::unique_ptr<console::Relayed> relayed;
  try {
    relayed = console.Relay(request);
  } catch (const std::exception&) {
    return Answer(request, [](Protocol&, Trace&) -> http::Response { throw; });
  }
  return Dispatch(relayed->request);
}

http::Response Gateway::Dispatch(const http::Request& request) {
  return Answer(request, [&](Protocol& protocol, Trace& trace) {
    if (!serves_clients_ && &protocol != &monitoring_) Fail(Code::kBusy, "this node is only a worker; ask another");
    return protocol.Handle(request, trace);
  });
}

http::Response Gateway::Refuse(const http::Request& request, const Error& error) {
  return Answer(request, [&](Protocol&, Trace&) -> http::Response { throw error; });
}

http::Response Gateway::Answer(const http::Request& request,
                               const std::function<http::Response(Protocol&, Trace&)>& handle) {
  const auto start = std::chrono::steady_clock::now();
  Protocol& protocol = Choose(request);
  Trace trace{.origin = OriginOf(request)};
  if (audit_log_ != nullptr) trace.trail = std::make_shared<access::Trail>(*audit_log_, trace.origin);
  http::Response response;
  std::optional<Error> failure;
  try {
    response = handle(protocol, trace);
  } catch (const Error& error) {
    failure = error;
  } catch (const std::exception& error) {
    Log(LogLevel::kError, "unexpected failure").With("request_id", request.id).With("error", error.what());
    failure.emplace(Code::kInternal, "unexpected failure; the server's log has the cause");
  }
  if (trace.trail) Audit(request, protocol, trace, failure ? &*failure : nullptr);
  if (failure) response = protocol.Refuse(request, *failure);
  response.headers.Add(&protocol == &s3_ ? "x-amz-request-id" : "x-amzn-RequestId", request.id);

  const auto elapsed = std::chrono::steady_clock::now() - start;
  Metrics::Labels labels = {{"protocol", std::string(protocol.name())}, {"operation", std::string(trace.operation)}};
  time_request_(labels, std::chrono::duration<double>(elapsed).count());
  labels.emplace("status", std::to_string(response.status));
  count_request_(labels, 1);
  if (&protocol == &monitoring_ && !failure) return response;

  // The query is left out: that of a presigned URL is a credential.
  Log line(response.status >= 500 && response.status != 501 ? LogLevel::kError : LogLevel::kInfo, "request");
  line.With("request_id", request.id).With("protocol", protocol.name()).With("operation", trace.operation);
  line.With("method", Excerpt(request.method)).With("path", Excerpt(request.path)).With("status", response.status);
  line.With("micros", std::chrono::duration_cast<std::chrono::microseconds>(elapsed).count())
      .With("peer", request.peer);
  if (!trace.caller.empty()) line.With("caller", trace.caller);
  if (failure) line.With("error", failure->what());
  return response;
}

}  // namespace firn::api

#include "api/gateway.h"

#include "catalog/catalog.h"
#include "platform/base/log.h"

namespace firn::api {
namespace {

std::shared_ptr<const access::Origin> OriginOf(const http::Request& request) {
  std::string_view host = std::string_view(request.peer).substr(0, request.peer.rfind(':'));
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
  return std::make_shared<access::Origin>(request.id, std::string(host),
                                          std::string(request.headers.Get("user-agent")), request.secure);
}

}  // namespace

Gateway::Gateway(catalog::Catalog& catalog, maintenance::Maintenance& maintenance, maintenance::Storage& storage,
                 sql::Executions& executions, const access::Authenticator& authenticator, Metrics& metrics,
                 const GatewayOptions& options)
    : reception_(authenticator),
      s3_(catalog, reception_, options.domains),
      s3tables_(catalog, maintenance, storage, reception_),
      iceberg_rest_(catalog, reception_, options.default_region),
      athena_(catalog, executions, reception_),
      glue_(catalog, reception_),
      sts_(reception_),
      monitoring_(reception_, catalog.context.authorizer, metrics),
      count_request_(metrics.Counter("firn_requests_total", "Requests answered.")),
      time_request_(metrics.SecondsHistogram("firn_request_seconds", "Time from a request's headers to its reply.")) {}

// Every path is also a possible S3 bucket and key, so the signature's service decides first.
Protocol& Gateway::Choose(const http::Request& request) {
  const std::string service = aws::SignedService(request);
  if (service == "s3") return s3_;
  if (request.path.starts_with("/iceberg/")) return iceberg_rest_;
  if (Monitoring::Serves(request)) return monitoring_;
  if (service == "athena" && request.headers.Has("x-amz-target")) return athena_;
  if (service == "athena") return athena_rest_;
  if (service == "glue") return glue_;
  if (service == "sts") return sts_;
  if (service.empty()) return s3_;  // To be refused in S3's words.
  return s3tables_;
}

http::Response Gateway::Handle(const http::Request& request) {
  return Answer(request, [&](Protocol& protocol, Trace& trace) { return protocol.Handle(request, trace); });
}

http::Response Gateway::Refuse(const http::Request& request, const Error& error) {
  return Answer(request, [&](Protocol&, Trace&) -> http::Response { throw error; });
}

http::Response Gateway::Answer(const http::Request& request,
                               const std::function<http::Response(Protocol&, Trace&)>& handle) {
  const auto start = std::chrono::steady_clock::now();
  Protocol& protocol = Choose(request);
  Trace trace{.origin = OriginOf(request)};
  http::Response response;
  std::optional<Error> failure;
  try {
    response = handle(protocol, trace);
  } catch (const Error& error) {
    failure = error;
  } catch (const std::exception& error) {
    failure.emplace(Code::kInternal, fmt::format("unexpected failure: {}", error.what()));
  }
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

#include "api/monitoring.h"

namespace firn::api {
namespace {

http::Response TextResponse(std::string text, int status = 200, std::string type = "text/plain") {
  http::Response response{.status = status, .body = std::move(text)};
  response.headers.Add("Content-Type", std::move(type));
  return response;
}

}  // namespace

http::Response Monitoring::Handle(const http::Request& request, Trace& trace) {
  if (request.method != "GET" && request.method != "HEAD") Fail(Code::kNoSuchOperation, "{} takes GET", request.path);
  if (request.path == "/healthz") {
    trace.operation = "Health";
    return TextResponse("ok\n");
  }
  trace.operation = "GetMetrics";
  const access::Caller caller = reception_.BySignatureOrToken(request, trace).caller;
  authorizer_.Check(caller, "firn:GetMetrics", {"*", std::string(access::kFirstAccount)});
  return TextResponse(metrics_.Print(), 200, "text/plain; version=0.0.4");
}

http::Response Monitoring::Refuse(const http::Request& /*request*/, const Error& error) const {
  return TextResponse(fmt::format("{}\n", error.what()), http::StatusFor(error.code()));
}

}  // namespace firn::api

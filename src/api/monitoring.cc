#include "api/monitoring.h"

#include "platform/base/json_writer.h"

namespace firn::api {
namespace {

http::Response TextResponse(std::string text, int status = 200, std::string type = "text/plain") {
  http::Response response{.status = status, .body = std::move(text)};
  response.headers.Add("Content-Type", std::move(type));
  return response;
}

http::Response ListOperations(const std::vector<const Protocol*>& protocols) {
  JsonWriter out;
  out.BeginObject();
  for (const Protocol* protocol : protocols) out.Member(protocol->name(), protocol->Operations());
  return http::JsonResponse(out.EndObject().TakeRope());
}

}  // namespace

http::Response Monitoring::Handle(const http::Request& request, Trace& trace) {
  if (request.method != "GET" && request.method != "HEAD") Fail(Code::kNoSuchOperation, "{} takes GET", request.path);
  if (request.path == "/healthz") {
    trace.operation = "Health";
    check_ready_();
    return TextResponse("ok\n");
  }
  const bool lists = request.path == "/operations";
  trace.operation = lists ? "ListOperations" : "GetMetrics";
  const access::Caller caller = reception_.BySignatureOrToken(request, trace).caller;
  authorizer_.Check(caller, fmt::format("firn:{}", trace.operation), {"*", std::string(access::kFirstAccount)});
  if (lists) return ListOperations(protocols_);
  return TextResponse(metrics_.Print(), 200, "text/plain; version=0.0.4");
}

http::Response Monitoring::Refuse(const http::Request& /*request*/, const Error& error) const {
  return TextResponse(fmt::format("{}\n", error.what()), http::StatusFor(error.code()));
}

}  // namespace firn::api

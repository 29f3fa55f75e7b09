#include "api/sts.h"

#include "platform/aws/xml.h"

namespace firn::api {
namespace {

constexpr std::string_view kNamespace = "https://sts.amazonaws.com/doc/2011-06-15/";

http::Response Reply(aws::XmlWriter& out, int status) {
  http::Response response{.status = status, .body = Rope(out.Finish())};
  response.headers.Add("Content-Type", "text/xml");
  return response;
}

std::pair<int, std::string_view> Describe(Code code) {
  switch (code) {
    case Code::kMalformedSignature:
      return {400, "IncompleteSignature"};
    case Code::kNoCredentials:
      return {403, "MissingAuthenticationToken"};
    case Code::kUnknownKey:
      return {403, "InvalidClientTokenId"};
    case Code::kBadSignature:
    case Code::kClockSkew:
      return {403, "SignatureDoesNotMatch"};
    case Code::kNotImplemented:
      return {400, "InvalidAction"};
    default:
      return {http::StatusFor(code), http::StatusFor(code) >= 500 ? "InternalFailure" : "ValidationError"};
  }
}

}  // namespace

http::Response Sts::Handle(const http::Request& request, Trace& trace) {
  const auto [caller, body] = reception_.BySignature(request, trace);
  const http::Fields form = http::ParseForm(body.text);
  const std::string_view action = form.Find("Action").value_or(request.query.Get("Action"));
  if (action != "GetCallerIdentity")
    Fail(Code::kNotImplemented, "the action \"{}\" is not implemented", Excerpt(action));
  trace.operation = "GetCallerIdentity";
  aws::XmlWriter out("GetCallerIdentityResponse", kNamespace);
  out.Begin("GetCallerIdentityResult").Add("Arn", caller.arn).Add("UserId", caller.account);
  out.Add("Account", caller.account).End().Begin("ResponseMetadata").Add("RequestId", request.id);
  return Reply(out, 200);
}

http::Response Sts::Refuse(const http::Request& request, const Error& error) const {
  const auto [status, code] = Describe(error.code());
  aws::XmlWriter out("ErrorResponse", kNamespace);
  out.Begin("Error").Add("Type", status >= 500 ? "Receiver" : "Sender").Add("Code", code).Add("Message", error.what());
  return Reply(out.End().Add("RequestId", request.id), status);
}

}  // namespace firn::api

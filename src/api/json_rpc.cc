#include "api/json_rpc.h"

namespace firn::api::json_rpc {
namespace {

// Empty for an error that each service names in its own way.
std::string_view CommonErrorType(Code code) {
  switch (code) {
    case Code::kMalformed:
      return "SerializationException";
    case Code::kMalformedSignature:
      return "IncompleteSignatureException";
    case Code::kNoCredentials:
      return "MissingAuthenticationTokenException";
    case Code::kUnknownKey:
      return "UnrecognizedClientException";
    case Code::kExpiredToken:
      return "ExpiredTokenException";
    case Code::kBadSignature:
    case Code::kClockSkew:
      return "InvalidSignatureException";
    case Code::kAccessDenied:
    case Code::kOtherAccount:
      return "AccessDeniedException";
    case Code::kNoSuchOperation:
      return "UnknownOperationException";
    default:
      return {};
  }
}

// The protocol has one status for all that is the client's fault. Clients would repeat a request after a 501.
int StatusOf(Code code) {
  const int status = http::StatusFor(code);
  return status >= 500 && code != Code::kNotImplemented && code != Code::kBusy ? 500 : 400;
}

http::Response Reply(JsonWriter& out, int status) {
  http::Response response{.status = status, .body = out.EndObject().TakeRope()};
  response.headers.Add("Content-Type", "application/x-amz-json-1.1");
  return response;
}

}  // namespace

std::string_view Service::OperationOf(const http::Request& request) const {
  const auto [prefix, operation] = SplitOnce(request.headers.Get("x-amz-target"), '.');
  return prefix == prefix_ ? operation : std::string_view();
}

http::Response Service::Handle(const http::Request& request, Trace& trace) {
  const auto [caller, body] = reception_.BySignature(request, trace);
  const std::string_view operation = OperationOf(request);
  if (request.method != "POST" || operation.empty()) {
    Fail(Code::kNoSuchOperation, "a request to {} is a POST with the header X-Amz-Target: {}.OPERATION", name(),
         prefix_);
  }
  const JsonDocument document = body.ParseJson();
  JsonWriter out;
  Perform({caller, caller.region.value(), operation, document.root()}, trace, out.BeginObject());
  return Reply(out, 200);
}

http::Response Service::Refuse(const http::Request& request, const Error& error) const {
  std::string_view type = CommonErrorType(error.code());
  if (type.empty()) type = ErrorType(OperationOf(request), error.code());
  JsonWriter out;
  out.BeginObject().Member("__type", type).Member("Message", error.what());
  return Reply(out, StatusOf(error.code()));
}

void WriteTime(JsonWriter& out, std::string_view key, Instant at) {
  out.Key(key).Raw(fmt::format("{:.3f}", static_cast<double>(EpochMillis(at)) / 1000));
}

std::string BoundedText(const Json& value, size_t fewest_characters, size_t most_characters) {
  auto text = value.As<std::string>();
  const size_t length = CountCodePoints(text);
  if (length < fewest_characters || length > most_characters) {
    value.Reject(fmt::format("must have from {} to {} characters", fewest_characters, most_characters));
  }
  return text;
}

int64_t BoundedInteger(const Json& value, int64_t lowest, int64_t highest) {
  const auto number = value.As<int64_t>();
  if (number < lowest || number > highest) value.Reject(fmt::format("must be from {} to {}", lowest, highest));
  return number;
}

}  // namespace firn::api::json_rpc

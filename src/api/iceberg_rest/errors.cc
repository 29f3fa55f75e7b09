#include "api/iceberg_rest/errors.h"

#include "platform/base/json_writer.h"

namespace firn::api::iceberg_rest {
namespace {

std::pair<int, std::string_view> Describe(Code code) {
  const int status = http::StatusFor(code);
  switch (code) {
    case Code::kNoCredentials:
    case Code::kMalformedSignature:
    case Code::kBadToken:
    case Code::kExpiredToken:
      return {401, "NotAuthorizedException"};
    case Code::kNoSuchBucket:
      return {404, "NoSuchWarehouseException"};
    case Code::kNoSuchNamespace:
      return {404, "NoSuchNamespaceException"};
    case Code::kNoSuchTable:
      return {404, "NoSuchTableException"};
    case Code::kNoSuchView:
      return {404, "NoSuchViewException"};
    case Code::kNoSuchOperation:
      return {404, "NotFoundException"};
    case Code::kAlreadyExists:
      return {409, "AlreadyExistsException"};
    case Code::kNotEmpty:
      return {409, "NamespaceNotEmptyException"};
    case Code::kConflict:
      return {409, "CommitFailedException"};
    case Code::kContradictory:
      return {422, "UnprocessableEntityException"};
    case Code::kNotImplemented:
      return {501, "UnsupportedOperationException"};
    case Code::kBusy:
      return {503, "ServiceUnavailableException"};
    case Code::kOutcomeUnknown:
      return {500, "CommitStateUnknownException"};
    default:
      if (status == 403) return {status, "ForbiddenException"};
      return {status, status >= 500 ? "ServiceFailureException" : "BadRequestException"};
  }
}

}  // namespace

http::Response ErrorResponse(const http::Request& request, const Error& error) {
  auto [status, type] = Describe(error.code());
  // Java's ViewBuilder promises this exception for a bad definition, and leaves the checking to the server.
  if (error.code() == Code::kInvalid && request.method == "POST" && request.path.ends_with("/views")) {
    type = "IllegalArgumentException";
  }
  JsonWriter out;
  out.BeginObject().BeginObject("error").Member("message", error.what()).Member("type", type).Member("code", status);
  http::Response response = http::JsonResponse(out.EndObject().EndObject().TakeRope(), status);
  if (status == 401) response.headers.Add("WWW-Authenticate", "Bearer");
  if (status == 503) response.headers.Add("Retry-After", "1");
  return response;
}

}  // namespace firn::api::iceberg_rest

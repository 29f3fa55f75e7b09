#include "api/s3tables/service.h"

#include <array>

#include "api/parameters.h"
#include "api/s3tables/operations.h"
#include "platform/http/path.h"

namespace firn::api::s3tables {
namespace {

// Unimplemented routes come first, as some have a fixed word where another has a parameter.
auto RouteTables() {
  return std::array{UnimplementedRoutes(), TableRoutes(),       NamespaceRoutes(), BucketRoutes(),
                    TagRoutes(),           MaintenanceRoutes(), StorageRoutes(),   ExtensionRoutes(),
                    PolicyRoutes(),        ReplicationRoutes(), OverviewRoutes(),  FileRoutes()};
}

std::pair<const Route*, http::Fields> FindRoute(const http::Request& request) {
  const std::vector<std::string> segments = http::PathSegments(request.path);
  for (const auto routes : RouteTables()) {
    for (const Route& route : routes) {
      if (route.method != request.method) continue;
      if (auto parameters = http::MatchPath(route.path, segments)) return {&route, std::move(*parameters)};
    }
  }
  Fail(Code::kNoSuchOperation, "S3 Tables has no operation {} {}", Excerpt(request.method), Excerpt(request.path));
}

bool TakesFile(const http::Request& request) {
  return request.method == "POST" && request.path.starts_with("/firn/tables/") && request.path.ends_with("/from-file");
}

std::pair<int, std::string_view> Describe(Code code) {
  const int status = http::StatusFor(code);
  switch (code) {
    case Code::kOutOfRange:
      return {400, "ValidationException"};
    case Code::kNotEmpty:
      return {400, "BadRequestException"};
    case Code::kMalformedSignature:
      return {400, "IncompleteSignatureException"};
    case Code::kNoCredentials:
      return {403, "MissingAuthenticationTokenException"};
    case Code::kUnknownKey:
      return {403, "UnrecognizedClientException"};
    case Code::kExpiredToken:
      return {403, "ExpiredTokenException"};
    case Code::kBadSignature:
    case Code::kClockSkew:
      return {403, "InvalidSignatureException"};
    case Code::kAccessDenied:
      return {403, "AccessDeniedException"};
    case Code::kOtherAccount:
      return {403, "ForbiddenException"};
    case Code::kNoSuchOperation:
      return {404, "UnknownOperationException"};
    case Code::kTimeout:
      return {408, "RequestTimeoutException"};
    case Code::kBusy:
      return {429, "TooManyRequestsException"};
    case Code::kNotImplemented:
      return {501, "NotImplementedException"};
    default:
      if (status == 404) return {status, "NotFoundException"};
      if (status == 409) return {status, "ConflictException"};
      return {status, status >= 500 ? "InternalServerErrorException" : "BadRequestException"};
  }
}

}  // namespace

std::vector<std::string_view> Service::Operations() const {
  std::vector<std::string_view> names;
  for (const auto routes : RouteTables()) {
    for (const Route& route : routes) {
      if (route.handle != nullptr) names.push_back(route.operation);
    }
  }
  return names;
}

http::Response Service::Handle(const http::Request& request, Trace& trace) {
  const bool takes_file = TakesFile(request);
  const bool streams = takes_file && HasUnsignedBody(request);
  const auto [caller, body] =
      streams ? Authenticated{reception_.BySignatureOfHead(request, trace)} : reception_.BySignature(request, trace);
  if (const std::string service = aws::SignedService(request); service != name()) {
    Fail(Code::kNotImplemented, "the service {} is not implemented", Excerpt(service));
  }
  const auto [route, path] = FindRoute(request);
  trace.operation = route->operation;
  if (route->handle == nullptr) Fail(Code::kNotImplemented, "{} is not implemented", route->operation);
  if (const auto unknown = UnknownParameter(request.query, route->parameters)) {
    Fail(Code::kInvalid, "{} has no parameter {}", route->operation, *unknown);
  }
  const JsonDocument document = takes_file ? Body().ParseJson() : body.ParseJson();
  TextSource text(body.text);
  const BodyStream content =
      streams ? BodyStream{request.body, request.content_length} : BodyStream{&text, body.text.size()};
  return route->handle({catalog_, maintenance_, storage_, replication_, ingestion_, caller, caller.region.value(), path,
                        request.query, document.root(), content});
}

http::Response Service::Refuse(const http::Request& /*request*/, const Error& error) const {
  const auto [status, type] = Describe(error.code());
  JsonWriter out;
  out.BeginObject().Member("message", error.what());
  // The services that name their operation in a header read the error's type from the body.
  if (error.code() == Code::kNotImplemented) out.Member("__type", type);
  http::Response response = http::JsonResponse(out.EndObject().TakeRope(), status);
  response.headers.Add("x-amzn-ErrorType", std::string(type));
  return response;
}

}  // namespace firn::api::s3tables

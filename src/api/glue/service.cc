#include "api/glue/service.h"

#include "api/glue/operations.h"

namespace firn::api::glue {
namespace {

constexpr std::string_view kInternalError = "InternalServiceException";

std::string_view NameOf(Code code) {
  switch (code) {
    case Code::kNoSuchBucket:
    case Code::kNoSuchNamespace:
    case Code::kNoSuchTable:
    case Code::kNoSuchView:
    case Code::kNoSuchObject:
    case Code::kNoSuchEntity:
      return "EntityNotFoundException";
    case Code::kAlreadyExists:
      return "AlreadyExistsException";
    case Code::kConflict:
      return "ConcurrentModificationException";
    case Code::kPreconditionFailed:
      return "ConditionCheckFailureException";
    case Code::kAccessDenied:
    case Code::kOtherAccount:
      return "AccessDeniedException";
    case Code::kBusy:
      return "ThrottlingException";
    case Code::kStorageFull:
    case Code::kOutcomeUnknown:
    case Code::kCorrupt:
    case Code::kInternal:
      return kInternalError;
    default:
      return "InvalidInputException";
  }
}

std::string_view NameForIntegrations(Code code) {
  switch (code) {
    case Code::kNoSuchObject:
      return "IntegrationNotFoundFault";
    case Code::kNoSuchBucket:
    case Code::kNoSuchNamespace:
    case Code::kNoSuchEntity:
      return "ResourceNotFoundException";
    case Code::kAlreadyExists:
      return "ConflictException";
    case Code::kConflict:
      return "IntegrationConflictOperationFault";
    case Code::kPreconditionFailed:
      return "InvalidIntegrationStateFault";
    case Code::kQuotaExceeded:
      return "IntegrationQuotaExceededFault";
    default:
      return NameOf(code) == "InvalidInputException" ? "ValidationException" : NameOf(code);
  }
}

json_rpc::OperationLists<Call> Lists() {
  return {CatalogOperations(),    DatabaseOperations(),    TableReadOperations(),
          TableWriteOperations(), OptimizerOperations(),   PolicyOperations(),
          ConnectionOperations(), IntegrationOperations(), IntegrationPropertyOperations()};
}

}  // namespace

catalog::BucketName Call::Bucket() const {
  return catalog::CatalogWithId(caller.account, region, body.GetOr<std::string_view>("CatalogId"));
}

catalog::TableName Call::Table(const Json& name) const {
  return {Bucket(), ReadName(body.At("DatabaseName")), ReadName(name)};
}

catalog::PageRequest Call::Paging(int64_t most) const {
  const std::optional<Json> limit = body.Find("MaxResults");
  return {.token = body.GetOr<std::string>("NextToken"),
          .limit = static_cast<size_t>(limit ? json_rpc::BoundedInteger(*limit, 1, most) : most)};
}

std::string ReadName(const Json& name) { return AsciiLower(json_rpc::BoundedText(name, 1, 255)); }

int64_t ReadVersionId(const Json& id) {
  const std::optional<int64_t> version = ParseInteger(id.As<std::string_view>());
  if (!version) id.Reject("must be a whole number");
  return *version;
}

std::optional<std::string> TryEntry(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    const std::string_view name = NameOf(error.code());
    if (name == kInternalError) throw;
    JsonWriter out;
    return out.BeginObject().Member("ErrorCode", name).Member("ErrorMessage", error.what()).EndObject().TakeText();
  }
}

std::vector<std::string_view> Service::Operations() const { return json_rpc::NamesOf(Lists()); }

void Service::Perform(const json_rpc::Request& request, Trace& trace, JsonWriter& out) {
  const Operation operation = json_rpc::FindOperation(Lists(), request, trace);
  operation.handle({catalog_, ingestion_, request.caller, request.region, request.body}, out);
}

std::string_view Service::ErrorType(std::string_view operation, Code code) const {
  return operation.find("Integration") == std::string_view::npos ? NameOf(code) : NameForIntegrations(code);
}

}  // namespace firn::api::glue

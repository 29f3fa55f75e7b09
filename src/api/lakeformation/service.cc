#include "api/lakeformation/service.h"

#include "api/lakeformation/operations.h"

namespace firn::api::lakeformation {
namespace {

json_rpc::OperationLists<Call> Lists() { return {PermissionOperations(), FilterOperations(), SettingOperations()}; }

}  // namespace

std::string_view ErrorName(Code code) {
  switch (code) {
    case Code::kNoSuchBucket:
    case Code::kNoSuchNamespace:
    case Code::kNoSuchTable:
    case Code::kNoSuchEntity:
      return "EntityNotFoundException";
    case Code::kAlreadyExists:
      return "AlreadyExistsException";
    case Code::kConflict:
      return "ConcurrentModificationException";
    case Code::kQuotaExceeded:
      return "ResourceNumberLimitExceededException";
    case Code::kAccessDenied:
    case Code::kOtherAccount:
      return "AccessDeniedException";
    case Code::kBusy:
      return "ThrottledException";
    default:
      return code > Code::kBusy ? kInternalError : "InvalidInputException";
  }
}

std::vector<std::string_view> Service::Operations() const { return json_rpc::NamesOf(Lists()); }

http::Response Service::Refuse(const http::Request& request, const Error& error) const {
  http::Response response = json_rpc::Service::Refuse(request, error);
  if (http::StatusFor(error.code()) == 403) response.status = 403;
  return response;
}

void Service::Perform(const json_rpc::Request& request, Trace& trace, JsonWriter& out) {
  const Operation operation = json_rpc::FindOperation(Lists(), request, trace);
  operation.handle({catalog_, request.caller, request.region, request.body}, out);
}

std::string_view Service::ErrorType(std::string_view /*operation*/, Code code) const { return ErrorName(code); }

std::string_view Service::OperationOf(const http::Request& request) const {
  return SplitOnce(request.path, '/').second;
}

}  // namespace firn::api::lakeformation

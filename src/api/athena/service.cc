#include "api/athena/service.h"

#include "api/athena/operations.h"

namespace firn::api::athena {
namespace {

json_rpc::OperationLists<Call> Lists() {
  return {ExecutionOperations(), MetadataOperations(), NamedQueryOperations(), PreparedStatementOperations(),
          WorkGroupOperations()};
}

}  // namespace

std::vector<std::string_view> Service::Operations() const { return json_rpc::NamesOf(Lists()); }

void Service::Perform(const json_rpc::Request& request, Trace& trace, JsonWriter& out) {
  const Operation operation = json_rpc::FindOperation(Lists(), request, trace);
  operation.handle({catalog_, executions_, request.caller, request.region, request.body}, out);
}

std::string_view Service::ErrorType(std::string_view operation, Code code) const {
  if (code == Code::kBusy) return "TooManyRequestsException";
  if (code != Code::kNotImplemented && http::StatusFor(code) >= 500) return "InternalServerException";
  if (http::StatusFor(code) != 404 || operation == "StartQueryExecution" || operation == "GetDataCatalog") {
    return "InvalidRequestException";
  }
  return operation.ends_with("PreparedStatement") ? "ResourceNotFoundException" : "MetadataException";
}

}  // namespace firn::api::athena

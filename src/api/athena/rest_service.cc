#include "api/athena/rest_service.h"

#include <array>

#include "api/parameters.h"
#include "platform/http/path.h"

namespace firn::api::athena {
namespace {

struct Route {
  std::string_view operation;
  std::string_view method;
  std::string_view path;
};

// All of AWS's model, so that what Firn lacks is refused by its name.
constexpr auto kRoutes = std::to_array<Route>({
    {"ListApplicationDPUSizes", "GET", "/application-dpu-sizes"},
    {"BatchGetNamedQuery", "POST", "/batch-get-named-queries"},
    {"BatchGetQueryExecution", "POST", "/batch-get-query-executions"},
    {"GetCalculationExecution", "GET", "/calculations/{CalculationExecutionId}"},
    {"GetCalculationExecutionCode", "GET", "/calculations/{CalculationExecutionId}/code"},
    {"GetCalculationExecutionStatus", "GET", "/calculations/{CalculationExecutionId}/status"},
    {"StopCalculationExecution", "POST", "/calculations/{CalculationExecutionId}/stop"},
    {"ListCapacityReservations", "GET", "/capacity-reservations"},
    {"CreateCapacityReservation", "POST", "/capacity-reservations"},
    {"GetCapacityAssignmentConfiguration", "GET",
     "/capacity-reservations/{CapacityReservationName}/assignment-configuration"},
    {"PutCapacityAssignmentConfiguration", "PUT",
     "/capacity-reservations/{CapacityReservationName}/assignment-configuration"},
    {"DeleteCapacityReservation", "DELETE", "/capacity-reservations/{Name}"},
    {"GetCapacityReservation", "GET", "/capacity-reservations/{Name}"},
    {"UpdateCapacityReservation", "PATCH", "/capacity-reservations/{Name}"},
    {"CancelCapacityReservation", "POST", "/capacity-reservations/{Name}/cancel"},
    {"ListDataCatalogs", "GET", "/data-catalogs"},
    {"CreateDataCatalog", "POST", "/data-catalogs"},
    {"ListDatabases", "GET", "/data-catalogs/{CatalogName}/databases"},
    {"GetDatabase", "GET", "/data-catalogs/{CatalogName}/databases/{DatabaseName}"},
    {"ListTableMetadata", "GET", "/data-catalogs/{CatalogName}/databases/{DatabaseName}/tables"},
    {"GetTableMetadata", "GET", "/data-catalogs/{CatalogName}/databases/{DatabaseName}/tables/{TableName}"},
    {"DeleteDataCatalog", "DELETE", "/data-catalogs/{Name}"},
    {"GetDataCatalog", "GET", "/data-catalogs/{Name}"},
    {"UpdateDataCatalog", "PATCH", "/data-catalogs/{Name}"},
    {"ListEngineVersions", "GET", "/engine-versions"},
    {"ListNamedQueries", "GET", "/named-queries"},
    {"CreateNamedQuery", "POST", "/named-queries"},
    {"DeleteNamedQuery", "DELETE", "/named-queries/{NamedQueryId}"},
    {"GetNamedQuery", "GET", "/named-queries/{NamedQueryId}"},
    {"UpdateNamedQuery", "PATCH", "/named-queries/{NamedQueryId}"},
    {"DeleteNotebook", "DELETE", "/notebooks/{NotebookId}"},
    {"UpdateNotebook", "PATCH", "/notebooks/{NotebookId}"},
    {"ExportNotebook", "GET", "/notebooks/{NotebookId}/export"},
    {"GetNotebookMetadata", "GET", "/notebooks/{NotebookId}/metadata"},
    {"UpdateNotebookMetadata", "PATCH", "/notebooks/{NotebookId}/metadata"},
    {"ListNotebookSessions", "GET", "/notebooks/{NotebookId}/sessions"},
    {"ListQueryExecutions", "GET", "/query-executions"},
    {"StartQueryExecution", "POST", "/query-executions"},
    {"GetQueryExecution", "GET", "/query-executions/{QueryExecutionId}"},
    {"GetQueryResultStream", "GET", "/query-executions/{QueryExecutionId}/result-stream"},
    {"GetQueryResults", "GET", "/query-executions/{QueryExecutionId}/results"},
    {"GetQueryRuntimeStatistics", "GET", "/query-executions/{QueryExecutionId}/runtime-statistics"},
    {"StopQueryExecution", "POST", "/query-executions/{QueryExecutionId}/stop"},
    {"GetResourceDashboard", "GET", "/resource-dashboard/{ResourceARN}"},
    {"GetSession", "GET", "/sessions/{SessionId}"},
    {"ListCalculationExecutions", "GET", "/sessions/{SessionId}/calculations"},
    {"StartCalculationExecution", "POST", "/sessions/{SessionId}/calculations"},
    {"GetSessionEndpoint", "GET", "/sessions/{SessionId}/endpoint"},
    {"ListExecutors", "GET", "/sessions/{SessionId}/executors"},
    {"CreatePresignedNotebookUrl", "POST", "/sessions/{SessionId}/presigned-notebook-url"},
    {"GetSessionStatus", "GET", "/sessions/{SessionId}/status"},
    {"TerminateSession", "POST", "/sessions/{SessionId}/terminate"},
    {"CreateSystemTableConfiguration", "POST", "/system-tables/configurations"},
    {"DeleteSystemTableConfiguration", "DELETE", "/system-tables/configurations/{TableName}"},
    {"GetSystemTableConfiguration", "GET", "/system-tables/configurations/{TableName}"},
    {"UpdateSystemTableConfiguration", "PATCH", "/system-tables/configurations/{TableName}"},
    {"ListSystemTableStatuses", "GET", "/system-tables/statuses"},
    {"UntagResource", "DELETE", "/tags/{ResourceARN}"},
    {"ListTagsForResource", "GET", "/tags/{ResourceARN}"},
    {"TagResource", "POST", "/tags/{ResourceARN}"},
    {"ListWorkGroups", "GET", "/workgroups"},
    {"CreateWorkGroup", "POST", "/workgroups"},
    {"DeleteWorkGroup", "DELETE", "/workgroups/{WorkGroup}"},
    {"GetWorkGroup", "GET", "/workgroups/{WorkGroup}"},
    {"UpdateWorkGroup", "PATCH", "/workgroups/{WorkGroup}"},
    {"BatchGetPreparedStatement", "POST", "/workgroups/{WorkGroup}/batch-get-prepared-statements"},
    {"CreateNotebook", "POST", "/workgroups/{WorkGroup}/notebooks"},
    {"ImportNotebook", "POST", "/workgroups/{WorkGroup}/notebooks/import"},
    {"ListNotebookMetadata", "POST", "/workgroups/{WorkGroup}/notebooks/list"},
    {"ListPreparedStatements", "GET", "/workgroups/{WorkGroup}/prepared-statements"},
    {"CreatePreparedStatement", "POST", "/workgroups/{WorkGroup}/prepared-statements"},
    {"DeletePreparedStatement", "DELETE", "/workgroups/{WorkGroup}/prepared-statements/{StatementName}"},
    {"GetPreparedStatement", "GET", "/workgroups/{WorkGroup}/prepared-statements/{StatementName}"},
    {"UpdatePreparedStatement", "PATCH", "/workgroups/{WorkGroup}/prepared-statements/{StatementName}"},
    {"ListSessions", "GET", "/workgroups/{WorkGroup}/sessions"},
    {"StartSession", "POST", "/workgroups/{WorkGroup}/sessions"},
});

std::pair<std::string_view, http::Fields> FindRoute(const http::Request& request) {
  const std::vector<std::string> segments = http::PathSegments(request.path);
  for (const Route& route : kRoutes) {
    if (route.method != request.method) continue;
    if (auto members = http::MatchPath(route.path, segments)) return {route.operation, std::move(*members)};
  }
  Fail(Code::kNoSuchOperation, "Athena has no operation {} {}", Excerpt(request.method), Excerpt(request.path));
}

// The body that the request would have in JSON 1.1.
std::string GatherMembers(const Json& body, const http::Fields& path, const http::Fields& query) {
  JsonWriter out;
  out.BeginObject();
  for (const auto& [name, value] : body.Members()) out.Key(name).Raw(value.Print());
  for (const std::string_view list : {"AttributesToGet", "TagKeys"}) {
    if (query.Has(list)) out.Member(list, query.All(list));
  }
  for (const auto& [name, value] : query) {
    if (name == "MaxResults") {
      out.Member(name, IntegerParameter(query, name, 0, 0, INT32_MAX));
    } else if (name == "RecursiveDeleteOption") {
      out.Member(name, FlagParameter(query, name));
    } else if (name != "AttributesToGet" && name != "TagKeys" && !AsciiLower(name).starts_with("x-")) {
      out.Member(name, value);
    }
  }
  for (const auto& [name, value] : path) out.Member(name, value);
  return out.EndObject().TakeText();
}

}  // namespace

http::Response RestService::Handle(const http::Request& request, Trace& trace) {
  const auto [caller, body] = reception_.BySignature(request, trace);
  const auto [operation, path] = FindRoute(request);
  const JsonDocument given = body.ParseJson();
  const JsonDocument members(GatherMembers(given.root(), path, request.query));
  JsonWriter out;
  service_.Perform({caller, caller.region.value(), operation, members.root()}, trace, out.BeginObject());
  return http::JsonResponse(out.EndObject().TakeRope());
}

// Both protocols take an error's type from its body.
http::Response RestService::Refuse(const http::Request& request, const Error& error) const {
  http::Request equivalent;
  try {
    equivalent.headers.Add("x-amz-target", fmt::format("{}.{}", Service::kTargetPrefix, FindRoute(request).first));
  } catch (const Error&) {
    // The request names no operation, as the error says.
    return service_.Refuse(request, error);
  }
  return service_.Refuse(equivalent, error);
}

}  // namespace firn::api::athena

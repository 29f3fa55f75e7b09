#include <array>

#include "api/athena/failures.h"
#include "api/athena/operations.h"
#include "api/athena/results.h"
#include "sql/syntax/parser.h"

namespace firn::api::athena {
namespace {

using json_rpc::BoundedText;
using sql::Execution;

constexpr size_t kMaxParameters = 10'000;

// Reuse is a permission, which Firn never needs: the statistics say that the query ran.
void CheckReuse(const Json& reuse) {
  reuse.AllowOnly({"ResultReuseByAgeConfiguration"});
  if (const auto by_age = reuse.Find("ResultReuseByAgeConfiguration"))
    by_age->AllowOnly({"Enabled", "MaxAgeInMinutes"});
}

void StartQueryExecution(const Call& call, JsonWriter& out) {
  const Json& body = call.body;
  RefuseMembers(body, {"EngineConfiguration"});
  body.AllowOnly({"QueryString", "ClientRequestToken", "QueryExecutionContext", "ResultConfiguration", "WorkGroup",
                  "ExecutionParameters", "ResultReuseConfiguration", "EngineVersion"});
  if (const auto version = body.Find("EngineVersion")) ReadEngineVersion(*version);
  if (const auto reuse = body.Find("ResultReuseConfiguration")) CheckReuse(*reuse);
  sql::Submission submission{.workgroup = call.WorkGroup(),
                             .query = BoundedText(body.At("QueryString"), 1, sql::kMaxStatementCharacters),
                             .output = ReadResultConfiguration(body),
                             .token = OptionalText(body, "ClientRequestToken", 32, 128)};
  if (const auto context = body.Find("QueryExecutionContext")) {
    context->AllowOnly({"Catalog", "Database"});
    submission.catalog = OptionalText(*context, "Catalog", 1, 256);
    submission.database = OptionalText(*context, "Database", 1, 255);
  }
  if (const auto parameters = body.Find("ExecutionParameters")) {
    for (const Json& one : BoundedItems(*parameters, kMaxParameters)) {
      submission.parameters.push_back(BoundedText(one, 1, 1024));
    }
  }
  out.Member("QueryExecutionId", call.executions.Start(call.caller, submission));
}

std::string IdOf(const Call& call) {
  call.body.AllowOnly({"QueryExecutionId"});
  return call.body.Get<std::string>("QueryExecutionId");
}

void StopQueryExecution(const Call& call, JsonWriter& /*out*/) { call.executions.Stop(call.caller, IdOf(call)); }

void WriteStatus(const Execution& execution, JsonWriter& out) {
  out.BeginObject("Status").Member("State", NameOf(execution.state)).Member("StateChangeReason", execution.reason);
  json_rpc::WriteTime(out, "SubmissionDateTime", execution.submitted_at);
  if (execution.ended_at) json_rpc::WriteTime(out, "CompletionDateTime", *execution.ended_at);
  if (execution.state == sql::ExecutionState::kFailed) WriteAthenaError(execution, out);
  out.EndObject();
}

void WriteTimeline(const Call& call, const Execution& execution, JsonWriter& out) {
  const Instant end = execution.ended_at.value_or(call.executions.Now());
  const int64_t total = std::max<int64_t>((end - execution.submitted_at).count(), 0);
  const int64_t queued =
      std::min(execution.started_at ? (*execution.started_at - execution.submitted_at).count() : total, total);
  const int64_t output = std::min(execution.output_ms, total - queued);
  out.Member("TotalExecutionTimeInMillis", total).Member("QueryQueueTimeInMillis", queued);
  out.Member("EngineExecutionTimeInMillis", total - queued - output);
  out.Member("QueryPlanningTimeInMillis", execution.planning_ms);
  out.Member("ServicePreProcessingTimeInMillis", 0).Member("ServiceProcessingTimeInMillis", output);
}

void WriteExecution(const Call& call, const Execution& execution, JsonWriter& out) {
  out.BeginObject().Member("QueryExecutionId", execution.id).Member("Query", execution.query);
  out.Member("StatementType", execution.type).Member("SubstatementType", execution.subtype);
  out.Member("WorkGroup", execution.workgroup.name);
  WriteEngineVersion("AUTO", out.Key("EngineVersion"));
  WriteResultConfiguration(execution.output, out);
  out.BeginObject("QueryExecutionContext").Member("Catalog", execution.catalog).Member("Database", execution.database);
  WriteStatus(execution, out.EndObject());
  WriteTimeline(call, execution, out.BeginObject("Statistics"));
  out.Member("DataScannedInBytes", execution.bytes_scanned).Member("DataManifestLocation", execution.manifest_location);
  out.BeginObject("ResultReuseInformation").Member("ReusedPreviousResult", false).EndObject();
  out.EndObject().EndObject();
}

void GetQueryExecution(const Call& call, JsonWriter& out) {
  WriteExecution(call, call.executions.Poll(call.caller, IdOf(call)), out.Key("QueryExecution"));
}

void BatchGetQueryExecution(const Call& call, JsonWriter& out) {
  WriteBatch(call, {"QueryExecutionId", "QueryExecutions"}, out, [&](const std::string& id) {
    WriteExecution(call, call.executions.Find(call.caller, "athena:BatchGetQueryExecution", id), out);
  });
}

void ListQueryExecutions(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"WorkGroup", "NextToken", "MaxResults"});
  const auto page = call.executions.List(call.caller, call.WorkGroup(), call.PagingOfIds());
  out.Member("QueryExecutionIds", page.items).Member("NextToken", page.next_token);
}

void GetQueryRuntimeStatistics(const Call& call, JsonWriter& out) {
  const Execution execution = call.executions.Find(call.caller, "athena:GetQueryRuntimeStatistics", IdOf(call));
  WriteTimeline(call, execution, out.BeginObject("QueryRuntimeStatistics").BeginObject("Timeline"));
  out.EndObject();
  if (execution.state == sql::ExecutionState::kSucceeded) {
    out.BeginObject("Rows").Member("InputBytes", execution.bytes_scanned);
    out.Member("OutputRows", execution.update_count.value_or(execution.rows)).EndObject();
  }
  out.EndObject();
}

constexpr auto kOperations = std::to_array<Operation>({
    {"StartQueryExecution", StartQueryExecution},
    {"GetQueryExecution", GetQueryExecution},
    {"GetQueryResults", GetQueryResults},
    {"StopQueryExecution", StopQueryExecution},
    {"BatchGetQueryExecution", BatchGetQueryExecution},
    {"ListQueryExecutions", ListQueryExecutions},
    {"GetQueryRuntimeStatistics", GetQueryRuntimeStatistics},
});

}  // namespace

std::span<const Operation> ExecutionOperations() { return kOperations; }

}  // namespace firn::api::athena

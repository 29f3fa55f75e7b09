#include "client/athena.h"

#include "platform/base/json_writer.h"
#include "platform/base/random.h"

namespace firn::client {
namespace {

std::string About(const std::string& id, const std::optional<std::string>& token = std::nullopt) {
  JsonWriter out;
  return out.BeginObject().Member("QueryExecutionId", id).Member("NextToken", token).EndObject().TakeText();
}

}  // namespace

JsonDocument Athena::Call(std::string_view operation, const std::string& body) const {
  http::Request request{.method = "POST", .path = "/"};
  request.headers.Add("content-type", "application/x-amz-json-1.1");
  request.headers.Add("x-amz-target", fmt::format("AmazonAthena.{}", operation));
  const http::Reply reply = endpoint_.Send("athena", request, body);
  std::string message;
  try {
    JsonDocument document(reply.body);
    if (reply.ok()) return document;
    message = document.root().Get<std::string>("Message");
  } catch (const Error&) {
    message = fmt::format("the endpoint answered with HTTP status {}, and not as Firn does", reply.status);
  }
  throw Error(CodeOfStatus(reply.status), message);
}

std::string Athena::Start(std::string_view statement, const QueryContext& context) const {
  // JSON would turn such bytes into U+FFFD, and the statement into another.
  if (!IsUtf8(statement)) Fail(Code::kInvalid, "the statement is not UTF-8");
  JsonWriter out;
  out.BeginObject().Member("QueryString", statement).Member("WorkGroup", context.workgroup);
  out.Member("ClientRequestToken", NewUuid()).BeginObject("QueryExecutionContext");
  out.Member("Catalog", context.catalog).Member("Database", context.database).EndObject();
  const JsonDocument reply = Call("StartQueryExecution", out.EndObject().TakeText());
  return reply.root().Get<std::string>("QueryExecutionId");
}

QueryStatus Athena::Poll(const std::string& id) const {
  const JsonDocument reply = Call("GetQueryExecution", About(id));
  const Json execution = reply.root().At("QueryExecution");
  const auto subtype = execution.GetOr<std::string_view>("SubstatementType");
  return {.state = execution.At("Status").Get<std::string>("State"),
          .reason = execution.At("Status").GetOr<std::string>("StateChangeReason"),
          .has_header = subtype == "SELECT" || subtype == "EXPLAIN",
          .is_listing = subtype != "SELECT",
          .bytes_scanned = execution.At("Statistics").GetOr<int64_t>("DataScannedInBytes")};
}

void Athena::Stop(const std::string& id) const { Call("StopQueryExecution", About(id)); }

ResultPage Athena::Results(const std::string& id, const std::optional<std::string>& token) const {
  const JsonDocument reply = Call("GetQueryResults", About(id, token));
  ResultPage page{.update_count = reply.root().Optional<int64_t>("UpdateCount"),
                  .next_token = reply.root().Optional<std::string>("NextToken")};
  const Json result = reply.root().At("ResultSet");
  for (const Json& column : result.At("ResultSetMetadata").ItemsOf("ColumnInfo")) {
    page.columns.push_back({column.Get<std::string>("Name"), column.Get<std::string>("Type")});
  }
  for (const Json& row : result.ItemsOf("Rows")) {
    ResultRow& cells = page.rows.emplace_back();
    for (const Json& cell : row.ItemsOf("Data")) cells.push_back(cell.Optional<std::string>("VarCharValue"));
    if (cells.size() != page.columns.size()) row.Reject("does not have a value for each column");
  }
  return page;
}

void Athena::CheckDatabase(const std::string& catalog, const std::string& database) const {
  JsonWriter out;
  out.BeginObject().Member("CatalogName", catalog).Member("DatabaseName", database);
  Call("GetDatabase", out.EndObject().TakeText());
}

}  // namespace firn::client

#include <array>

#include "api/athena/operations.h"
#include "sql/syntax/parser.h"

namespace firn::api::athena {
namespace {

using Mode = sql::PreparedStatements::Mode;

template <Mode kMode>
void PutPreparedStatement(const Call& call, JsonWriter& /*out*/) {
  const Json& body = call.body;
  body.AllowOnly({"StatementName", "WorkGroup", "QueryStatement", "Description"});
  call.executions.prepared().Put(call.caller, call.WorkGroup(),
                                 {body.Get<std::string>("StatementName"),
                                  json_rpc::BoundedText(body.At("QueryStatement"), 1, sql::kMaxStatementCharacters),
                                  OptionalText(body, "Description", 1, 1024)},
                                 kMode);
}

void Write(const sql::PreparedStatement& statement, const sql::WorkGroupName& group, JsonWriter& out) {
  out.BeginObject().Member("StatementName", statement.name).Member("QueryStatement", statement.text);
  out.Member("WorkGroupName", group.name).Member("Description", statement.description);
  json_rpc::WriteTime(out, "LastModifiedTime", statement.modified_at);
  out.EndObject();
}

std::string NameOf(const Call& call) {
  call.body.AllowOnly({"StatementName", "WorkGroup"});
  return call.body.Get<std::string>("StatementName");
}

void GetPreparedStatement(const Call& call, JsonWriter& out) {
  const std::string name = NameOf(call);
  const auto statement = call.executions.prepared().Find(call.caller, call.WorkGroup(), name);
  if (!statement) sql::FailForLackOf(name, call.WorkGroup());
  Write(*statement, call.WorkGroup(), out.Key("PreparedStatement"));
}

void BatchGetPreparedStatement(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"PreparedStatementNames", "WorkGroup"});
  const sql::WorkGroupName group = call.WorkGroup();
  std::vector<std::string> missing;
  out.BeginArray("PreparedStatements");
  for (const Json& item : BoundedItems(call.body.At("PreparedStatementNames"), 256)) {
    const std::string name = json_rpc::BoundedText(item, 1, 256);
    if (const auto found =
            call.executions.prepared().Find(call.caller, group, name, "athena:BatchGetPreparedStatement")) {
      Write(*found, group, out);
    } else {
      missing.push_back(name);
    }
  }
  out.EndArray().BeginArray("UnprocessedPreparedStatementNames");
  for (const std::string& name : missing) {
    out.BeginObject().Member("StatementName", name).Member("ErrorCode", "STATEMENT_NOT_FOUND");
    out.Member("ErrorMessage", "the workgroup has no prepared statement of that name").EndObject();
  }
  out.EndArray();
}

void DeletePreparedStatement(const Call& call, JsonWriter& /*out*/) {
  const std::string name = NameOf(call);
  if (!call.executions.prepared().Delete(call.caller, call.WorkGroup(), name))
    sql::FailForLackOf(name, call.WorkGroup());
}

void ListPreparedStatements(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"WorkGroup", "NextToken", "MaxResults"});
  const auto page = call.executions.prepared().List(call.caller, call.WorkGroup(), call.Paging());
  out.BeginArray("PreparedStatements");
  for (const sql::PreparedStatement& statement : page.items) {
    json_rpc::WriteTime(out.BeginObject().Member("StatementName", statement.name), "LastModifiedTime",
                        statement.modified_at);
    out.EndObject();
  }
  out.EndArray().Member("NextToken", page.next_token);
}

constexpr auto kOperations = std::to_array<Operation>({
    {"CreatePreparedStatement", PutPreparedStatement<Mode::kCreate>},
    {"UpdatePreparedStatement", PutPreparedStatement<Mode::kUpdate>},
    {"GetPreparedStatement", GetPreparedStatement},
    {"BatchGetPreparedStatement", BatchGetPreparedStatement},
    {"DeletePreparedStatement", DeletePreparedStatement},
    {"ListPreparedStatements", ListPreparedStatements},
});

}  // namespace

std::span<const Operation> PreparedStatementOperations() { return kOperations; }

}  // namespace firn::api::athena

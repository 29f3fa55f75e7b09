#include "sql/executions/named_queries.h"

#include <array>

#include "api/athena/operations.h"
#include "catalog/catalog.h"
#include "sql/syntax/parser.h"

namespace firn::api::athena {
namespace {

using json_rpc::BoundedText;

sql::NamedQueries Saved(const Call& call) { return sql::NamedQueries(call.catalog.context); }

std::string IdIn(const Json& body) { return BoundedText(body.At("NamedQueryId"), 1, 128); }
std::string NameIn(const Json& body) { return BoundedText(body.At("Name"), 1, 128); }
std::string TextIn(const Json& body) { return BoundedText(body.At("QueryString"), 1, sql::kMaxStatementCharacters); }

void CreateNamedQuery(const Call& call, JsonWriter& out) {
  const Json& body = call.body;
  body.AllowOnly({"Name", "Description", "Database", "QueryString", "ClientRequestToken", "WorkGroup"});
  const sql::SavedQuery query{.workgroup = call.WorkGroup(),
                              .name = NameIn(body),
                              .description = OptionalText(body, "Description", 1, 1024),
                              .database = BoundedText(body.At("Database"), 1, 255),
                              .text = TextIn(body)};
  out.Member("NamedQueryId", Saved(call).Create(call.caller, query, OptionalText(body, "ClientRequestToken", 32, 128)));
}

void Write(const sql::SavedQuery& query, JsonWriter& out) {
  out.BeginObject().Member("NamedQueryId", query.id).Member("WorkGroup", query.workgroup.name);
  out.Member("Name", query.name).Member("Description", query.description).Member("Database", query.database);
  out.Member("QueryString", query.text).EndObject();
}

void GetNamedQuery(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"NamedQueryId"});
  Write(Saved(call).Get(call.caller, "athena:GetNamedQuery", IdIn(call.body)), out.Key("NamedQuery"));
}

void BatchGetNamedQuery(const Call& call, JsonWriter& out) {
  WriteBatch(call, {"NamedQueryId", "NamedQueries"}, out,
             [&](const std::string& id) { Write(Saved(call).Get(call.caller, "athena:BatchGetNamedQuery", id), out); });
}

void ListNamedQueries(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"WorkGroup", "NextToken", "MaxResults"});
  const auto page = Saved(call).List(call.caller, call.WorkGroup(), call.PagingOfIds());
  out.Member("NamedQueryIds", page.items).Member("NextToken", page.next_token);
}

void UpdateNamedQuery(const Call& call, JsonWriter& /*out*/) {
  const Json& body = call.body;
  body.AllowOnly({"NamedQueryId", "Name", "Description", "QueryString"});
  Saved(call).Update(call.caller, IdIn(body), NameIn(body), OptionalText(body, "Description", 0, 1024), TextIn(body));
}

void DeleteNamedQuery(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"NamedQueryId"});
  Saved(call).Delete(call.caller, IdIn(call.body));
}

constexpr auto kOperations = std::to_array<Operation>({
    {"CreateNamedQuery", CreateNamedQuery},
    {"GetNamedQuery", GetNamedQuery},
    {"BatchGetNamedQuery", BatchGetNamedQuery},
    {"ListNamedQueries", ListNamedQueries},
    {"UpdateNamedQuery", UpdateNamedQuery},
    {"DeleteNamedQuery", DeleteNamedQuery},
});

}  // namespace

std::span<const Operation> NamedQueryOperations() { return kOperations; }

}  // namespace firn::api::athena

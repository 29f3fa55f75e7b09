#include <array>

#include "api/glue/marker_pages.h"
#include "api/glue/operations.h"
#include "ingest/ingestion.h"

namespace firn::api::glue {
namespace {

using ingest::Connection;

void CheckCatalog(const Call& call) {
  if (call.body.GetOr("CatalogId", call.caller.account) != call.caller.account)
    call.body.At("CatalogId").Reject("must be the caller's account");
}

// The password is never shown.
void Write(const Connection& connection, JsonWriter& out) {
  out.BeginObject().Member("Name", connection.name).Member("Description", connection.description);
  out.Member("ConnectionType", connection.type)
      .Member("ConnectionProperties", connection.properties)
      .Member("Status", "READY");
  json_rpc::WriteTime(out, "CreationTime", connection.created_at);
  json_rpc::WriteTime(out, "LastUpdatedTime", connection.updated_at);
  out.EndObject();
}

void Create(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogId", "ConnectionInput"});
  CheckCatalog(call);
  call.ingestion.connections.Put(call.caller, call.body.At("ConnectionInput"), true);
  out.Member("CreateConnectionStatus", "READY");
}

void Update(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"CatalogId", "Name", "ConnectionInput"});
  CheckCatalog(call);
  const Json input = call.body.At("ConnectionInput");
  if (input.Get<std::string_view>("Name") != call.body.Get<std::string_view>("Name"))
    input.At("Name").Reject("cannot change");
  call.ingestion.connections.Put(call.caller, input, false);
}

void Get(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogId", "Name", "HidePassword"});
  CheckCatalog(call);
  Write(call.ingestion.connections.Get(call.caller, call.body.Get<std::string>("Name")), out.Key("Connection"));
}

void List(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogId", "Filter", "HidePassword", "NextToken", "MaxResults"});
  CheckCatalog(call);
  std::vector<Connection> all = call.ingestion.connections.List(call.caller);
  if (const auto filter = call.body.Find("Filter")) {
    filter->AllowOnly({"ConnectionType"});
    std::erase_if(all, [&](const Connection& one) { return filter->GetOr("ConnectionType", one.type) != one.type; });
  }
  const auto page = PageOf(call.Paging(1000), std::move(all), [](const Connection& one) { return one.name; });
  out.BeginArray("ConnectionList");
  for (const Connection& connection : page.items) Write(connection, out);
  out.EndArray().Member("NextToken", page.next_token);
}

void Delete(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"CatalogId", "ConnectionName"});
  CheckCatalog(call);
  call.ingestion.connections.Delete(call.caller, call.body.Get<std::string>("ConnectionName"));
}

constexpr auto kOperations = std::to_array<Operation>({
    {"CreateConnection", Create},
    {"UpdateConnection", Update},
    {"GetConnection", Get},
    {"GetConnections", List},
    {"DeleteConnection", Delete},
});

}  // namespace

std::span<const Operation> ConnectionOperations() { return kOperations; }

}  // namespace firn::api::glue

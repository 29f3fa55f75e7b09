#include "app/config.h"
#include "cli/tables/commands.h"
#include "cli/tables/common.h"
#include "cli/tables/dropped.h"
#include "platform/base/json_writer.h"

namespace firn::cli {
namespace {

struct Request {
  client::TablePath table;
  client::TablePath restored;
  std::optional<std::string> id;
  bool json;
};

Request Read(const Arguments& arguments) {
  const std::string name = arguments.Get("TABLE");
  return {client::TablePath::Parse(name), client::TablePath::Parse(arguments.Find("as").value_or(name)),
          arguments.Find("id"), arguments.Has("json")};
}

std::string Restore(client::Session& session, const Request& request, const std::string& id) {
  try {
    const std::string body = JsonWriter().BeginObject().Member("id", id).EndObject().TakeText();
    const JsonDocument reply = session.Call("POST", request.restored.ExtensionPath("undrop"), body);
    return reply.root().Get<std::string>("table_arn");
  } catch (const Error& error) {
    if (error.code() != Code::kConflict) throw;
    Fail(error.code(), "{}; --as gives the restored table another name", error.what());
  }
}

int Undrop(const Request& request) {
  client::Session session(app::ProcessEnvironment());
  const std::vector<DroppedTable> dropped = FindDropped(session, request.table, request.id);
  const std::string arn = Restore(session, request, dropped.front().id);
  if (request.json) {
    JsonWriter out;
    out.BeginObject().Member("table", request.restored.ToString()).Member("table_arn", arn);
    Print(out.EndObject().TakeText() + "\n");
    return kSucceeded;
  }
  Print(fmt::format("Restored {}.\n", request.restored.ToString()));
  for (size_t i = 1; i < dropped.size(); ++i) {
    Print(fmt::format("An earlier table of that name is --id {} ({}).\n", dropped[i].id, dropped[i].description));
  }
  return kSucceeded;
}

}  // namespace

Command UndropCommand() {
  return {"undrop",
          "Bring back a dropped table",
          "It returns with its ARN, history, tags and settings. Of several tables that had the name, the latest is "
          "taken.\nIf its namespace or bucket was deleted too, create that again first.\n\n"
          "Example: firn undrop lake.shop.orders --as lake.shop.orders_before",
          {TableOption(),
           {Option::Kind::kValue, "as", "Another name for it, in the same bucket", "TABLE"},
           DroppedIdOption(),
           JsonOption()},
          ReadThenAct<Read, Undrop>};
}

}  // namespace firn::cli

// `firn promote` and `firn demote`.

#include "app/config.h"
#include "cli/tables/commands.h"
#include "cli/tables/common.h"
#include "client/session.h"
#include "platform/base/encoding.h"

namespace firn::cli {
namespace {

struct Request {
  std::string path;  // Lacks the operation.
  bool discard;
  bool json;
};

Request Read(const Arguments& arguments) {
  const std::string name = arguments.Get("TABLE");
  const bool is_bucket = !name.empty() && name.find('.') == std::string::npos;
  return {is_bucket ? fmt::format("/firn/buckets/{}/", PercentEncode(name))
                    : client::TablePath::Parse(name).ExtensionPath(""),
          arguments.Has("discard"), arguments.Has("json")};
}

std::string DescribePromotion(const Json& table) {
  const auto name = table.Get<std::string_view>("table");
  const std::optional<Json> commit = table.Find("last_commit");
  if (!commit) return fmt::format("{} stays a replica: no commit has reached it.\n", name);
  const auto snapshot = commit->Optional<int64_t>("snapshot_id");
  return fmt::format("{} is writable. Its last commit from the source is that of {}, with {}:\n  {}\n", name,
                     commit->Get<std::string_view>("committed_at"),
                     snapshot ? fmt::format("snapshot {}", *snapshot) : "no snapshot",
                     commit->Get<std::string_view>("source_metadata_location"));
}

int Promote(const Request& request) {
  client::Session session(app::ProcessEnvironment());
  const JsonDocument reply = session.Call("POST", request.path + "promote");
  if (request.json) Print(reply.root().Print() + "\n");
  int status = kSucceeded;
  for (const Json& table : reply.root().ItemsOf("tables")) {
    if (!request.json) Print(DescribePromotion(table));
    if (!table.Get<bool>("promoted")) status = kFailed;
  }
  return status;
}

std::string DescribeDemotion(const Json& table, bool discarded) {
  std::string text = fmt::format("{} {} a replica of {}, and {}:\n", table.Get<std::string_view>("table"),
                                 discarded ? "is now" : "would become", table.Get<std::string_view>("new_source"),
                                 discarded ? "loses" : "lose");
  for (const std::string& loss : table.Get<std::vector<std::string>>("losses")) text += "  " + loss + "\n";
  return text;
}

int Demote(const Request& request) {
  client::Session session(app::ProcessEnvironment());
  const std::string body = JsonWriter().BeginObject().Member("discard", request.discard).EndObject().TakeText();
  const JsonDocument reply = session.Call("POST", request.path + "demote", body);
  const std::vector<Json> tables = reply.root().ItemsOf("tables");
  if (request.json) {
    Print(reply.root().Print() + "\n");
    return kSucceeded;
  }
  for (const Json& table : tables) Print(DescribeDemotion(table, request.discard));
  if (tables.empty()) {
    Print("No promoted copy is waiting to replace commits here.\n");
  } else if (!request.discard) {
    Print("Nothing has been changed. Save what you need, and then add --discard.\n");
  }
  return kSucceeded;
}

Option TableOrBucketOption() {
  return {Option::Kind::kPositional, "TABLE", "BUCKET.NAMESPACE.TABLE, or a whole BUCKET"};
}

}  // namespace

Command PromoteCommand() {
  return {"promote",
          "Make a replica writable",
          "It needs only the replica's server, and prints the last commit that arrived. From then on the old source "
          "is\nfenced: nothing that it commits gets here.\n\nExample: AWS_REGION=ap-northeast-3 firn promote standby",
          {TableOrBucketOption(), JsonOption()},
          ReadThenAct<Read, Promote>};
}

Command DemoteCommand() {
  return {
      "demote",
      "Let a promoted copy replace a table that has diverged from it",
      "When failing back stops because this table has commits that the promoted copy lacks, this lists them.\n"
      "With --discard the table becomes a replica, and loses them.\n\nExample: firn demote lake.shop.orders --discard",
      {TableOrBucketOption(), {Option::Kind::kSwitch, "discard", "Give those commits up"}, JsonOption()},
      ReadThenAct<Read, Demote>};
}

}  // namespace firn::cli

#include <thread>

#include "app/config.h"
#include "cli/tables/commands.h"
#include "cli/tables/common.h"
#include "cli/tables/dropped.h"
#include "cli/tables/run_text.h"
#include "maintenance/request_rows.h"
#include "platform/base/encoding.h"
#include "platform/base/json_writer.h"

namespace firn::cli {
namespace {

using maintenance::Run;

struct Request {
  client::TablePath table;
  maintenance::Wishes wishes;
  std::optional<std::string> dropped_id;
  bool history;
  bool json;
};

Millis ReadAge(std::string_view text) {
  const std::map<char, std::chrono::seconds> units = {{'s', std::chrono::seconds(1)},
                                                      {'m', std::chrono::minutes(1)},
                                                      {'h', std::chrono::hours(1)},
                                                      {'d', std::chrono::days(1)}};
  const auto count = text.empty() ? std::nullopt : ParseInteger<uint32_t>(text.substr(0, text.size() - 1));
  if (!count || !units.contains(text.back())) {
    Fail(Code::kInvalid, "--expire-older-than takes an age such as 0s, 30m, 12h or 7d, not \"{}\"", Excerpt(text));
  }
  return *count * units.at(text.back());
}

Request Read(const Arguments& arguments) {
  Request request{client::TablePath::Parse(arguments.Get("TABLE")),
                  {.dry_run = arguments.Has("dry-run"), .purge = arguments.Has("purge")},
                  arguments.Find("id"),
                  arguments.Has("history"),
                  arguments.Has("json")};
  maintenance::Wishes& wishes = request.wishes;
  if (const auto age = arguments.Find("expire-older-than")) wishes.expire_older_than = ReadAge(*age);
  if (wishes.purge && wishes.expire_older_than)
    Fail(Code::kInvalid, "--purge and --expire-older-than exclude each other");
  if (request.dropped_id && !wishes.purge) Fail(Code::kInvalid, "--id goes with --purge");
  if (request.history && (wishes.purge || wishes.dry_run || wishes.expire_older_than)) {
    Fail(Code::kInvalid, "--history runs nothing, and goes only with --json");
  }
  return request;
}

int ShowHistory(client::Session& session, const Request& request) {
  const JsonDocument reply = session.Call("GET", request.table.ExtensionPath("maintenance"));
  if (request.json) {
    Print(reply.root().Print() + "\n");
    return kSucceeded;
  }
  for (const auto& [key, heading] : {std::pair("latest", "The last run of each step:\n"),
                                     std::pair("history", "\nRuns that changed something or failed:\n")}) {
    const std::vector<Json> runs = reply.root().ItemsOf(key);
    Print(std::string(heading) + (runs.empty() ? "none\n" : ""));
    for (const Json& json : runs) {
      const Run run = Run::Read(json);
      Print(FormatIso8601(run.ended_at) + " " + DescribeRun(run, false));
    }
  }
  return kSucceeded;
}

std::string PathToAsk(client::Session& session, const Request& request) {
  if (!request.wishes.purge) return request.table.ExtensionPath("maintenance");
  const std::vector<DroppedTable> dropped = FindDropped(session, request.table, request.dropped_id);
  if (dropped.size() > 1) {
    std::string choices;
    for (const DroppedTable& one : dropped) choices += fmt::format("\n  --id {} ({})", one.id, one.description);
    Fail(Code::kInvalid, "{} dropped tables had that name, so choose one:{}", dropped.size(), choices);
  }
  return fmt::format("/firn/dropped-tables/{}/maintenance", PercentEncode(dropped.front().id));
}

std::vector<Run> Await(client::Session& session, const std::string& request_id) {
  Progress progress;
  // Asking at intervals of a hundredth of the time so far adds little to it, and costs the server little.
  for (const auto start = std::chrono::steady_clock::now();;) {
    const auto waited = std::chrono::duration_cast<Millis>(std::chrono::steady_clock::now() - start);
    std::this_thread::sleep_for(std::clamp(waited / 100, Millis(10), Millis(250)));
    const JsonDocument reply = session.Call("GET", "/firn/maintenance-requests/" + PercentEncode(request_id));
    if (reply.root().Get<bool>("ended")) {
      std::vector<Run> runs;
      for (const Json& run : reply.root().ItemsOf("runs")) runs.push_back(Run::Read(run));
      return runs;
    }
    const auto status = reply.root().Get<std::string>("progress");
    progress.Show(status.empty() ? "Waiting for its turn" : status);
  }
}

int Maintain(const Request& request) {
  client::Session session(app::ProcessEnvironment());
  if (request.history) return ShowHistory(session, request);
  const JsonDocument asked = session.Call("POST", PathToAsk(session, request), request.wishes.Print());
  const std::vector<Run> runs = Await(session, asked.root().Get<std::string>("request_id"));
  if (request.json) {
    JsonWriter out;
    out.BeginObject().Member("table", request.table.ToString()).Member("dry_run", request.wishes.dry_run);
    out.BeginArray("runs");
    for (const Run& run : runs) out.Raw(run.Print());
    Print(out.EndArray().EndObject().TakeText() + "\n");
  }
  for (const Run& run : runs) {
    if (run.failure) Fail(Code::kInternal, "{} failed: {}", NameOf(run.step), *run.failure);
    if (!request.json) Print(DescribeRun(run, request.wishes.dry_run));
  }
  return kSucceeded;
}

}  // namespace

Command MaintainCommand() {
  using enum Option::Kind;
  return {
      "maintain",
      "Compact a table, expire its snapshots and remove its unused files, now",
      "It runs even where the automatic jobs are off. The server does the work, and goes on if this command is "
      "interrupted.\n\nExample: firn maintain lake.shop.orders --expire-older-than 0s",
      {TableOption(),
       {kValue, "expire-older-than", "Expire snapshots of this age, and erase at once what only they needed", "AGE"},
       {kSwitch, "dry-run", "Say what each step would do to the table as it is, and change nothing"},
       {kSwitch, "history", "Show past runs, and run nothing"},
       {kSwitch, "purge", "Erase a dropped table of this name for good"},
       DroppedIdOption(),
       JsonOption()},
      ReadThenAct<Read, Maintain>};
}

}  // namespace firn::cli

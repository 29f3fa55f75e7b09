#include "app/config.h"
#include "cli/tables/commands.h"
#include "cli/tables/common.h"
#include "client/session.h"
#include "platform/base/json_writer.h"

namespace firn::cli {
namespace {

using iceberg::NeededFile;

struct Request {
  client::TablePath table;
  bool json;
};

struct Problem {
  std::string_view kind;
  std::string path;
  std::string message;
  bool current;  // Whether the current snapshot needs the file.
};

struct Findings {
  int64_t snapshots = 0;
  int64_t files = 0;
  int64_t bytes = 0;
  std::vector<Problem> problems;
};

Request Read(const Arguments& arguments) {
  return {client::TablePath::Parse(arguments.Get("TABLE")), arguments.Has("json")};
}

Findings Examine(iceberg::FileIo& io, const iceberg::TableMetadata& table) {
  Progress progress;
  const iceberg::Inventory inventory =
      iceberg::TakeInventory(io, table, iceberg::Scrutiny::kReadAll, ReportTo(progress, "Checked"));
  std::set<const NeededFile*> current;
  if (const auto* main = table.FindRef(iceberg::kMainBranch)) inventory.FilesOf(main->snapshot_id, current);

  Findings findings{std::ssize(table.snapshots), std::ssize(inventory.files)};
  for (const auto& [path, file] : inventory.files) {
    findings.bytes += file.size_bytes.value_or(0);
    const auto add = [&](std::string_view kind, std::string message) {
      findings.problems.push_back({kind, path, std::move(message), current.contains(&file)});
    };
    if (const auto recorded = file.WrongSize()) {
      add("wrong-size", fmt::format("{} has {} bytes, but is recorded with {}", path, *file.size_bytes, *recorded));
    }
    if (file.failure) add(file.failure->code() == Code::kNoSuchObject ? "missing" : "unreadable", file.failure->what());
  }
  return findings;
}

std::string AsJson(const Request& request, const Findings& findings) {
  JsonWriter out;
  out.BeginObject().Member("table", request.table.ToString()).Member("snapshots", findings.snapshots);
  out.Member("files", findings.files).Member("bytes", findings.bytes).BeginArray("problems");
  for (const Problem& problem : findings.problems) {
    out.BeginObject().Member("kind", problem.kind).Member("path", problem.path).Member("message", problem.message);
    out.Member("in_current_snapshot", problem.current).EndObject();
  }
  return out.EndArray().EndObject().TakeText() + "\n";
}

std::string AsText(const Request& request, const Findings& findings) {
  std::string text;
  for (const Problem& problem : findings.problems) {
    text +=
        fmt::format("{}{}: {}\n", problem.kind, problem.current ? ", in the current snapshot" : "", problem.message);
  }
  return text +
         fmt::format("Checked {} of {} in {}: {}.\n", Count(findings.files, "file"),
                     Count(findings.snapshots, "snapshot"), request.table.ToString(),
                     findings.problems.empty() ? "no problems" : Count(std::ssize(findings.problems), "problem"));
}

int Check(const Request& request) {
  client::Session session(app::ProcessEnvironment());
  const Findings findings = Examine(session.files(), session.Open(request.table)->Load());
  Print(request.json ? AsJson(request, findings) : AsText(request, findings));
  return findings.problems.empty() ? kSucceeded : kFailed;
}

}  // namespace

Command CheckCommand() {
  return {"check",
          "Verify that all of a table's files are there and can be read",
          "Reads each file of every retained snapshot once, and the statistics files. Lists those that are missing, "
          "unreadable or not of the recorded size, and then exits with 1.\n\nExample: firn check lake.shop.orders",
          {TableOption(), JsonOption()},
          ReadThenAct<Read, Check>};
}

}  // namespace firn::cli

#include "app/config.h"
#include "cli/shell.h"
#include "cli/tables/commands.h"
#include "cli/tables/common.h"
#include "client/session.h"
#include "iceberg/ops/refs.h"
#include "platform/base/clock.h"
#include "platform/base/json_writer.h"

namespace firn::cli {
namespace {

using iceberg::SnapshotId;

struct Request {
  client::TablePath table;
  std::string branch;
  std::optional<std::string> to;
  std::optional<int64_t> as_of_ms;
  bool json;
};

Request Read(const Arguments& arguments) {
  if (arguments.Has("to") == arguments.Has("as-of")) Fail(Code::kInvalid, "give either --to or --as-of");
  return {client::TablePath::Parse(arguments.Get("TABLE")),
          arguments.Find("branch").value_or(std::string(iceberg::kMainBranch)), arguments.Find("to"),
          ReadAsOf(arguments), arguments.Has("json")};
}

SnapshotId ChooseTarget(const iceberg::TableMetadata& table, const Request& request, SnapshotId head) {
  if (request.to) return iceberg::ResolveSnapshot(table, *request.to);
  if (request.branch == iceberg::kMainBranch) return iceberg::SnapshotAsOf(table, *request.as_of_ms);
  // Only the main branch has a log.
  for (const iceberg::Snapshot* snapshot : iceberg::Ancestry(table, head)) {
    if (snapshot->timestamp_ms <= *request.as_of_ms) return snapshot->id;
  }
  Fail(Code::kInvalid, "the branch {} has no snapshot from {} or before", request.branch,
       FormatIso8601(FromEpochMillis(*request.as_of_ms)));
}

std::string Describe(const Request& request, SnapshotId from, const iceberg::Snapshot& to) {
  const std::string table = request.table.ToString();
  if (request.json) {
    JsonWriter out;
    out.BeginObject().Member("table", table).Member("branch", request.branch).Member("previous_snapshot_id", from);
    return out.Member("snapshot_id", to.id).EndObject().TakeText() + "\n";
  }
  if (from == to.id)
    return fmt::format("The branch {} of {} is at snapshot {} already.\n", request.branch, table, from);
  return fmt::format("Moved the branch {} of {} to snapshot {}, made at {}.\nTo undo: firn rollback {} --to {}{}\n",
                     request.branch, table, to.id, FormatIso8601(FromEpochMillis(to.timestamp_ms)), table, from,
                     request.branch == iceberg::kMainBranch ? "" : " --branch " + ShellWord(request.branch));
}

int RollBack(const Request& request) {
  client::Session session(app::ProcessEnvironment());
  const auto handle = session.Open(request.table);
  const iceberg::TableMetadata table = handle->Load();
  const iceberg::SnapshotRef* branch = table.FindRef(request.branch);
  if (branch == nullptr) Fail(Code::kInvalid, "{} has no branch {}", request.table.ToString(), request.branch);
  const SnapshotId target = ChooseTarget(table, request, branch->snapshot_id);
  const iceberg::Change change = iceberg::RollBack(table, request.branch, target);
  try {
    if (target != branch->snapshot_id) handle->Commit(change);
  } catch (const Error& error) {
    // Trying again would also discard a commit that the user has not seen.
    if (error.code() != Code::kConflict) throw;
    throw error.Within("the table changed meanwhile, so nothing was rolled back");
  }
  Print(Describe(request, branch->snapshot_id, *table.FindSnapshot(target)));
  return kSucceeded;
}

}  // namespace

Command RollbackCommand() {
  using enum Option::Kind;
  return {"rollback",
          "Move a table back to an earlier snapshot",
          "Nothing is deleted, so a rollback can be undone until the later snapshots expire. The schema stays as it "
          "is.\n\nExample: firn rollback lake.shop.orders --as-of 2026-01-31T08:00:00+09:00",
          {TableOption(),
           {kValue, "to", "This snapshot, or that of this branch or tag", "ID|REF"},
           {kValue, "as-of", "The snapshot that was current then; UTC unless a zone is given", "TIME"},
           {kValue, "branch", "The branch to move", "NAME", "main"},
           JsonOption()},
          ReadThenAct<Read, RollBack>};
}

}  // namespace firn::cli

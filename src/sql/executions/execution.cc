#include "sql/executions/execution.h"

#include <algorithm>
#include <array>

#include "platform/base/json.h"
#include "platform/base/json_writer.h"

namespace firn::sql {
namespace {

// In the order of ExecutionState.
constexpr std::array<std::string_view, 5> kStateNames = {"QUEUED", "RUNNING", "SUCCEEDED", "FAILED", "CANCELLED"};

constexpr std::string_view kSelect =
    "SELECT id, workgroup, owner, serial, token, writes, ended_at, COALESCE(result_bytes, -1), details "
    "FROM executions WHERE ";

std::string Details(const Execution& execution) {
  JsonWriter out;
  out.BeginObject().Member("fingerprint", execution.fingerprint).Member("query", execution.query);
  out.Member("catalog", execution.catalog).Member("database", execution.database);
  execution.output.WriteMembers(out);
  out.Member("type", execution.type).Member("subtype", execution.subtype);
  out.Member("state", NameOf(execution.state)).Member("reason", execution.reason);
  out.Member("retryable", execution.retryable).Member("submitted-at", EpochMillis(execution.submitted_at));
  if (execution.started_at) out.Member("started-at", EpochMillis(*execution.started_at));
  out.Member("planning-ms", execution.planning_ms).Member("output-ms", execution.output_ms);
  out.Member("bytes-scanned", execution.bytes_scanned).Member("update-count", execution.update_count);
  out.Member("manifest", execution.manifest_location).Member("rows", execution.rows).BeginArray("columns");
  for (const ColumnInfo& column : execution.columns) {
    out.BeginObject().Member("name", column.name).Member("type", column.type);
    out.Member("precision", column.precision).Member("scale", column.scale).EndObject();
  }
  return out.EndArray().EndObject().TakeText();
}

void ReadDetails(const Json& details, Execution& execution) {
  execution.fingerprint = details.Get<std::string>("fingerprint");
  execution.query = details.Get<std::string>("query");
  execution.catalog = details.Optional<std::string>("catalog");
  execution.database = details.Optional<std::string>("database");
  execution.output = OutputSettings::Read(details);
  execution.type = details.Get<std::string>("type");
  execution.subtype = details.Get<std::string>("subtype");
  execution.state = static_cast<ExecutionState>(std::ranges::find(kStateNames, details.Get<std::string_view>("state")) -
                                                kStateNames.begin());
  execution.reason = details.Optional<std::string>("reason");
  execution.retryable = details.Get<bool>("retryable");
  execution.submitted_at = FromEpochMillis(details.Get<int64_t>("submitted-at"));
  if (const auto millis = details.Optional<int64_t>("started-at")) execution.started_at = FromEpochMillis(*millis);
  execution.planning_ms = details.Get<int64_t>("planning-ms");
  execution.output_ms = details.Get<int64_t>("output-ms");
  execution.bytes_scanned = details.Get<int64_t>("bytes-scanned");
  execution.update_count = details.Optional<int64_t>("update-count");
  execution.manifest_location = details.Optional<std::string>("manifest");
  execution.rows = details.Get<int64_t>("rows");
  for (const Json& column : details.ItemsOf("columns")) {
    execution.columns.push_back({column.Get<std::string>("name"), column.Get<std::string>("type"),
                                 column.Get<int32_t>("precision"), column.Get<int32_t>("scale")});
  }
}

Execution ReadRow(db::Row& row) {
  Execution execution{.id = row.Text(),
                      .workgroup = WorkGroupName::FromArn(row.Text()),
                      .owner = row.Text(),
                      .serial = row.Integer(),
                      .token = row.OptionalText(),
                      .writes = row.Integer() != 0,
                      .ended_at = row.OptionalTime()};
  if (const int64_t bytes = row.Integer(); bytes >= 0) execution.result_bytes = bytes;
  const JsonDocument details(row.Text());
  ReadDetails(details.root(), execution);
  return execution;
}

std::optional<Execution> FindWhere(db::Transaction& txn, std::string_view condition, const std::string& value) {
  std::optional<db::Row> row = txn.QueryOne(fmt::format("{}{}", kSelect, condition), {value});
  return row ? std::optional(ReadRow(*row)) : std::nullopt;
}

}  // namespace

std::string_view NameOf(ExecutionState state) { return kStateNames.at(static_cast<size_t>(state)); }

void Execution::End(ExecutionState final_state, Instant now, std::optional<std::string> why) {
  state = final_state;
  ended_at = std::max(now, started_at.value_or(submitted_at));
  reason = std::move(why);
}

void Execution::EndInDoubt(Instant now, std::string_view cause) {
  End(ExecutionState::kFailed, now,
      fmt::format("OUTCOME_UNKNOWN: the statement may or may not have taken effect, so look before you repeat it: {}",
                  cause));
}

void Execution::EndByShutdown(Instant now) {
  retryable = true;
  End(ExecutionState::kFailed, now, "SERVER_SHUTTING_DOWN: the server stopped before the statement ended");
}

namespace execution_rows {

void Store(db::Transaction& txn, const Execution& execution) {
  txn.Execute(
      "INSERT INTO executions VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, 0) ON CONFLICT (id) DO UPDATE "
      "SET ended_at = $6, result_bytes = $7, tables_read = $8, details = $9 WHERE executions.ended_at IS NULL",
      {execution.id, execution.workgroup.Arn(), execution.serial, execution.token, execution.writes, execution.ended_at,
       execution.result_bytes, Join(execution.tables_read, " "), Details(execution), execution.owner, execution.node});
}

std::optional<Execution> Find(db::Transaction& txn, const std::string& id) { return FindWhere(txn, "id = $1", id); }

std::optional<Execution> FindByToken(db::Transaction& txn, const std::string& token) {
  return FindWhere(txn, "token = $1", token);
}

std::vector<Execution> Unfinished(db::Transaction& txn, const std::string& node) {
  std::vector<Execution> executions;
  for (db::Row& row : txn.Query(
           fmt::format("{}ended_at IS NULL AND (node = $1 OR node NOT IN (SELECT id FROM nodes))", kSelect), {node})) {
    executions.push_back(ReadRow(row));
  }
  return executions;
}

void AskToStop(db::Transaction& txn, const std::string& id) {
  txn.Execute("UPDATE executions SET stop_asked = 1 WHERE id = $1 AND ended_at IS NULL", {id});
}

std::vector<std::string> AskedToStop(db::Transaction& txn, const std::string& node) {
  std::vector<std::string> ids;
  for (db::Row& row :
       txn.Query("SELECT id FROM executions WHERE ended_at IS NULL AND node = $1 AND stop_asked = 1", {node})) {
    ids.push_back(row.Text());
  }
  return ids;
}

}  // namespace execution_rows
}  // namespace firn::sql

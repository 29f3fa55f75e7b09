#include "maintenance/request_rows.h"

#include <algorithm>

#include "iceberg/codec/expression_text.h"
#include "platform/base/error.h"
#include "platform/base/json_writer.h"

namespace firn::maintenance {

std::string Wishes::Print() const {
  JsonWriter out;
  out.BeginObject().Member("dry_run", dry_run).Member("purge", purge);
  if (expire_older_than) out.Member("expire_older_than_ms", expire_older_than->count());
  if (part != Part::kAll) {
    out.Member("part", static_cast<int>(part)).Member("filter", iceberg::PrintExpression(filter));
    out.Member("target_file_bytes", target_file_bytes);
  }
  return out.EndObject().TakeText();
}

Wishes Wishes::Read(const Json& json) {
  constexpr Millis kLongest = std::chrono::years(1000);
  json.AllowOnly({"dry_run", "purge", "expire_older_than_ms"});
  Wishes wishes{.dry_run = json.GetOr<bool>("dry_run"), .purge = json.GetOr<bool>("purge")};
  if (const std::optional<Json> age = json.Find("expire_older_than_ms")) {
    wishes.expire_older_than = Millis(age->As<int64_t>());
    if (*wishes.expire_older_than < Millis(0) || *wishes.expire_older_than > kLongest) {
      age->Reject("must be from 0 to 1,000 years");
    }
    if (wishes.purge) age->Reject("means nothing for a purge");
  }
  return wishes;
}

namespace request_rows {
namespace {

Wishes ReadStored(const Json& json) {
  if (!json.Find("part")) return Wishes::Read(json);
  const std::optional<int64_t> age_ms = json.Optional<int64_t>("expire_older_than_ms");
  return {.dry_run = json.Get<bool>("dry_run"),
          .expire_older_than = age_ms ? std::optional(Millis(*age_ms)) : std::nullopt,
          .part = static_cast<Wishes::Part>(json.Get<int32_t>("part")),
          .filter = iceberg::ReadExpression(json.Get<std::string_view>("filter")),
          .target_file_bytes = json.Optional<int64_t>("target_file_bytes")};
}

std::optional<Request> SelectOne(db::Transaction& txn, std::string_view condition, db::Parameters parameters) {
  constexpr std::string_view kSelect =
      "SELECT id, table_arn, progress, ended_at, wishes, runs FROM maintenance_requests WHERE ";
  std::optional<db::Row> row = txn.QueryOne(std::string(kSelect).append(condition), parameters);
  if (!row) return std::nullopt;
  Request request{.id = row->Text(),
                  .table = catalog::TableArn::Parse(row->Text()),
                  .progress = row->Text(),
                  .ended = row->OptionalTime().has_value()};
  const JsonDocument wishes(row->Text());
  const JsonDocument runs(row->Text());
  request.wishes = ReadStored(wishes.root());
  for (const Json& run : runs.root().Items()) request.runs.push_back(Run::Read(run));
  return request;
}

}  // namespace

void Insert(db::Transaction& txn, const Request& request, Instant now) {
  txn.Execute("DELETE FROM maintenance_requests WHERE ended_at < $1", {now - std::chrono::days(1)});
  std::vector<db::Row> waiting =
      txn.Query("SELECT asked_at FROM maintenance_requests WHERE table_id = $1 AND ended_at IS NULL ORDER BY asked_at",
                {request.table.id});
  if (std::ssize(waiting) >= kMaxWaiting) {
    Fail(Code::kBusy, "{} requests to maintain this table are waiting already", kMaxWaiting);
  }
  // The time is its place in the queue, so it follows the others' even if the clock has been set back.
  const Instant asked_at = waiting.empty() ? now : std::max(now, waiting.back().Time() + Millis(1));
  txn.Execute("INSERT INTO maintenance_requests VALUES ($1, $2, $3, $4, '', '[]', $5, NULL)",
              {request.id, request.table.id, request.table.ToString(), request.wishes.Print(), asked_at});
}

std::optional<Request> Find(db::Transaction& txn, const std::string& id) { return SelectOne(txn, "id = $1", {id}); }

std::optional<Request> OldestWaiting(db::Transaction& txn, const catalog::TableId& table) {
  return SelectOne(txn, "table_id = $1 AND ended_at IS NULL ORDER BY asked_at LIMIT 1", {table});
}

void Update(db::Transaction& txn, const Request& request, Instant now) {
  JsonWriter runs;
  runs.BeginArray();
  for (const Run& run : request.runs) runs.Raw(run.Print());
  txn.Execute(
      "UPDATE maintenance_requests SET progress = $2, runs = $3, ended_at = $4 WHERE id = $1 AND ended_at IS NULL",
      {request.id, request.progress, runs.EndArray().TakeText(), request.ended ? std::optional(now) : std::nullopt});
}

}  // namespace request_rows
}  // namespace firn::maintenance

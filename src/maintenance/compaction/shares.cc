#include "maintenance/compaction/shares.h"

#include <thread>

#include "maintenance/run.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"
#include "platform/base/log.h"
#include "platform/base/random.h"

namespace firn::maintenance::shares {
namespace {

constexpr Millis kLookEvery{200};

std::string PrintTask(const CompactionOptions& options, const Share& share) {
  JsonWriter out;
  out.BeginObject().Member("strategy", static_cast<int32_t>(options.strategy));
  out.Member("target_file_bytes", options.target_file_bytes).BeginArray("groups");
  for (const NamedGroup& group : share) {
    out.BeginObject().Member("files", group.files).Member("spec", group.output_spec);
    out.Member("only_merges", group.only_merges).EndObject();
  }
  return out.EndArray().EndObject().TakeText();
}

Outcome DoTask(const Subject& subject, const std::string& task, size_t memory_bytes) {
  const JsonDocument document(task);
  const Json json = document.root();
  CompactionOptions options{.strategy = static_cast<Strategy>(json.Get<int32_t>("strategy")),
                            .target_file_bytes = json.Get<int64_t>("target_file_bytes"),
                            .memory_bytes = memory_bytes,
                            .thorough = true};
  Share& share = options.share.emplace();
  for (const Json& group : json.ItemsOf("groups")) {
    share.push_back({group.Get<std::vector<std::string>>("files"), group.Get<iceberg::SpecId>("spec"),
                     group.Get<bool>("only_merges")});
  }
  catalog::HostedTable table = subject.Host();
  Outcome outcome = Compact(table, options, subject.catalog.context.clock, subject.report);
  Log line(LogLevel::kInfo, "compacted a share");
  line.With("table", subject.table.Arn().ToString()).With("files_before", outcome.before.files);
  return outcome;
}

// A worker that has one of them then fails at its fence.
void Clear(db::Transaction& txn, const catalog::TableId& table) {
  for (db::Row& row : txn.Query("DELETE FROM compaction_shares WHERE table_id = $1 RETURNING id", {table}))
    jobs::Withdraw(txn, {kJobKind, row.Text()}, Instant::max());
}

void Collect(db::Transaction& txn, const catalog::TableId& table, std::vector<Outcome>& outcomes) {
  for (db::Row& row : txn.Query(
           "DELETE FROM compaction_shares WHERE table_id = $1 AND outcome IS NOT NULL RETURNING outcome", {table})) {
    const JsonDocument document(row.Text());
    outcomes.push_back(Run::Read(document.root()).outcome);
  }
}

// Takes a share that nobody is working on.
std::optional<std::string> TakeOne(db::Transaction& txn, const Subject& subject) {
  for (db::Row& row : txn.Query("SELECT id FROM compaction_shares WHERE table_id = $1", {subject.table.id})) {
    const std::string id = row.Text();
    if (!jobs::Withdraw(txn, {kJobKind, id}, subject.Now())) continue;
    return txn.Query("DELETE FROM compaction_shares WHERE id = $1 RETURNING task", {id}).at(0).Text();
  }
  return std::nullopt;
}

}  // namespace

std::vector<Outcome> ShareOut(const Subject& subject, const CompactionOptions& options, const std::vector<Share>& all) {
  db::Database& database = subject.catalog.context.database;
  const catalog::TableId& table = subject.table.id;
  database.Write([&](db::Transaction& txn) {
    subject.fence(txn);
    Clear(txn, table);
    for (const Share& share : all) {
      const std::string id = NewUuid();
      txn.Execute("INSERT INTO compaction_shares VALUES ($1, $2, $3, NULL)", {id, table, PrintTask(options, share)});
      jobs::Wake(txn, {kJobKind, id}, subject.Now());
    }
  });
  std::vector<Outcome> outcomes;
  Subject own = subject;
  own.report = [&](auto&&... /*of the share*/) { subject.report("shares", outcomes.size(), all.size()); };
  try {
    while (outcomes.size() < all.size()) {
      subject.report("shares", outcomes.size(), all.size());
      const std::optional<std::string> task = database.Write([&](db::Transaction& txn) {
        subject.fence(txn);
        Collect(txn, table, outcomes);
        return TakeOne(txn, subject);
      });
      if (task) outcomes.push_back(DoTask(own, *task, options.memory_bytes));
      if (!task && outcomes.size() < all.size()) std::this_thread::sleep_for(kLookEvery);
    }
  } catch (const Error&) {
    database.Write([&](db::Transaction& txn) {
      subject.fence(txn);
      Clear(txn, table);
    });
    throw;
  }
  return outcomes;
}

void Perform(catalog::Catalog& catalog, const jobs::Attempt& attempt, size_t memory_bytes) {
  const std::string& id = attempt.lease.job.subject;
  std::string task;
  const auto table = catalog.context.database.Read([&](db::Transaction& txn) -> std::optional<catalog::TableRecord> {
    auto row = txn.QueryOne("SELECT task, table_id FROM compaction_shares WHERE id = $1 AND outcome IS NULL", {id});
    if (!row) return std::nullopt;
    task = row->Text();
    return catalog::table_rows::FindById(txn, catalog::TableId(row->Text()));
  });
  if (!table) return;
  const Subject subject{.catalog = catalog,
                        .table = *table,
                        .fence = [&](db::Transaction& txn) { jobs::Fence(txn, attempt.lease); },
                        .report = [&](auto&&... /*progress*/) { attempt.CheckGoesOn(); }};
  const Run run{.outcome = DoTask(subject, task, memory_bytes)};
  catalog.context.database.Write([&](db::Transaction& txn) {
    subject.fence(txn);
    txn.Execute("UPDATE compaction_shares SET outcome = $2 WHERE id = $1", {id, run.Print()});
  });
}

}  // namespace firn::maintenance::shares

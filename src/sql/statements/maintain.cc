#include <thread>

#include "iceberg/data/write/settings.h"
#include "iceberg/model/properties.h"
#include "maintenance/maintenance.h"
#include "sql/statements/erasure.h"
#include "sql/statements/handlers.h"
#include "sql/statements/planner.h"
#include "sql/statements/properties.h"

// OPTIMIZE and VACUUM are requests to maintenance, so they take turns with the table's automatic steps.
namespace firn::sql::statements {
namespace {

using maintenance::Outcome;
using maintenance::Wishes;

constexpr int kMaxCompactions = 5;
constexpr Millis kLongestPause{100};

// One outcome for each step.
std::vector<Outcome> Await(const Context& context, const catalog::TableId& table, const Wishes& wishes) {
  const std::string id = context.maintenance.Ask(context.caller, table, wishes);
  maintenance::Request request;
  for (Millis pause{2}; !request.ended; pause = std::min(pause + (pause / 2), kLongestPause)) {
    try {
      context.CheckGoesOn();
    } catch (const Error&) {
      context.maintenance.Withdraw(context.caller, id);
      throw;
    }
    std::this_thread::sleep_for(pause);
    // It is the statement's own request, so following it takes no further right.
    const auto find = [&](db::Transaction& txn) { return maintenance::request_rows::Find(txn, id); };
    request = context.catalog.context.database.Read(find).value();
  }
  std::vector<Outcome> outcomes;
  for (const maintenance::Run& run : request.runs) {
    if (run.failure) Refuse("ICEBERG_MAINTENANCE_ERROR", {}, "{} failed: {}", NameOf(run.step), *run.failure);
    outcomes.push_back(run.outcome);
  }
  return outcomes;
}

iceberg::Expression FilterOf(Planner& planner, const Name& table, const Expr& where) {
  const Select select{.items = {{.value = Expr()}}, .from = Source{.at = table.at, .name = table}, .where = where};
  const Translated query = planner.Translate({.at = table.at, .select = std::make_shared<const Select>(select)});
  const TableRead& read = query.reads.at(0);
  if (query.reads.size() > 1 || (read.filter.op == iceberg::Expression::Op::kTrue && !read.filter_is_exact)) {
    Refuse("NOT_SUPPORTED", where.at, "OPTIMIZE can choose files only by comparing columns with constants");
  }
  return read.filter;
}

std::pair<catalog::TableId, Wishes> PlanOptimize(Context& context, const Optimize& optimize) {
  Planner planner(context);
  const catalog::Pin& target = planner.Target(optimize.table);
  const StringMap& properties = target.version->metadata.properties;
  iceberg::CheckWritesPlainParquet(properties, iceberg::kWriteFormatProperty);
  Wishes wishes{.part = Wishes::Part::kCompaction};
  if (optimize.where) wishes.filter = FilterOf(planner, optimize.table, *optimize.where);
  if (properties.contains(kTargetSizeProperty)) {
    wishes.target_file_bytes = iceberg::ReadParquetSettings(properties).target_file_bytes;
  }
  return {target.table.id, std::move(wishes)};
}

Millis SnapshotAge(const Context& context, const catalog::Pin& table) {
  constexpr Millis kLongest = std::chrono::years(1000);
  const Millis usual =
      std::chrono::hours(context.maintenance.StatusOf(table.table).configuration.snapshots.max_age_hours);
  const Millis age(iceberg::property::Integer(table.version->metadata.properties, kSnapshotAgeProperty, usual.count()));
  if (age < Millis(0)) Refuse("INVALID_TABLE_PROPERTY", {}, "{} must be at least 0", kSnapshotAgeProperty);
  return std::min(age, kLongest);
}

}  // namespace

void Run(Context& context, const Optimize& optimize) {
  const auto [table, wishes] = PlanOptimize(context, optimize);
  std::vector<std::string> lines;
  for (int tries = 1;; ++tries) {
    const Outcome outcome = Await(context, table, wishes).at(0);
    lines.push_back(fmt::format("Replaced {} files of {} bytes with {} of {} bytes", outcome.before.files,
                                outcome.before.bytes, outcome.after.files, outcome.after.bytes));
    if (outcome.note.empty()) break;
    if (tries == kMaxCompactions) Fail(Code::kConflict, "OPTIMIZE is not complete: {}", outcome.note);
  }
  context.Print("report", lines);
}

void Run(Context& context, const Vacuum& vacuum) {
  const catalog::TableRecord record = Planner(context).Target(vacuum.table).table;
  catalog::CheckWritable(record);
  // No pin may last, as it would keep the very files that are to go.
  const Millis age = SnapshotAge(context, context.catalog.pins.Hold(record));
  ForgetRemovedFiles(context, record, context.now - age);
  const std::vector<Outcome> outcomes =
      Await(context, record.id, {.expire_older_than = age, .part = Wishes::Part::kCleanUp});

  const maintenance::Amount& erased = outcomes.at(1).before;
  std::vector<std::string> lines = {fmt::format("Expired {} snapshots", outcomes.at(0).snapshots_removed),
                                    fmt::format("Erased {} files of {} bytes", erased.files, erased.bytes)};
  for (const Outcome& outcome : outcomes) {
    if (!outcome.note.empty()) lines.push_back("Note: " + outcome.note);
  }
  for (const std::string& holder : HoldersOfOldRows(context, record))
    lines.push_back("Old rows may remain in " + holder);
  context.Print("report", lines);
}

}  // namespace firn::sql::statements

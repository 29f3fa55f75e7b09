#include "catalog/hosted_table.h"
#include "sql/statements/handlers.h"
#include "sql/statements/planner.h"
#include "sql/statements/properties.h"
#include "sql/statements/row_changes.h"

// UPDATE, DELETE and MERGE.
namespace firn::sql::statements {
namespace {

using iceberg::Expression;
using std::chrono::steady_clock;

constexpr int kMaxTries = 8;
constexpr int kTriesBeforeHoldingOff = 2;
// Other writers are made to wait only for a statement whose last try was this quick.
constexpr Millis kQuickTry{5000};

template <typename Body>
constexpr Use kUseOf = std::is_same_v<Body, Delete> ? Use::kDelete : Use::kUpdate;

size_t IndexOfTarget(const Plan& plan) {
  std::vector<size_t> found;
  for (size_t i = 0; i < plan.reads.size(); ++i) {
    const auto is_task = [&](size_t column) { return plan.reads[i].table.fields[column].name == kTaskName; };
    if (std::ranges::any_of(plan.query.reads[i].columns, is_task)) found.push_back(i);
  }
  FIRN_CHECK(found.size() == 1);
  return found[0];
}

// Subqueries and the source of a MERGE may read the table too.
Expression RowsRead(const Plan& plan, const catalog::Pin& target) {
  std::vector<Expression> filters;
  for (size_t i = 0; i < plan.reads.size(); ++i) {
    const Binding& table = plan.reads[i].table;
    if (table.pin == &target && !table.snapshot) filters.push_back(plan.query.reads[i].filter);
  }
  return Expression::Or(std::move(filters));
}

// Fails with kConflict, having changed nothing, if what it read is out of date.
template <typename Body>
void Try(Context& context, const Body& body, std::string_view operation, catalog::HostedTable& table,
         const catalog::TableId& id) {
  Planner planner(context);
  const catalog::Pin& target = planner.Target(body.table, kUseOf<Body>);
  if (target.table.id != id) Refuse("ICEBERG_COMMIT_ERROR", {}, "The table was replaced while the statement ran");
  const iceberg::TableMetadata& metadata = target.version->metadata;
  const ChangeQuery query = QueryOf(body, context.Qualified(body.table), metadata);
  Plan plan = planner.Prepare(query.query, &query.result);
  if (context.explains) return PrintPlan(context, plan);

  const ChangeMode mode = ChangeModeOf(metadata, operation);
  Draft draft(context, table, metadata, metadata.format_version >= 3);
  if (const iceberg::SnapshotRef* main = metadata.FindRef(iceberg::kMainBranch)) {
    draft.edit().read_snapshot = main->snapshot_id;
  }
  if (mode.serializable) draft.edit().read_filter = RowsRead(plan, target);

  RowChanges changes(context, draft, table.files(), metadata);
  const size_t index = IndexOfTarget(plan);
  const TableRead& read = plan.query.reads[index];
  std::vector<iceberg::FileTask>& tasks = plan.reads[index].files.tasks;
  if (std::is_same_v<Body, Delete> && read.filter_is_exact) changes.RemoveWhole(tasks, read.filter);
  if (std::is_same_v<Body, Merge> || !tasks.empty()) {
    const auto result = planner.Run(plan, &query.result);
    while (const iceberg::Batch batch = result->Next()) changes.Take(batch, query.actions);
  }
  changes.Finish(tasks, mode.copy_on_write, std::is_same_v<Body, Delete>);
  draft.Commit();
  context.report.update_count = changes.count();
}

// Running again is safe, as a try that failed has shown nothing to anybody.
template <typename Body>
void Change(Context& context, const Body& body, std::string_view operation) {
  const catalog::TableRecord record = context.Admit(body.table, catalog::Kind::kTable, kUseOf<Body>).record;
  catalog::HostedTable table(context.catalog, record, context.caller);
  bool holds_off = false;
  for (int tries = 1;; ++tries) {
    const std::shared_ptr<void> turn = holds_off ? table.HoldOffWriters() : nullptr;
    const auto began = steady_clock::now();
    try {
      return Try(context, body, operation, table, record.id);
    } catch (const Error& error) {
      if (error.code() != Code::kConflict) throw;
      if (tries == kMaxTries) throw error.Within(fmt::format("other writers came first {} times", tries));
    }
    holds_off = tries >= kTriesBeforeHoldingOff && steady_clock::now() - began < kQuickTry;
  }
}

}  // namespace

void Run(Context& context, const Update& update) { Change(context, update, "update"); }
void Run(Context& context, const Delete& deletion) { Change(context, deletion, "delete"); }
void Run(Context& context, const Merge& merge) { Change(context, merge, "merge"); }

}  // namespace firn::sql::statements

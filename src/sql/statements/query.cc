#include <arrow/record_batch.h>

#include "sql/statements/handlers.h"
#include "sql/statements/planner.h"

namespace firn::sql::statements {

void Run(Context& context, const Query& query) {
  Planner planner(context);
  const Plan plan = planner.Prepare(query);
  std::vector<OutputColumn>& columns = context.report.columns = plan.query.columns;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].name.empty()) columns[i].name = fmt::format("_col{}", i);
  }
  if (!context.explains || context.session.rehearses) context.report.tables_read = planner.TableIds();
  if (context.explains) return PrintPlan(context, plan);

  const auto rows = planner.Run(plan);
  context.sink.Begin(columns);
  while (const iceberg::Batch batch = rows->Next()) context.sink.Write(batch);
}

void Analyze(Context& context, const Query& query) {
  const auto began = std::chrono::steady_clock::now();
  Planner planner(context);
  const Plan plan = planner.Prepare(query);
  int64_t count = 0;
  for (const auto rows = planner.Run(plan); const iceberg::Batch batch = rows->Next();) count += batch->num_rows();
  const Millis time = std::chrono::round<Millis>(std::chrono::steady_clock::now() - began);

  std::vector<std::string> lines = LinesOf(context, plan);
  lines.push_back(fmt::format("Rows: {}", count));
  lines.push_back(fmt::format("Bytes scanned: {}", context.report.bytes_scanned));
  lines.push_back(
      fmt::format("Time: {} ms, of which planning {} ms", time.count(), context.report.planning_time.count()));
  context.Print("Query Plan", lines);
}

}  // namespace firn::sql::statements

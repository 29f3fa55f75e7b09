#include "catalog/hosted_table.h"
#include "sql/statements/columns.h"
#include "sql/statements/draft.h"
#include "sql/statements/handlers.h"
#include "sql/statements/planner.h"

namespace firn::sql::statements {

void Run(Context& context, const Insert& insert) {
  Planner planner(context);
  const catalog::Pin& target = planner.Target(insert.table, Use::kInsert);
  const iceberg::TableMetadata& metadata = target.version->metadata;
  const std::vector<iceberg::Field>& fields = metadata.CurrentSchema().fields;

  iceberg::Schema given;
  Sources sources(fields.size());
  for (const size_t column : GetColumns(fields, insert.columns)) {
    sources[column] = static_cast<int>(given.fields.size());
    given.fields.push_back(fields[column]);
    given.fields.back().required = false;
  }
  const Plan plan = planner.Prepare(insert.query, &given);
  if (context.explains) return PrintPlan(context, plan);

  catalog::HostedTable table(context.catalog, target.table, context.caller);
  Draft draft(context, table, metadata, false);
  context.report.update_count = draft.WriteAll(*planner.Run(plan, &given), sources);
  draft.Commit();
}

}  // namespace firn::sql::statements

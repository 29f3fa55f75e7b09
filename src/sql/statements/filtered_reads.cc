#include "sql/cells/fence.h"
#include "sql/statements/planner.h"

// How the planner reads a table of which the caller may see only a part. The query is translated as if the table had
// only the visible columns, and a second query, behind a fence, gives it the visible cells.
namespace firn::sql::statements {
namespace {

iceberg::Expression BothFilters(const TableRead& use, const Translated& visible) {
  return iceberg::Expression::And({use.filter, visible.reads.at(0).filter});
}

}  // namespace

// It has no hidden columns, as paths and positions tell of other rows.
Relation Planner::BindVisible(Binding binding, const Admission& admission, const Name& name) {
  context_.filtered = true;
  const std::vector<catalog::grants::Cells> whole(1);
  binding.fields = binding.cells.emplace(binding.metadata.CurrentSchema(), admission.cells.value_or(whole)).Fields();
  if (binding.fields.empty()) {
    access::Enforce(context_.caller, "lakeformation:GetDataAccess", admission.record.Arn().AsResource(),
                    {.reason = fmt::format("because no grant covers a column of '{}'", TextOf(name))});
  }
  const size_t count = binding.fields.size();
  Relation relation = Bind(std::move(binding), count);
  const VisibleCells& cells = bindings_.back().cells.value();
  for (RelationColumn& column : relation.columns) {
    // What files hold in such a column is not what the query sees, so it must not choose among them.
    if (column.field && cells.Masks(column.field->id)) column.field.reset();
  }
  return relation;
}

Read Planner::PrepareVisible(const TableRead& use, const Binding& table) {
  std::vector<iceberg::FieldId> columns;
  columns.reserve(use.columns.size());
  for (const size_t column : use.columns) columns.push_back(table.fields[column].id);
  Translated visible;
  try {
    visible = table.cells.value().Select(columns, Given());
  } catch (const Error& error) {
    if (error.code() != Code::kInvalid) throw;
    context_.CheckGoesOn();
    // The cause would quote the filter.
    Refuse("PERMISSION_DENIED", use.name.at, "A data cell filter no longer fits '{}'", TextOf(use.name));
  }
  return {table, job_.Plan(table.pin->table, table.metadata, {table.snapshot, BothFilters(use, visible)}), visible};
}

std::string Planner::SelectVisible(const TableRead& use, const Read& read) {
  const Binding& table = read.table;
  const Translated& visible = read.visible.value();
  const iceberg::Schema& schema = table.metadata.CurrentSchema();
  iceberg::Schema projection;
  for (const size_t column : visible.reads.at(0).columns) projection.fields.push_back(schema.fields[column]);
  const int64_t bytes_before = job_.bytes_scanned();
  const std::string scan =
      job_.Scan(table.pin->table, table.metadata, projection, read.files.tasks, BothFilters(use, visible));
  withheld_bytes_ += job_.bytes_scanned() - bytes_before;
  return Fenced(visible.Text({Narrowed(scan, projection.fields, use.filter)}), visible.columns);
}

}  // namespace firn::sql::statements

#pragma once

#include <deque>
#include <map>
#include <set>

#include "sql/cells/visible_cells.h"
#include "sql/engine/engine.h"
#include "sql/statements/system_table.h"

namespace firn::sql::statements {

// Hidden columns of every table. The first is not UTF-8, so that only Firn's own trees can name it.
inline constexpr std::string_view kTaskName = "\xFF";
inline constexpr std::string_view kPositionName = "$pos";
inline constexpr std::string_view kRowIdName = "$row_id";  // From format version 3.

// What a name in a query stands for: a system table, or a table as of some time.
struct Binding {
  std::vector<iceberg::Field> fields;  // Of the Relation's columns.
  std::optional<SystemTable> system;
  const catalog::Pin* pin = nullptr;
  iceberg::TableMetadata metadata;              // Its current schema is that of the time.
  std::optional<iceberg::SnapshotId> snapshot;  // Absent for the head.
  std::optional<VisibleCells> cells;            // Unless the caller may read all of it.
};

struct Read {
  const Binding& table;
  iceberg::ScanPlan files;
  std::optional<Translated> visible;  // With `cells`: what stands between the files and the query.
};

struct Plan {
  Translated query;
  std::vector<Read> reads;  // One for each of the query's.
};

// One try at a statement that reads rows. It sees each table in one version, whose files stay while it lives.
class Planner final : public Relations {
 public:
  explicit Planner(Context& context);

  // The table that the statement changes. Without a use, the caller needs the right to make any commit.
  const catalog::Pin& Target(const Name& name, std::optional<Use> use = std::nullopt);

  // With `stored_as`, the result is converted as for storing it in these fields.
  Translated Translate(const Query& query, const iceberg::Schema* stored_as = nullptr);
  // Also finds the files to read.
  Plan Prepare(const Query& query, const iceberg::Schema* stored_as = nullptr);
  // With a schema, in the forms of iceberg::ToArrow. The result must not outlive the planner.
  std::unique_ptr<iceberg::BatchSource> Run(const Plan& plan, const iceberg::Schema* schema = nullptr);

  std::vector<std::string> TableIds() const;
  bool HasExpanded(const Name& view) const { return views_.contains(view.parts); }

  Relation Resolve(const Name& name, const AsOf& as_of) override;

 private:
  const catalog::Pin& Hold(const Name& name, const catalog::TableRecord& record);
  Relation Bind(Binding binding, size_t visible);
  Relation BindSystem(std::optional<SystemTable> table, const Name& name, const AsOf& as_of);
  Relation BindTable(const Admission& admission, const Name& name, const AsOf& as_of);
  QueryContext Given();
  std::string Select(const TableRead& use, const Read& read);

  // In filtered_reads.cc.
  Relation BindVisible(Binding binding, const Admission& admission, const Name& name);
  Read PrepareVisible(const TableRead& use, const Binding& table);
  std::string SelectVisible(const TableRead& use, const Read& read);

  Context& context_;
  std::map<std::vector<std::string>, catalog::Pin> pins_;  // By qualified name.
  std::vector<catalog::Pin*> newly_held_;  // By the latest translation. The caller may rely on those from before.
  std::set<std::vector<std::string>> views_;
  std::deque<Binding> bindings_;  // By handle.
  Job job_;
  int64_t withheld_bytes_ = 0;  // Those scanned behind filters, which would tell of hidden rows.
};

// The lines of EXPLAIN.
std::vector<std::string> LinesOf(const Context& context, const Plan& plan);
void PrintPlan(const Context& context, const Plan& plan);

}  // namespace firn::sql::statements

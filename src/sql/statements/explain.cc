#include <array>
#include <set>

#include "catalog/storage/table_files.h"
#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/model/value_text.h"
#include "iceberg/ops/snapshot_builder.h"
#include "sql/statements/columns.h"
#include "sql/statements/planner.h"

namespace firn::sql::statements {
namespace {

using Op = iceberg::Expression::Op;

std::string_view WordsOf(const iceberg::Expression& filter) {
  static constexpr auto kWords =
      std::to_array<std::pair<Op, std::string_view>>({{Op::kTrue, "true"},
                                                      {Op::kFalse, "false"},
                                                      {Op::kAnd, " AND "},
                                                      {Op::kOr, " OR "},
                                                      {Op::kIsNull, "IS NULL"},
                                                      {Op::kNotNull, "IS NOT NULL"},
                                                      {Op::kIsNan, "IS NAN"},
                                                      {Op::kNotNan, "IS NOT NAN"},
                                                      {Op::kLess, "<"},
                                                      {Op::kLessOrEqual, "<="},
                                                      {Op::kGreater, ">"},
                                                      {Op::kGreaterOrEqual, ">="},
                                                      {Op::kIn, "IN"},
                                                      {Op::kNotIn, "NOT IN"},
                                                      {Op::kStartsWith, "STARTS WITH"},
                                                      {Op::kNotStartsWith, "DOES NOT START WITH"}});
  if (filter.values.size() == 1 && filter.op == Op::kIn) return "=";
  if (filter.values.size() == 1 && filter.op == Op::kNotIn) return "<>";
  return std::ranges::find(kWords, filter.op, &std::pair<Op, std::string_view>::first)->second;
}

std::string FilterText(const iceberg::Expression& filter, const iceberg::Schema& schema) {
  std::vector<std::string> parts;
  parts.reserve(filter.children.size() + filter.values.size());
  for (const iceberg::Expression& child : filter.children) {
    parts.push_back(child.children.size() > 1 ? "(" + FilterText(child, schema) + ")" : FilterText(child, schema));
  }
  if (filter.op == Op::kAnd || filter.op == Op::kOr) return Join(parts, WordsOf(filter));
  const iceberg::Field* column = schema.Find(filter.field);
  if (column == nullptr || filter.op == Op::kTrue || filter.op == Op::kFalse) return std::string(WordsOf(filter));
  for (const iceberg::Value& value : filter.values) {
    const std::string text = FormatValue(value, column->type);
    parts.push_back(column->type.kind == iceberg::TypeKind::kString ? "'" + text + "'" : text);
  }
  std::string text = fmt::format("{} {}", DottedName(schema, filter.field), WordsOf(filter));
  if (parts.empty()) return text;
  return parts.size() == 1 ? text + " " + parts[0] : fmt::format("{} ({})", text, Join(parts, ", "));
}

// Planning does not count the files of the manifests that it skips.
int64_t CountDataFiles(iceberg::FileIo& io, const iceberg::Snapshot& snapshot) {
  int64_t count = 0;
  for (const iceberg::ManifestFile& listed : ReadManifestList(io, snapshot)) {
    if (listed.holds_deletes) continue;
    const iceberg::ManifestFile manifest = WithCounts(io, listed);
    count += int64_t{manifest.added.files.value_or(0)} + manifest.existing.files.value_or(0);
  }
  return count;
}

void DescribeFiles(const Context& context, const TableRead& use, const Read& read, std::vector<std::string>& lines) {
  const iceberg::TableMetadata& table = read.table.metadata;
  const iceberg::Snapshot* snapshot =
      read.table.snapshot ? table.FindSnapshot(*read.table.snapshot) : HeadOf(table, std::string(iceberg::kMainBranch));
  if (use.filter.op != Op::kTrue) lines.push_back("  Filter: " + FilterText(use.filter, table.CurrentSchema()));
  if (snapshot != nullptr) lines.push_back(fmt::format("  Snapshot: {}", snapshot->id));

  int64_t rows = 0;
  int64_t bytes = 0;
  std::set<iceberg::SharedEntry> deletes;
  for (const iceberg::FileTask& task : read.files.tasks) {
    rows += task.data.file.record_count;
    bytes += task.data.file.size_bytes;
    deletes.insert(task.deletes.begin(), task.deletes.end());
  }
  catalog::TableFiles io(context.catalog.context.store, read.table.pin->table);
  const int64_t kept = std::ssize(read.files.tasks);
  const int64_t all = snapshot != nullptr ? CountDataFiles(io, *snapshot) : 0;
  lines.push_back(
      fmt::format("  Manifests: {} kept, {} pruned", read.files.manifests_read, read.files.manifests_pruned));
  lines.push_back(fmt::format("  Files: {} kept, {} pruned", kept, all - kept));
  lines.push_back(fmt::format("  In the kept files: {} rows, {} bytes, {} delete files", rows, bytes, deletes.size()));
}

}  // namespace

std::vector<std::string> LinesOf(const Context& context, const Plan& plan) {
  std::vector<std::string> lines;
  for (size_t i = 0; i < plan.reads.size(); ++i) {
    const TableRead& use = plan.query.reads[i];
    const Read& read = plan.reads[i];
    std::vector<std::string> columns;
    for (const size_t column : use.columns) {
      if (const std::string& name = read.table.fields[column].name; name != kTaskName) columns.push_back(name);
    }
    lines.push_back("Scan " + TextOf(use.name));
    lines.push_back("  Columns: " + (columns.empty() ? "none" : Join(columns, ", ")));
    if (read.table.cells) lines.emplace_back("  Limited by Lake Formation");
    if (!read.table.system && !read.table.cells) DescribeFiles(context, use, read, lines);
  }
  if (lines.empty()) lines.emplace_back("No table is read");
  return lines;
}

void PrintPlan(const Context& context, const Plan& plan) {
  if (!context.session.rehearses) context.Print("Query Plan", LinesOf(context, plan));
}

}  // namespace firn::sql::statements

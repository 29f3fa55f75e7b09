#include <unistd.h>

#include <algorithm>

#include "app/config.h"
#include "cli/tables/commands.h"
#include "cli/tables/common.h"
#include "client/session.h"
#include "iceberg/data/row_printer.h"
#include "iceberg/data/table_reader.h"
#include "iceberg/ops/refs.h"

namespace firn::cli {
namespace {

using iceberg::RowFormat;
using iceberg::Schema;
using iceberg::SnapshotId;
using iceberg::TableMetadata;

struct Request {
  client::TablePath table;
  RowFormat format;
  std::optional<std::string> snapshot;
  std::optional<int64_t> as_of_ms;
  std::vector<std::string> columns;
  int64_t limit;
};

RowFormat ReadFormat(const Arguments& arguments) {
  const bool spreadsheet = arguments.Has("spreadsheet");
  const std::string name = arguments.Find("format").value_or(spreadsheet ? "csv" : "jsonl");
  if (name != "jsonl" && name != "csv") Fail(Code::kInvalid, "--format is jsonl or csv, not \"{}\"", Excerpt(name));
  if (name == "csv" && arguments.Has("json")) Fail(Code::kInvalid, "--json cannot print CSV");
  if (name == "jsonl" && spreadsheet) Fail(Code::kInvalid, "--spreadsheet is for CSV");
  if (spreadsheet) return RowFormat::kSpreadsheetCsv;
  return name == "csv" ? RowFormat::kCsv : RowFormat::kJsonLines;
}

Request Read(const Arguments& arguments) {
  const auto limit = arguments.Has("limit") ? ParseInteger(arguments.Get("limit")) : INT64_MAX;
  if (!limit || *limit < 0) Fail(Code::kInvalid, "--limit takes a number of rows");
  if (arguments.Has("snapshot") && arguments.Has("as-of")) Fail(Code::kInvalid, "give --snapshot or --as-of, not both");
  return {client::TablePath::Parse(arguments.Get("TABLE")),
          ReadFormat(arguments),
          arguments.Find("snapshot"),
          ReadAsOf(arguments),
          arguments.All("columns"),
          *limit};
}

std::optional<SnapshotId> ChooseSnapshot(const TableMetadata& table, const Request& request) {
  if (request.snapshot) return iceberg::ResolveSnapshot(table, *request.snapshot);
  if (request.as_of_ms) return iceberg::SnapshotAsOf(table, *request.as_of_ms);
  return std::nullopt;
}

// A branch is still written to, so it has the table's schema, as in every engine.
const Schema& ChooseSchema(const TableMetadata& table, const Request& request, std::optional<SnapshotId> snapshot) {
  const iceberg::SnapshotRef* ref = request.snapshot ? table.FindRef(*request.snapshot) : nullptr;
  if (!snapshot || (ref != nullptr && !ref->is_tag)) return table.CurrentSchema();
  const iceberg::Snapshot* chosen = table.FindSnapshot(*snapshot);
  const Schema* schema = chosen != nullptr && chosen->schema_id ? table.FindSchema(*chosen->schema_id) : nullptr;
  return schema != nullptr ? *schema : table.CurrentSchema();
}

Schema Project(const Schema& schema, const std::vector<std::string>& lists) {
  if (lists.empty()) return schema;
  const auto find = [&](std::string_view name) {
    return std::ranges::find(schema.fields, name, &iceberg::Field::name);
  };
  Schema projection{.id = schema.id};
  for (const std::string& list : lists) {
    // A column's own name may hold a comma.
    const auto names = find(list) != schema.fields.end() ? std::vector<std::string_view>{list} : Split(list, ',');
    for (const std::string_view name : names) {
      const auto field = find(name) != schema.fields.end() ? find(name) : find(Trim(name));
      if (field == schema.fields.end()) {
        std::vector<std::string> known;
        known.reserve(schema.fields.size());
        for (const iceberg::Field& other : schema.fields) known.push_back(other.name);
        Fail(Code::kInvalid, "there is no column \"{}\"; there are {}", Excerpt(name), Join(known, ", "));
      }
      if (projection.Find(field->id) != nullptr) Fail(Code::kInvalid, "--columns names {} twice", field->name);
      projection.fields.push_back(*field);
    }
  }
  return projection;
}

int Cat(const Request& request) {
  client::Session session(app::ProcessEnvironment());
  const TableMetadata table = session.Open(request.table)->Load();
  const std::optional<SnapshotId> snapshot = ChooseSnapshot(table, request);
  const Schema schema = Project(ChooseSchema(table, request, snapshot), request.columns);
  iceberg::ScanPlan plan = iceberg::PlanScan(session.files(), table, {.snapshot = snapshot});
  const auto batches = iceberg::ReadTasks(session.files(), table, schema, std::move(plan.tasks));

  const iceberg::RowPrinter printer(schema, request.format);
  if (!Print(printer.Header())) return kSucceeded;
  Progress progress;
  const bool rows_are_seen = isatty(STDOUT_FILENO) == 1;
  for (int64_t printed = 0; printed < request.limit;) {
    const iceberg::Batch batch = batches->Next();
    if (!batch) break;
    const auto [text, rows] = printer.Print(batch, request.limit - printed);
    if (!Print(text)) break;
    printed += rows;
    if (!rows_are_seen) progress.Show("Printed " + Count(printed, "row"));
  }
  return kSucceeded;
}

}  // namespace

Command CatCommand() {
  using enum Option::Kind;
  return {
      "cat",
      "Print a table's rows",
      "Values are exact: decimals are JSON strings, and bytes are hex. In CSV, null is an empty field and the empty "
      "string is \"\". An old snapshot or a tag is read with the schema of its time.\n\n"
      "Example: firn cat lake.shop.orders --format csv --columns id,total --limit 10",
      {TableOption(),
       {kValue, "format", "jsonl or csv", "FORMAT", "jsonl"},
       {kSwitch, "json", "The same as --format jsonl"},
       {kSwitch, "spreadsheet", "CSV with a byte-order mark, and ' before text that would run as a formula"},
       {kValue, "snapshot", "Read this snapshot, branch or tag", "ID|REF"},
       {kValue, "as-of", "Read the table as it was then; UTC unless a zone is given", "TIME"},
       {kRepeated, "columns", "Only these columns, in this order", "NAME,..."},
       {kValue, "limit", "Stop after this many rows", "ROWS"}},
      ReadThenAct<Read, Cat>};
}

}  // namespace firn::cli

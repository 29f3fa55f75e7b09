#include "ingest/files/load.h"

#include "app/config.h"
#include "cli/tables/commands.h"
#include "cli/tables/common.h"
#include "client/session.h"
#include "platform/base/json_writer.h"

namespace firn::cli {
namespace {

constexpr const char* kWords = "FILES_AND_TABLE";

constexpr const char* kDetails =
    "All files go into one commit; after an error nothing is committed. The format, encoding, delimiter, header and "
    "the spelling of numbers and dates are found in each file. Where a file is ambiguous, the error names the option "
    "that settles it. No value is rounded.\n\n"
    "Columns match by name, as given or in snake_case. A column that the table lacks is an error; one that a file "
    "lacks gets its default, or null.\n\n"
    "Examples:\n"
    "firn load orders.csv lake.shop.orders --create\n"
    "firn load 2026-*.jsonl.gz lake.shop.events\n"
    "firn load umsatz.csv lake.shop.sales --decimal comma --null n/a\n\n"
    "Exit status: 0 on success, 1 if the load failed, 2 for wrong usage.";

struct Request {
  std::vector<std::string> paths;
  client::TablePath table;
  ingest::LoadOptions options;
  bool create = false;
  bool json = false;
};

Request Read(const Arguments& arguments) {
  std::vector<std::string> words = arguments.All(kWords);
  if (words.size() < 2)
    Fail(Code::kInvalid, "give the files and then the table: firn load FILE... BUCKET.NAMESPACE.TABLE");
  if (arguments.Has("type") && !arguments.Has("create")) Fail(Code::kInvalid, "--type needs --create");
  client::TablePath table = client::TablePath::Parse(words.back());
  words.pop_back();
  return {std::move(words), std::move(table), ingest::LoadOptions::Read(arguments.values), arguments.Has("create"),
          arguments.Has("json")};
}

bool Exists(iceberg::TableHandle& table) {
  try {
    table.Load();
    return true;
  } catch (const Error& error) {
    if (error.code() != Code::kNoSuchTable) throw;
    return false;
  }
}

std::string AsJson(const Request& request, const ingest::LoadReport& report, bool created) {
  JsonWriter out;
  out.BeginObject().Member("table", request.table.ToString()).Member("created", created).Member("rows", report.rows);
  report.snapshot ? out.Member("snapshot_id", *report.snapshot) : out.Key("snapshot_id").Null();
  out.Member("data_files", report.data_files).Member("data_bytes", report.data_bytes).BeginArray("columns");
  for (const iceberg::Field& field : report.schema.fields) {
    out.BeginObject().Member("name", field.name).Member("type", field.type.Name()).EndObject();
  }
  return out.EndArray().Member("notes", report.notes).EndObject().TakeText() + "\n";
}

std::string AsText(const Request& request, const ingest::LoadReport& report, bool created) {
  std::string text;
  if (created) {
    text = fmt::format("Created {} with {}:\n", request.table.ToString(),
                       Count(std::ssize(report.schema.fields), "column"));
    for (const iceberg::Field& field : report.schema.fields)
      text += fmt::format("  {:<24} {}\n", field.name, field.type.Name());
  }
  return text + fmt::format("Loaded {} from {} into {}.\n", Count(report.rows, "row"),
                            Count(std::ssize(request.paths), "file"), request.table.ToString());
}

ingest::LoadReport Run(const Request& request, client::Session& session, bool create) {
  Progress progress;
  ingest::LoadRequest load{.options = request.options};
  for (const std::string& path : request.paths) {
    load.files.emplace_back(path == "-" ? "/dev/stdin" : path, path == "-" ? "standard input" : path);
  }
  load.on_progress = [&](const ingest::LoadProgress& state) {
    const std::string part = fmt::format("{:.0f}% of {}", 100 * state.fraction_read, state.file);
    progress.Show(state.surveying ? "Surveyed " + part : fmt::format("Read {}, {}", part, Count(state.rows, "row")));
  };
  const SystemClock clock;
  if (!create) return ingest::LoadIntoTable(load, *session.Open(request.table), clock);
  return ingest::LoadIntoNewTable(load, [&](const auto& table) { return session.Stage(request.table, table); }, clock);
}

int Load(const Request& request) {
  client::Session session(app::ProcessEnvironment());
  const bool create = !Exists(*session.Open(request.table));
  if (create && !request.create) {
    Fail(Code::kNoSuchTable, "the table {} does not exist; --create makes it", request.table.ToString());
  }
  const ingest::LoadReport report = Run(request, session, create);
  if (!request.json) {
    for (const std::string& note : report.notes) Complain("note: " + note);
  }
  Print(request.json ? AsJson(request, report, create) : AsText(request, report, create));
  return kSucceeded;
}

}  // namespace

Command LoadCommand() {
  using enum Option::Kind;
  return {"load",
          "Append CSV, TSV, JSON Lines or Parquet files to a table",
          kDetails,
          {{kPositionals, kWords,
            "The files, which may be gzipped, or - for standard input; then BUCKET.NAMESPACE.TABLE", ""},
           {kSwitch, "create", "Create the table if it does not exist, with types that fit all rows"},
           {kRepeated, "type", "The type of a new table's column, such as price=decimal(9,2)", "COLUMN=TYPE"},
           {kRepeated, "ignore", "Leave out this column of the files", "COLUMN"},
           {kRepeated, "null", "Read this text as null, such as n/a", "TEXT"},
           {kValue, "format", "csv, tsv, jsonl or parquet", "FORMAT"},
           {kValue, "encoding", "Such as shift_jis or windows-1251", "NAME"},
           {kValue, "delimiter", "One character, or tab", "CHAR"},
           {kSwitch, "no-quotes", "Read quotes as ordinary characters"},
           {kValue, "header", "The line that names the columns; with none, they go by position", "LINE|none"},
           {kValue, "totals", "What to do with a last row that starts with Total", "skip|keep"},
           {kValue, "decimal", "The mark before decimals", "point|comma"},
           {kValue, "date-order", "How to read 01/02/2024; also allows years of two digits", "dmy|mdy|ymd"},
           {kValue, "timezone", "UTC, or an offset such as +09:00, for times that state none", "OFFSET"},
           JsonOption()},
          ReadThenAct<Read, Load>};
}

}  // namespace firn::cli

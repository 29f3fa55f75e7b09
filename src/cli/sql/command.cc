#include "cli/command.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>

#include "app/config.h"
#include "cli/sql/line_editor.h"
#include "cli/sql/runner.h"
#include "cli/sql/script.h"
#include "cli/tables/common.h"

namespace firn::cli {
namespace {

using Outcome = StatementRunner::Outcome;

constexpr int kInterrupted = 130;

struct Request {
  std::optional<std::string> query;
  StatementRunner::Settings settings;
};

ResultFormat ReadFormat(const Arguments& arguments) {
  const bool json = arguments.Has("json");
  const bool spreadsheet = arguments.Has("spreadsheet");
  const char* implied = json ? "jsonl" : "table";
  const ResultFormat format = ParseResultFormat(arguments.Find("format").value_or(spreadsheet ? "csv" : implied));
  if (json && format != ResultFormat::kJsonLines) Fail(Code::kInvalid, "--json goes with no other format");
  if (spreadsheet && format != ResultFormat::kCsv) Fail(Code::kInvalid, "--spreadsheet is for CSV");
  return spreadsheet ? ResultFormat::kSpreadsheetCsv : format;
}

Request Read(const Arguments& arguments) {
  client::QueryContext context{.workgroup = arguments.Find("workgroup").value_or("primary"),
                               .database = arguments.Find("database")};
  if (const auto catalog = arguments.Find("catalog")) context.catalog = CatalogFor(*catalog);
  return {arguments.Find("QUERY"), {std::move(context), ReadFormat(arguments), arguments.Has("timing")}};
}

// Stops at the first that does not succeed.
Outcome RunWhole(Script& script, StatementRunner& runner, bool at_end) {
  while (const std::optional<std::string> statement = script.Next(at_end)) {
    if (const Outcome outcome = runner.Run(*statement); outcome != Outcome::kDone) return outcome;
  }
  return Outcome::kDone;
}

Outcome RunInput(StatementRunner& runner) {
  Script script;
  std::array<char, 64 << 10> block;
  while (true) {
    const ssize_t count = read(STDIN_FILENO, block.data(), block.size());
    if (count < 0) FailWithErrno("read", "standard input");
    script.Add({block.data(), static_cast<size_t>(count)});
    const Outcome outcome = RunWhole(script, runner, count == 0);
    if (outcome != Outcome::kDone || count == 0) return outcome;
  }
}

std::optional<std::string> HistoryFile(const StringMap& environment) {
  constexpr std::string_view kName = "firn/sql-history";
  if (environment.contains("XDG_STATE_HOME")) return fmt::format("{}/{}", environment.at("XDG_STATE_HOME"), kName);
  if (environment.contains("HOME")) return fmt::format("{}/.local/state/{}", environment.at("HOME"), kName);
  return std::nullopt;
}

void Converse(StatementRunner& runner, LineEditor& editor) {
  using enum LineEditor::Ending;
  std::fputs("Statements end with a semicolon. \\help lists the commands.\n", stderr);
  Script script;
  std::string entry;
  while (true) {
    const std::string name = Printable(runner.database().value_or("firn"), /*keeps_layout=*/false);
    const auto [ending, text] = editor.Read(entry.empty() ? name + "> " : fmt::format("{:>{}}> ", "-", name.size()));
    if (ending != kEntered) std::fputs("\n", stderr);
    if (ending == kEndOfInput) return;
    if (entry.empty() && (text == "exit\n" || text == "quit\n")) return;
    script.Add(text);
    entry += text;
    const Outcome outcome = ending == kEntered ? RunWhole(script, runner, /*at_end=*/false) : Outcome::kCancelled;
    if (outcome == Outcome::kQuit) return;
    if (outcome == Outcome::kDone && !script.IsBlank()) continue;
    if (ending == kEntered && !HasOnly(entry, " \t\n")) editor.Remember(entry.substr(0, entry.size() - 1));
    script.Clear();
    entry.clear();
  }
}

int Sql(const Request& request) {
  const StringMap environment = app::ProcessEnvironment();
  const bool interactive = !request.query && isatty(STDIN_FILENO) == 1;
  StatementRunner::Settings settings = request.settings;
  settings.timing = settings.timing || interactive;
  StatementRunner runner(environment, std::move(settings));
  if (interactive) {
    LineEditor editor(HistoryFile(environment));
    Converse(runner, editor);
    return kSucceeded;
  }
  Script script;
  script.Add(request.query.value_or(""));
  const Outcome outcome = request.query ? RunWhole(script, runner, /*at_end=*/true) : RunInput(runner);
  if (outcome == Outcome::kCancelled) return kInterrupted;
  return outcome == Outcome::kError ? kFailed : kSucceeded;
}

}  // namespace

Command SqlCommand() {
  using enum Option::Kind;
  return {"sql",
          "Run SQL, or open a shell for it",
          "Without QUERY it reads standard input, which on a terminal opens the shell. Statements end with semicolons, "
          "and the first that fails ends the run. Ctrl-C cancels.\n\n"
          "Example: firn sql --catalog lake --database shop 'SELECT count(*) FROM orders'",
          {{kOptionalPositional, "QUERY", "One statement or several"},
           {kValue, "catalog", "A table bucket, or AwsDataCatalog", "NAME", "AwsDataCatalog"},
           {kValue, "database", "The namespace for names that have none", "NAME", "default"},
           {kValue, "workgroup", "Athena's workgroup", "NAME", "primary"},
           {kValue, "format", "table, csv or jsonl", "FORMAT", "table"},
           {kSwitch, "json", "The same as --format jsonl"},
           {kSwitch, "spreadsheet", "CSV with a byte-order mark, and ' before text that would run as a formula"},
           {kSwitch, "timing", "Report rows and time on standard error, as the shell does"}},
          ReadThenAct<Read, Sql>};
}

}  // namespace firn::cli

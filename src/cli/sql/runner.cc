#include "cli/sql/runner.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include "catalog/default_catalog.h"
#include "cli/sql/interrupts.h"
#include "cli/tables/common.h"

namespace firn::cli {
namespace {

using Outcome = StatementRunner::Outcome;

constexpr std::string_view kHelp = R"(A statement ends with a semicolon. Ctrl-C cancels it, and Ctrl-D leaves.
  USE [CATALOG.]DATABASE;   where names are looked up; a catalog is a table bucket, or AwsDataCatalog
  \format table|csv|jsonl   how rows are printed
  \help                     this text
  \quit                     leave
)";

double SecondsSince(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::string Size(int64_t bytes) {
  constexpr std::array kUnits = {"KiB", "MiB", "GiB", "TiB"};
  if (bytes < 1024) return Count(bytes, "byte");
  double size = static_cast<double>(bytes) / 1024;
  size_t unit = 0;
  for (; size >= 1024 && unit + 1 < kUnits.size(); ++unit) size /= 1024;
  return fmt::format("{:.1f} {}", size, kUnits.at(unit));
}

std::string Unquoted(std::string_view name) {
  name = Trim(name);
  const bool quoted = name.size() > 2 && name.front() == name.back() && HasOnly(name.substr(0, 1), "\"`");
  return std::string(quoted ? name.substr(1, name.size() - 2) : name);
}

void Report(std::string_view failure) { Complain(Printable(failure, /*keeps_layout=*/true)); }

}  // namespace

std::string CatalogFor(std::string_view name) {
  if (EqualsIgnoringCase(name, catalog::kDefaultCatalog) || name.find('/') != std::string_view::npos) {
    return std::string(name);
  }
  return fmt::format("{}/{}", catalog::kTableBucketsCatalog, name);
}

Outcome StatementRunner::Run(const std::string& statement) {
  const size_t space = std::min(statement.find_first_of(" \t\r\n"), statement.size());
  const std::string word = AsciiLower(statement.substr(0, space));
  try {
    if (!word.starts_with('\\') && word != "use" && word != "exit" && word != "quit") return Execute(statement);
    return Obey(word, Trim(std::string_view(statement).substr(std::min(space + 1, statement.size()))));
  } catch (const Error& error) {
    Report(error.what());
    return Outcome::kError;
  }
}

Outcome StatementRunner::Obey(std::string_view command, std::string_view argument) {
  if (command == "use") {
    Use(argument);
  } else if (command == "\\format") {
    settings_.format = ParseResultFormat(argument);
  } else if (command == "\\help" || command == "\\?") {
    Print(kHelp);
  } else if (command == "\\quit" || command == "\\q" || !command.starts_with('\\')) {
    return Outcome::kQuit;
  } else {
    Fail(Code::kInvalid, "{} is not a command; \\help lists them", Excerpt(command));
  }
  return Outcome::kDone;
}

void StatementRunner::Use(std::string_view name) {
  if (name.empty()) Fail(Code::kInvalid, "USE takes [CATALOG.]DATABASE");
  client::QueryContext context = settings_.context;
  const auto [first, second] = SplitOnce(name, '.');
  if (!second.empty()) context.catalog = CatalogFor(Unquoted(first));
  context.database = AsciiLower(Unquoted(second.empty() ? first : second));
  athena_.CheckDatabase(context.catalog.value_or(std::string(catalog::kDefaultCatalog)), *context.database);
  settings_.context = std::move(context);
}

Outcome StatementRunner::Execute(const std::string& statement) {
  const Interrupts interrupts;
  const auto start = std::chrono::steady_clock::now();
  const std::string id = athena_.Start(statement, settings_.context);
  const client::QueryStatus status = Await(id);
  const double seconds = SecondsSince(start);
  if (!status.reason.empty()) Report(status.reason);
  if (status.state != "SUCCEEDED") return status.state == "CANCELLED" ? Outcome::kCancelled : Outcome::kError;

  const std::string summary = PrintResult(id, status);
  if (settings_.timing) {
    const std::string scanned = status.bytes_scanned > 0 ? fmt::format(", {} scanned", Size(status.bytes_scanned)) : "";
    std::fputs(fmt::format("{} in {:.3f} s{}\n", summary, seconds, scanned).c_str(), stderr);
  }
  return Interrupts::Seen() ? Outcome::kCancelled : Outcome::kDone;
}

// After Ctrl-C it still waits for the end, because a statement that had committed succeeds.
client::QueryStatus StatementRunner::Await(const std::string& id) const {
  const auto start = std::chrono::steady_clock::now();
  Progress progress;
  for (bool stopped = false;;) {
    if (Interrupts::Seen() && !std::exchange(stopped, true)) athena_.Stop(id);
    client::QueryStatus status = athena_.Poll(id);
    if (status.Ended()) return status;
    progress.Show(fmt::format("{} for {:.0f} s", status.state == "QUEUED" ? "Queued" : "Running", SecondsSince(start)));
  }
}

std::string StatementRunner::PrintResult(const std::string& id, const client::QueryStatus& status) const {
  client::ResultPage page = athena_.Results(id, std::nullopt);
  if (page.columns.empty()) return "Done";
  const bool as_table = settings_.format == ResultFormat::kTable;
  ResultPrinter printer(page.columns, as_table && status.is_listing ? ResultFormat::kLines : settings_.format);
  if (page.update_count) {
    std::string summary = Count(*page.update_count, "row") + " changed";
    if (!as_table) Print(printer.Print({{std::to_string(*page.update_count)}}));
    if (as_table && !settings_.timing) Print(summary + "\n");
    return summary;
  }
  if (status.has_header && !page.rows.empty()) page.rows.erase(page.rows.begin());
  for (int64_t rows = 0;; page = athena_.Results(id, page.next_token)) {
    rows += std::ssize(page.rows);
    const bool has_reader = Print(printer.Print(page.rows));
    if (!page.next_token) return Count(rows, "row");
    if (!has_reader || Interrupts::Seen()) return "The first " + Count(rows, "row");
  }
}

}  // namespace firn::cli

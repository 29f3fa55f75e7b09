#pragma once

#include <string>

#include "cli/sql/result_printer.h"
#include "client/athena.h"

namespace firn::cli {

// A table bucket's name, or a catalog's as Athena spells it.
std::string CatalogFor(std::string_view name);

// Runs statements and the shell's own commands, and prints what comes of them.
class StatementRunner {
 public:
  enum class Outcome { kDone, kError, kCancelled, kQuit };

  struct Settings {
    client::QueryContext context;
    ResultFormat format = ResultFormat::kTable;
    bool timing = false;
  };

  StatementRunner(const StringMap& environment, Settings settings)
      : athena_(environment), settings_(std::move(settings)) {}

  // A failure is printed.
  Outcome Run(const std::string& statement);

  const std::optional<std::string>& database() const { return settings_.context.database; }

 private:
  Outcome Obey(std::string_view command, std::string_view argument);
  void Use(std::string_view name);
  Outcome Execute(const std::string& statement);
  client::QueryStatus Await(const std::string& id) const;
  // Returns a summary, such as "3 rows".
  std::string PrintResult(const std::string& id, const client::QueryStatus& status) const;

  client::Athena athena_;
  Settings settings_;
};

}  // namespace firn::cli

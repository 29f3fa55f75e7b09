#include <CLI/CLI.hpp>

#include "cli/command.h"
#include "cli/completion.h"
#include "cli/tables/commands.h"
#include "sql/engine/worker/run.h"

namespace firn::cli {
namespace {

std::vector<Command> AllCommands();

Command CompletionCommand() {
  return {"completion",
          "Print the script that completes these commands in a shell",
          "Use it as: source <(firn completion bash)",
          {{Option::Kind::kPositional, "SHELL", "bash, zsh or fish"}},
          [](const Arguments& arguments) {
            std::fputs(CompletionScript(arguments.Get("SHELL"), AllCommands()).c_str(), stdout);
            return kSucceeded;
          }};
}

std::vector<Command> AllCommands() {
  return {
      ServeCommand(),   EnvCommand(),      ImportCommand(),   LoadCommand(),    CatCommand(),        SqlCommand(),
      CheckCommand(),   MaintainCommand(), RollbackCommand(), UndropCommand(),  PromoteCommand(),    DemoteCommand(),
      AccountCommand(), BackupCommand(),   RestoreCommand(),  RecoverCommand(), CompletionCommand(),
  };
}

void AddOption(CLI::App& parser, const Option& option, Arguments& arguments) {
  using enum Option::Kind;
  auto& values = arguments.values;
  if (option.kind == kSwitch) {
    parser.add_flag_callback("--" + option.name, [&] { values[option.name] = {"true"}; }, option.help);
    return;
  }
  const bool required = option.kind == kPositional || option.kind == kPositionals;
  const bool positional = required || option.kind == kOptionalPositional;
  const auto store = [&](const std::vector<std::string>& given) { values[option.name] = given; };
  CLI::Option* added =
      parser.add_option_function<std::vector<std::string>>((positional ? "" : "--") + option.name, store, option.help);
  added->type_name(option.value_name)->default_str(option.fallback)->required(required);
  if (option.kind != kPositionals) added->allow_extra_args(false);
  if (option.kind != kRepeated && option.kind != kPositionals) added->expected(1)->take_last();
}

int Run(int count, char** words) {
  if (count > 1 && words[1] == sql::kWorkerCommand) sql::RunWorker({words + 2, words + count});
  CLI::App firn("Firn: a self-hosted Amazon S3 Tables.", "firn");
  firn.require_subcommand(1);
  firn.set_version_flag("--version", "firn " FIRN_VERSION);
  const std::vector<Command> commands = AllCommands();
  Arguments arguments{.program = words[0]};
  int status = kSucceeded;
  for (const Command& command : commands) {
    CLI::App* parser = firn.add_subcommand(command.name, command.summary)->footer(command.footer);
    parser->callback([&] { status = command.run(arguments); });
    for (const Option& option : command.options) AddOption(*parser, option, arguments);
  }
  try {
    firn.parse(count, words);
    return status;
  } catch (const CLI::ParseError& error) {
    return firn.exit(error) == 0 ? kSucceeded : kBadUsage;
  }
}

}  // namespace
}  // namespace firn::cli

int main(int count, char** words) {
  try {
    return firn::cli::Run(count, words);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "firn: %s\n", error.what());
    return firn::cli::kFailed;
  }
}

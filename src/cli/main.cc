#include <CLI/CLI.hpp>

#include "app/config.h"
#include "cli/server_commands.h"

namespace firn::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kBadUsage = 2;

CLI::Option* AddFlag(CLI::App& command, const std::string& name, const std::string& help, StringMap& flags) {
  const auto store = [&flags, name](const std::string& value) { flags[name] = value; };
  return command.add_option_function<std::string>("--" + name, store, help)->take_last();
}

// All the settings that have a flag, or only those named.
void AddSettings(CLI::App& command, StringMap& flags, const std::set<std::string_view>& only = {}) {
  AddFlag(command, "config", "TOML file with any of these settings", flags)->type_name("FILE");
  for (const app::Setting& setting : app::Settings()) {
    if (setting.value_name.empty() || (!only.empty() && !only.contains(setting.name))) continue;
    AddFlag(command, std::string(setting.name), std::string(setting.help), flags)
        ->type_name(std::string(setting.value_name))
        ->default_str(std::string(setting.fallback));
  }
}

int Run(int count, char** arguments) {
  CLI::App firn("Firn: a self-hosted Amazon S3 Tables.", "firn");
  firn.require_subcommand(1);
  StringMap flags;

  CLI::App* serve = firn.add_subcommand("serve", "Run the server");
  AddSettings(*serve, flags);
  serve->footer(
      "Each flag is also a variable, as FIRN_LISTEN is for --listen. The root key comes from FIRN_ROOT_ACCESS_KEY_ID "
      "and "
      "FIRN_ROOT_SECRET_ACCESS_KEY, or is generated on the first start.");
  serve->callback([&] { RunServe(arguments[0], flags); });

  CLI::App* env = firn.add_subcommand("env", "Print the export lines that point AWS clients at the local server");
  AddSettings(*env, flags, {"data", "region"});
  env->footer("Use it as: eval \"$(firn env)\"");
  env->callback([&] { RunEnv(flags); });

  try {
    firn.parse(count, arguments);
    return 0;
  } catch (const CLI::ParseError& error) {
    return firn.exit(error) == 0 ? 0 : kBadUsage;
  }
}

}  // namespace
}  // namespace firn::cli

int main(int count, char** arguments) {
  try {
    return firn::cli::Run(count, arguments);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "firn: %s\n", error.what());
    return firn::cli::kFailed;
  }
}

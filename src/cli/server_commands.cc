// The commands that work on a data folder.

#include <cstdio>
#include <filesystem>
#include <set>

#include "app/backup.h"
#include "app/data_folder.h"
#include "app/recovery.h"
#include "app/serve.h"
#include "cli/command.h"
#include "cli/shell.h"

namespace firn::cli {
namespace {

bool IsRepeated(std::string_view flag) { return flag == "peer"; }

// All the settings that have a flag, or only those named.
std::vector<Option> SettingOptions(const std::set<std::string_view>& only = {}) {
  std::vector<Option> options = {{Option::Kind::kValue, "config", "TOML file with any of these settings", "FILE"}};
  for (const app::Setting& setting : app::Settings()) {
    if (setting.value_name.empty() || (!only.empty() && !only.contains(setting.name))) continue;
    options.push_back({IsRepeated(setting.name) ? Option::Kind::kRepeated : Option::Kind::kValue,
                       std::string(setting.name), std::string(setting.help), std::string(setting.value_name),
                       std::string(setting.fallback)});
  }
  return options;
}

StringMap FlagsOf(const Arguments& arguments) {
  StringMap flags;
  for (const auto& [name, values] : arguments.values)
    flags.emplace(name, IsRepeated(name) ? Join(values, ",") : values.back());
  return flags;
}

std::string EnvCommandLine(const std::string& program, const StringMap& flags, const app::Config& config) {
  std::string command =
      ShellWord(program) + " env --data " + ShellWord(std::filesystem::absolute(config.data).string());
  if (const auto file = flags.find("config"); file != flags.end()) {
    command += " --config " + ShellWord(std::filesystem::absolute(file->second).string());
  }
  return command;
}

int Serve(const Arguments& arguments) {
  const StringMap flags = FlagsOf(arguments);
  const app::Config config = app::LoadConfig(flags, app::ProcessEnvironment());
  app::Serve(config, [&](const app::Addresses& addresses) {
    const std::string console = addresses.console.empty() ? "" : fmt::format("Console: {}\n", addresses.console);
    const std::string banner = fmt::format(
        "Firn is serving {}\n{}\nNext, in another terminal:\n\n  eval \"$({})\"\n  aws s3tables create-table-bucket "
        "--name lake\n\n",
        addresses.url, console, EnvCommandLine(arguments.program, flags, config));
    std::fputs(banner.c_str(), stdout);
    std::fflush(stdout);
  });
  return kSucceeded;
}

int PrintEnv(const Arguments& arguments) {
  const StringMap flags = FlagsOf(arguments);
  const app::Config config = app::LoadConfig(flags, app::ProcessEnvironment());
  const std::optional<app::Announcement> server = app::ReadAnnouncement(config.data);
  if (!server)
    Fail(Code::kInvalid, "no server has run on the folder {}; start `firn serve`, or give --data", config.data);
  const auto key = config.root_key ? config.root_key : app::ReadStoredRootKey(config.data);
  if (!key || key->access_key_id != server->access_key_id) {
    Fail(Code::kInvalid,
         "the server's root key, {}, is not the one at hand; use the same FIRN_ROOT_ variables or --config as it",
         server->access_key_id);
  }
  const std::string& region = flags.contains("region") ? config.region : server->region;
  const auto set = [](std::string_view name, std::string_view value) {
    fmt::print("export {}={}\n", name, ShellWord(value));
  };
  set("AWS_ENDPOINT_URL", server->url);
  set("AWS_REGION", region);
  set("AWS_DEFAULT_REGION", region);
  set("AWS_ACCESS_KEY_ID", key->access_key_id);
  set("AWS_SECRET_ACCESS_KEY", key->secret);
  set("AWS_EC2_METADATA_DISABLED", "true");
  return kSucceeded;
}

// The options of a command that takes a backup's folder.
std::vector<Option> WithFolder(std::vector<Option> options, const std::string& help) {
  options.push_back({Option::Kind::kPositional, "FOLDER", help});
  return options;
}

std::vector<Option> DeploymentOptions() {
  return SettingOptions({"data", "database", "storage", "storage-endpoint", "storage-region", "storage-ca-bundle",
                         "storage-tiered-class"});
}

app::Config ConfigOf(const Arguments& arguments) {
  return app::LoadConfig(FlagsOf(arguments), app::ProcessEnvironment());
}

int Backup(const Arguments& arguments) {
  const objects::Copied copied = app::Backup(ConfigOf(arguments), arguments.Get("FOLDER"));
  fmt::print("Backed up the database and {} objects ({} bytes)\n", copied.objects, copied.bytes);
  return kSucceeded;
}

int Restore(const Arguments& arguments) {
  const objects::Copied copied = app::Restore(ConfigOf(arguments), arguments.Get("FOLDER"));
  fmt::print("Restored the database and {} objects ({} bytes)\n", copied.objects, copied.bytes);
  return kSucceeded;
}

int Recover(const Arguments& arguments) {
  const bool is_whole = app::Recover(ConfigOf(arguments), [](const std::string& line) { fmt::print("{}\n", line); });
  return is_whole ? kSucceeded : kFailed;
}

}  // namespace

Command BackupCommand() {
  return {"backup", "Copy a server that keeps everything in its data folder, even while it runs",
          "The copy has the generated keys too, so keep it as safe as the data folder.",
          WithFolder(SettingOptions({"data", "cold-storage"}), "Where the copy goes; it must be new or empty"), Backup};
}

Command RestoreCommand() {
  return {"restore", "Load a backup into a new deployment of any kind",
          "Give it the settings of `firn serve`, and start no server until it has ended.",
          WithFolder(DeploymentOptions(), "What `firn backup` made"), Restore};
}

Command RecoverCommand() {
  return {"recover", "Register the store's tables again, after the database was lost",
          "Give it the settings of `firn serve`, with a new database, and start no server until it has ended.",
          DeploymentOptions(), Recover};
}

Command ServeCommand() {
  return {"serve", "Run the server",
          "Each flag is also a variable, as FIRN_LISTEN is for --listen. The root key comes from "
          "FIRN_ROOT_ACCESS_KEY_ID and FIRN_ROOT_SECRET_ACCESS_KEY, or is generated on the first start.",
          SettingOptions(), Serve};
}

Command EnvCommand() {
  return {"env", "Print the export lines that point AWS clients at the local server", "Use it as: eval \"$(firn env)\"",
          SettingOptions({"data", "region"}), PrintEnv};
}

}  // namespace firn::cli

#include "cli/server_commands.h"

#include <cstdio>
#include <filesystem>

#include "app/data_folder.h"
#include "app/serve.h"
#include "cli/shell.h"

namespace firn::cli {
namespace {

std::string EnvCommand(const std::string& program, const StringMap& flags, const app::Config& config) {
  std::string command =
      ShellWord(program) + " env --data " + ShellWord(std::filesystem::absolute(config.data).string());
  if (const auto file = flags.find("config"); file != flags.end()) {
    command += " --config " + ShellWord(std::filesystem::absolute(file->second).string());
  }
  return command;
}

}  // namespace

void RunServe(const std::string& program, const StringMap& flags) {
  const app::Config config = app::LoadConfig(flags, app::ProcessEnvironment());
  app::Serve(config, [&](const std::string& url) {
    const std::string banner = fmt::format(
        "Firn is serving {}\n\nNext, in another terminal:\n\n  eval \"$({})\"\n  aws s3tables create-table-bucket "
        "--name lake\n\n",
        url, EnvCommand(program, flags, config));
    std::fputs(banner.c_str(), stdout);
    std::fflush(stdout);
  });
}

void RunEnv(const StringMap& flags) {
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
}

}  // namespace firn::cli

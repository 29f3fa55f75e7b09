#include "client/settings.h"

#include <fcntl.h>
#include <unistd.h>

#include "platform/base/file.h"

namespace firn::client {
namespace {

constexpr size_t kMaxProfileFileBytes = 4 << 20;
constexpr std::string_view kAdvice = "for a local server, run: eval \"$(firn env)\"";

std::string Lookup(const StringMap& values, std::string_view name, const std::string& fallback = {}) {
  const auto found = values.find(name);
  return found == values.end() || found->second.empty() ? fallback : found->second;
}

// Adds the values of one profile in an INI file, and says whether the file has it.
bool ReadProfileFile(const std::string& path, std::string_view profile, StringMap& values) {
  if (access(path.c_str(), F_OK) != 0) return false;
  FileSource file(File::Open(path, O_RDONLY));
  const std::string text = ReadAll(file, kMaxProfileFileBytes);
  bool found = false;
  bool inside = false;
  bool nested = false;  // After a name without a value, indented lines are the settings of one service.
  for (const std::string_view raw : Split(text, '\n')) {
    const std::string_view line = Trim(SplitOnce(raw, '\r').first);
    if (line.empty() || line.starts_with('#') || line.starts_with(';')) continue;
    if (nested && (raw.starts_with(' ') || raw.starts_with('\t'))) continue;
    const auto [name, value] = SplitOnce(line, '=');
    nested = !line.starts_with('[') && value.empty();
    if (line.starts_with('[')) {
      std::string_view section = Trim(SplitOnce(line.substr(1), ']').first);
      ConsumePrefix(section, "profile ");
      inside = Trim(section) == profile;
      found = found || inside;
    } else if (inside) {
      values.insert_or_assign(AsciiLower(Trim(name)), std::string(Trim(value)));
    }
  }
  return found;
}

StringMap ReadProfile(const StringMap& environment) {
  const std::string name = Lookup(environment, "AWS_PROFILE", "default");
  const std::string folder = Lookup(environment, "HOME") + "/.aws/";
  const std::string config = Lookup(environment, "AWS_CONFIG_FILE", folder + "config");
  const std::string credentials = Lookup(environment, "AWS_SHARED_CREDENTIALS_FILE", folder + "credentials");
  StringMap values;
  const bool in_config = ReadProfileFile(config, name, values);
  if (!ReadProfileFile(credentials, name, values) && !in_config && name != "default") {
    Fail(Code::kInvalid, "the profile {} is in neither {} nor {}", name, config, credentials);
  }
  return values;
}

// The three parts of a key always come from one place.
aws::Signer ReadKey(const StringMap& values, std::string_view prefix, std::string (*spell)(std::string_view)) {
  const auto part = [&](std::string_view name) { return Lookup(values, spell(std::string(prefix).append(name))); };
  return {{part("access_key_id"), part("secret_access_key")}, part("session_token")};
}

bool HasKey(const aws::Signer& signer) {
  return !signer.credentials.access_key_id.empty() && !signer.credentials.secret.empty();
}

aws::Signer ReadProfileKey(const StringMap& profile) {
  for (const std::string_view name : {"role_arn", "credential_process", "sso_session", "sso_start_url"}) {
    if (!profile.contains(name)) continue;
    Fail(Code::kInvalid,
         "the profile's {} is not supported; run: eval \"$(aws configure export-credentials --format env)\"", name);
  }
  return ReadKey(profile, "aws_", AsciiLower);
}

}  // namespace

Settings ReadSettings(const StringMap& environment) {
  const StringMap profile = ReadProfile(environment);
  Settings settings{.endpoint = Lookup(environment, "AWS_ENDPOINT_URL", Lookup(profile, "endpoint_url")),
                    .ca_bundle = Lookup(environment, "AWS_CA_BUNDLE", Lookup(profile, "ca_bundle")),
                    .signer = ReadKey(environment, "aws_", AsciiUpper)};
  if (settings.endpoint.empty()) Fail(Code::kInvalid, "set AWS_ENDPOINT_URL to the server's address; {}", kAdvice);
  aws::Signer& signer = settings.signer;
  if (signer.credentials.access_key_id.empty()) signer = ReadProfileKey(profile);
  if (!HasKey(signer)) {
    Fail(Code::kInvalid, "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE; {}", kAdvice);
  }
  signer.region =
      Lookup(environment, "AWS_REGION", Lookup(environment, "AWS_DEFAULT_REGION", Lookup(profile, "region")));
  if (signer.region.empty()) Fail(Code::kInvalid, "set AWS_REGION to the table bucket's region; {}", kAdvice);
  return settings;
}

Settings ReadSourceSettings(const std::string& endpoint, const StringMap& environment) {
  const Settings own = ReadSettings(environment);
  Settings settings{endpoint, own.ca_bundle, ReadKey(environment, "firn_source_", AsciiUpper)};
  if (!HasKey(settings.signer)) {
    Fail(Code::kInvalid, "set FIRN_SOURCE_ACCESS_KEY_ID and FIRN_SOURCE_SECRET_ACCESS_KEY to a key for {}", endpoint);
  }
  settings.signer.region = Lookup(environment, "FIRN_SOURCE_REGION", own.signer.region);
  return settings;
}

}  // namespace firn::client

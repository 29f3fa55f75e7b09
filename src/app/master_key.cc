#include "app/master_key.h"

#include "access/master_key.h"

namespace firn::app {
namespace {

std::optional<access::Vault> Parse(const std::string& text, std::string_view origin) {
  try {
    return text.empty() ? std::nullopt : std::optional(access::ParseMasterKey(text));
  } catch (const Error& error) {
    throw error.Within(origin);
  }
}

}  // namespace

access::Vault OpenVault(const Config& config, const DataFolder& folder, db::Database& database) {
  const auto alone = database.Lock("master key");
  const std::string file = fmt::format("{}/{}", config.data, DataFolder::kMasterKeyFile);
  std::optional<access::Vault> vault = Parse(config.master_key, "the setting master-key");
  if (!vault) vault = Parse(folder.ReadMasterKey(), file);
  const std::optional<std::string> expected = database.Read(access::ReadFingerprint);
  if (vault && access::FingerprintOf(*vault) == expected) return *vault;

  std::optional<access::Vault> previous = Parse(config.previous_master_key, "the setting previous-master-key");
  if (previous && access::FingerprintOf(*previous) != expected) previous.reset();
  if (expected && !previous && config.lost_master_key != *expected) {
    Fail(Code::kInvalid,
         "the master key is {}: restore {}, or set FIRN_MASTER_KEY. To change the key, give the old one in "
         "FIRN_PREVIOUS_MASTER_KEY. If it is lost, --lost-master-key {} deletes every access key but the root key, and "
         "keeps all else",
         vault ? "not the one that the stored secrets are encrypted with" : "missing", file, *expected);
  }
  if (!vault) {
    const std::string made = access::NewMasterKey();
    folder.StoreMasterKey(made);
    vault = access::ParseMasterKey(made);
  }
  database.Write([&](db::Transaction& txn) { access::AdoptMasterKey(txn, *vault, previous ? &*previous : nullptr); });
  if (expected) {
    Log(LogLevel::kWarning, previous ? "the master key was changed" : "the lost master key's access keys were deleted");
  }
  return *vault;
}

}  // namespace firn::app

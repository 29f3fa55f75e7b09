#include "access/master_key.h"

#include "access/iam/key_rows.h"
#include "access/iam/revision.h"
#include "access/secret_rows.h"
#include "platform/base/encoding.h"
#include "platform/base/random.h"
#include "platform/base/text.h"

namespace firn::access {

Vault ParseMasterKey(std::string_view text) {
  std::string key = FromBase64(Trim(text)).value_or("");
  if (key.size() != Vault::kKeyBytes) {
    Fail(Code::kInvalid, "a master key is {0} bytes in base64, as `openssl rand -base64 {0}` prints", Vault::kKeyBytes);
  }
  return Vault(std::move(key));
}

std::string NewMasterKey() { return ToBase64(RandomBytes(Vault::kKeyBytes)); }

std::string FingerprintOf(const Vault& vault) { return ToHex(vault.Derive("fingerprint", "").substr(0, 8)); }

std::optional<std::string> ReadFingerprint(db::Transaction& txn) {
  return txn.Query("SELECT key_fingerprint FROM access_state").at(0).OptionalText();
}

void AdoptMasterKey(db::Transaction& txn, const Vault& vault, const Vault* previous) {
  if (previous != nullptr) {
    iam::ResealAccessKeys(txn, *previous, vault);
  } else {
    txn.Execute("DELETE FROM access_keys");
  }
  secret_rows::Reseal(txn, vault, previous);
  txn.Execute("UPDATE access_state SET key_fingerprint = $1", {FingerprintOf(vault)});
  iam::RaiseRevision(txn);
}

}  // namespace firn::access

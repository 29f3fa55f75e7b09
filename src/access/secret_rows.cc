#include "access/secret_rows.h"

#include "platform/base/encoding.h"

namespace firn::access::secret_rows {
namespace {

std::string PurposeOf(const std::string& holder) { return "secret of " + holder; }

}  // namespace

std::optional<std::string> Find(db::Transaction& txn, const Vault& vault, const std::string& holder) {
  auto row = txn.QueryOne("SELECT sealed FROM secrets WHERE holder = $1", {holder});
  return row ? vault.Open(PurposeOf(holder), FromBase64(row->Text()).value_or("")) : std::nullopt;
}

void Put(db::Transaction& txn, const Vault& vault, const std::string& holder, std::string_view secret) {
  txn.Execute("INSERT INTO secrets VALUES ($1, $2) ON CONFLICT (holder) DO UPDATE SET sealed = $2",
              {holder, ToBase64(vault.Seal(PurposeOf(holder), secret))});
}

void Remove(db::Transaction& txn, const std::string& holder) {
  txn.Execute("DELETE FROM secrets WHERE holder = $1", {holder});
}

void Reseal(db::Transaction& txn, const Vault& vault, const Vault* previous) {
  for (db::Row& row : txn.Query("SELECT holder FROM secrets")) {
    const std::string holder = row.Text();
    const std::optional<std::string> secret = previous != nullptr ? Find(txn, *previous, holder) : std::nullopt;
    secret ? Put(txn, vault, holder, *secret) : Remove(txn, holder);
  }
}

}  // namespace firn::access::secret_rows

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "access/vault.h"
#include "platform/db/database.h"

// Secrets that the server keeps for others, such as a connection's password, sealed under the master key.
namespace firn::access::secret_rows {

inline constexpr std::string_view kSchema = R"sql(
CREATE TABLE secrets (
  holder TEXT PRIMARY KEY,
  sealed TEXT NOT NULL
);
)sql";

// Nothing also if it went with a lost master key.
std::optional<std::string> Find(db::Transaction& txn, const Vault& vault, const std::string& holder);
void Put(db::Transaction& txn, const Vault& vault, const std::string& holder, std::string_view secret);
void Remove(db::Transaction& txn, const std::string& holder);
// Without the previous key they are all deleted.
void Reseal(db::Transaction& txn, const Vault& vault, const Vault* previous);

}  // namespace firn::access::secret_rows

#include "catalog/state/setting_rows.h"

namespace firn::catalog::setting_rows {

std::optional<std::string> Find(db::Transaction& txn, const std::string& resource_id, std::string_view name) {
  auto row = txn.QueryOne("SELECT value FROM settings WHERE resource_id = $1 AND name = $2", {resource_id, name});
  return row ? std::optional(row->Text()) : std::nullopt;
}

void Put(db::Transaction& txn, const std::string& resource_id, std::string_view name, std::string_view value) {
  txn.Execute("INSERT INTO settings VALUES ($1, $2, $3) ON CONFLICT (resource_id, name) DO UPDATE SET value = $3",
              {resource_id, name, value});
}

bool Remove(db::Transaction& txn, const std::string& resource_id, std::string_view name) {
  return txn.Execute("DELETE FROM settings WHERE resource_id = $1 AND name = $2", {resource_id, name}) > 0;
}

void SetUpTable(db::Transaction& txn, const std::string& table_id, const std::string& bucket_id, const StringMap& own) {
  for (const std::string_view name : {kStorageClass, kEncryption}) {
    if (const std::optional<std::string> value = Find(txn, bucket_id, name)) Put(txn, table_id, name, *value);
  }
  for (const auto& [name, value] : own) Put(txn, table_id, name, value);
}

}  // namespace firn::catalog::setting_rows

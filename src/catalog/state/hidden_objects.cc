#include "catalog/state/hidden_objects.h"

namespace firn::catalog::hidden_objects {

namespace {

// Sorts after every key with this prefix, which is empty or ends in a slash.
std::string Beyond(const std::string& prefix) {
  return prefix.empty() ? "\U0010FFFF\U0010FFFF" : prefix.substr(0, prefix.size() - 1) + "0";
}

}  // namespace

std::optional<Hiding> Find(db::Transaction& txn, const objects::ObjectPath& path) {
  auto row = txn.QueryOne("SELECT hidden_at, after_drop, erasing FROM hidden_objects WHERE bucket = $1 AND key = $2",
                          {path.bucket, path.key});
  return row ? std::optional(Hiding{row->Time(), row->Integer() != 0, row->Integer() != 0}) : std::nullopt;
}

void Hide(db::Transaction& txn, const objects::ObjectPath& path, Instant at, bool after_drop) {
  txn.Execute("INSERT INTO hidden_objects VALUES ($1, $2, $3, $4, 0) ON CONFLICT DO NOTHING",
              {path.bucket, path.key, at, after_drop});
}

bool IsHidden(db::Transaction& txn, const objects::ObjectPath& path) {
  return txn.QueryOne("SELECT 1 FROM hidden_objects WHERE bucket = $1 AND key = $2", {path.bucket, path.key})
      .has_value();
}

bool WasHiddenBeforeDrop(db::Transaction& txn, const objects::ObjectPath& path) {
  return txn
      .QueryOne("SELECT 1 FROM hidden_objects WHERE bucket = $1 AND key = $2 AND after_drop = 0",
                {path.bucket, path.key})
      .has_value();
}

bool AnyUnder(db::Transaction& txn, const objects::ObjectPath& prefix) {
  auto first = txn.QueryOne("SELECT key FROM hidden_objects WHERE bucket = $1 AND key >= $2 ORDER BY key LIMIT 1",
                            {prefix.bucket, prefix.key});
  return first && first->Text().starts_with(prefix.key);
}

void Reveal(db::Transaction& txn, const objects::ObjectPath& path) {
  txn.Execute("DELETE FROM hidden_objects WHERE bucket = $1 AND key = $2", {path.bucket, path.key});
}

void Revive(db::Transaction& txn, const objects::ObjectPath& path) {
  txn.Execute("DELETE FROM hidden_objects WHERE bucket = $1 AND key = $2 AND after_drop = 0 AND erasing = 0",
              {path.bucket, path.key});
}

void Condemn(db::Transaction& txn, const objects::ObjectPath& path, Instant at) {
  txn.Execute(
      "INSERT INTO hidden_objects VALUES ($1, $2, $3, 0, 1) ON CONFLICT (bucket, key) DO UPDATE SET hidden_at = $3, "
      "erasing = 1",
      {path.bucket, path.key, at});
}

std::vector<std::string> CondemnedUnder(db::Transaction& txn, const objects::ObjectPath& prefix) {
  std::vector<std::string> keys;
  for (db::Row& row :
       txn.Query("SELECT key FROM hidden_objects WHERE bucket = $1 AND key >= $2 AND key < $3 AND erasing = 1",
                 {prefix.bucket, prefix.key, Beyond(prefix.key)})) {
    keys.push_back(row.Text());
  }
  return keys;
}

bool ForgetErased(db::Transaction& txn, const objects::ObjectPath& path) {
  return txn.Execute("DELETE FROM hidden_objects WHERE bucket = $1 AND key = $2 AND erasing = 1",
                     {path.bucket, path.key}) > 0;
}

bool ForgetSomeUnder(db::Transaction& txn, const objects::ObjectPath& prefix) {
  return txn.Execute(
             "DELETE FROM hidden_objects WHERE bucket = $1 AND key IN (SELECT key FROM hidden_objects WHERE bucket = "
             "$1 AND key >= $2 AND key < $3 LIMIT 1000)",
             {prefix.bucket, prefix.key, Beyond(prefix.key)}) > 0;
}

void RevealThoseHiddenAfterDrop(db::Transaction& txn, const std::string& bucket) {
  txn.Execute("DELETE FROM hidden_objects WHERE bucket = $1 AND after_drop = 1", {bucket});
}

}  // namespace firn::catalog::hidden_objects

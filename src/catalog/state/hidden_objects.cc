#include "catalog/state/hidden_objects.h"

namespace firn::catalog::hidden_objects {

void Hide(db::Transaction& txn, const objects::ObjectPath& path, Instant at, bool after_drop) {
  txn.Execute("INSERT INTO hidden_objects VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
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

void RevealThoseHiddenAfterDrop(db::Transaction& txn, const std::string& bucket) {
  txn.Execute("DELETE FROM hidden_objects WHERE bucket = $1 AND after_drop = 1", {bucket});
}

}  // namespace firn::catalog::hidden_objects

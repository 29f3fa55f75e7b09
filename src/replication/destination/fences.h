#pragma once

#include <string>

#include "catalog/state/setting_rows.h"
#include "catalog/state/table_rows.h"

// A promoted bucket takes no new replicas from the buckets that were its sources.
namespace firn::replication::fences {

inline std::string SettingFor(const catalog::BucketName& source) { return "fenced " + source.Arn(); }

inline void Raise(db::Transaction& txn, const catalog::BucketId& bucket, const catalog::BucketName& source) {
  catalog::setting_rows::Put(txn, bucket.value, SettingFor(source), "");
}

inline void Lift(db::Transaction& txn, const catalog::BucketId& bucket, const catalog::BucketName& source) {
  catalog::setting_rows::Remove(txn, bucket.value, SettingFor(source));
}

inline void LiftAll(db::Transaction& txn, const catalog::BucketId& bucket) {
  txn.Execute("DELETE FROM settings WHERE resource_id = $1 AND name LIKE 'fenced %'", {bucket});
}

inline bool Stands(db::Transaction& txn, const catalog::BucketId& bucket, const catalog::BucketName& source) {
  return catalog::setting_rows::Find(txn, bucket.value, SettingFor(source)).has_value();
}

}  // namespace firn::replication::fences

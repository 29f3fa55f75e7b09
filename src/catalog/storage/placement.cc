#include "catalog/storage/placement.h"

#include "catalog/state/setting_rows.h"
#include "catalog/state/table_rows.h"
#include "catalog/warehouse.h"
#include "platform/base/json.h"

namespace firn::catalog {

objects::Placement PlacementOf(db::Transaction& txn, const std::string& resource_id, const StringMap& own) {
  StringMap settings = own;
  for (db::Row& row : txn.Query("SELECT name, value FROM settings WHERE resource_id = $1 AND name IN ($2, $3)",
                                {resource_id, setting_rows::kStorageClass, setting_rows::kEncryption})) {
    settings.insert({row.Text(), row.Text()});
  }
  objects::Placement placement{.tiered = settings[std::string(setting_rows::kStorageClass)] == "INTELLIGENT_TIERING"};
  if (const auto found = settings.find(setting_rows::kEncryption); found != settings.end()) {
    const JsonDocument document(found->second);
    const Json json = document.root();
    placement.encryption = {json.Get<std::string>("sseAlgorithm"), json.Optional<std::string>("kmsKeyArn")};
  }
  return placement;
}

objects::Placement PlacementOfBucket(db::Database& database, const std::string& bucket) {
  if (!IsWarehouseBucket(bucket)) return {};
  return database.Read([&](db::Transaction& txn) {
    const std::optional<TableRecord> table = table_rows::FindByWarehouse(txn, "s3://" + bucket);
    if (!table) return objects::Placement();
    return PlacementOf(txn, table->state == State::kStaged ? table->bucket_id.value : table->id.value);
  });
}

}  // namespace firn::catalog

#include "maintenance/configuration.h"

#include "catalog/default_catalog.h"
#include "maintenance/optimizers/settings.h"

namespace firn::maintenance {

Configuration Configuration::Read(db::Transaction& txn, const catalog::TableRecord& table) {
  if (catalog::IsDefaultCatalog(table.name.bucket) && table.kind == catalog::Kind::kTable) {
    return ConfigurationOfOptimizers(txn, table.id);
  }
  const std::string& id = table.id.value;
  Configuration configuration{
      ReadSettings<CompactionSettings>(txn, id), ReadSettings<SnapshotSettings>(txn, id),
      ReadSettings<RemovalSettings>(txn, table.bucket_id.value), ReadSettings<RecordSettings>(txn, id),
      catalog::setting_rows::Find(txn, id, catalog::setting_rows::kStorageClass) == "INTELLIGENT_TIERING"};
  if (table.replica_of) configuration.compaction.enabled = configuration.records.enabled = false;
  return configuration;
}

}  // namespace firn::maintenance

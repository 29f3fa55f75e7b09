#include "maintenance/storage/usage.h"

#include <unordered_set>

#include "catalog/references/roots.h"
#include "catalog/state/reference_rows.h"
#include "catalog/storage/table_files.h"
#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/ops/refs.h"
#include "iceberg/ops/snapshot_builder.h"
#include "maintenance/removal/eraser.h"

namespace firn::maintenance {
namespace {

int64_t SizeClass(int64_t bytes) {
  int64_t bound = 16 << 10;
  while (bound <= bytes && bound <= INT64_MAX / 4) bound *= 4;
  return bound;
}

void Count(const iceberg::DataFile& file, Usage& usage) {
  if (file.content == iceberg::Content::kData) {
    usage.data_files[SizeClass(file.size_bytes)].Add(file.size_bytes);
    usage.rows += file.record_count;
    return;
  }
  ++usage.delete_files;
  (file.content == iceberg::Content::kPositionDeletes ? usage.position_deletes : usage.equality_deletes) +=
      file.record_count;
}

class Keys {
 public:
  explicit Keys(const std::string& warehouse) : warehouse_(warehouse) {}

  void Add(std::string_view location) {
    if (auto key = catalog::NormalKeyIn(warehouse_, location)) keys_.insert(std::move(*key));
  }
  bool Has(const std::string& key) const { return keys_.contains(key); }

 private:
  const std::string& warehouse_;
  std::unordered_set<std::string> keys_;
};

Keys ReadCurrent(objects::ObjectStore& store, const catalog::Pin& pin, Usage& usage) {
  Keys live(pin.table.warehouse);
  live.Add(pin.table.metadata_location.value());
  const iceberg::TableMetadata& table = pin.version->metadata;
  const iceberg::Snapshot* head = HeadOf(table, std::string(iceberg::kMainBranch));
  if (head == nullptr) return live;
  if (head->manifest_list) live.Add(*head->manifest_list);
  catalog::TableFiles io(store, pin.table);
  for (const iceberg::ManifestFile& manifest : ReadManifestList(io, *head)) {
    live.Add(manifest.path);
    ReadManifest(io, table, manifest, [&](const iceberg::ManifestEntry& entry) {
      if (!entry.IsLive()) return;
      live.Add(entry.file.path);
      Count(entry.file, usage);
    });
  }
  return live;
}

}  // namespace

Usage MeasureUsage(catalog::Catalog& catalog, const access::Caller& caller, const catalog::TableName& name) {
  const catalog::TableRecord table = catalog.finder.Table(caller, name, catalog::Kind::kTable, catalog::kLoadActions);
  Usage usage;
  if (!table.metadata_location) return usage;
  const catalog::Pin pin = catalog.pins.Hold(table);
  const Keys live = ReadCurrent(catalog.context.store, pin, usage);
  Keys logged(table.warehouse);
  for (const auto& entry : pin.version->metadata.metadata_log) logged.Add(entry.metadata_file);
  catalog.references.CatchUp(table.id);

  const objects::ObjectPath prefix = PrefixOf(table);
  objects::ListQuery query{.bucket = prefix.bucket, .prefix = prefix.key};
  for (bool more = true; more;) {
    const objects::Listing page = catalog.context.store.List(query);
    catalog.context.database.Read([&](db::Transaction& txn) {
      for (const objects::ListEntry& entry : page.entries) {
        query.after = entry.key;
        const std::string key = catalog::NormalKey(entry.key);
        const auto bytes = static_cast<int64_t>(entry.info.value().size);
        if (live.Has(key)) {
          usage.live.Add(bytes);
        } else if (logged.Has(key) || catalog::reference_rows::IsHeld(txn, table.id, key)) {
          usage.historical.Add(bytes);
        } else {
          usage.unreferenced.Add(bytes);
        }
      }
    });
    more = page.truncated;
  }
  return usage;
}

}  // namespace firn::maintenance

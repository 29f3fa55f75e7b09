#include "maintenance/removal/survey.h"

#include "catalog/state/hidden_objects.h"
#include "catalog/state/reference_rows.h"
#include "catalog/storage/table_files.h"
#include "catalog/warehouse.h"
#include "maintenance/removal/eraser.h"

namespace firn::maintenance {

namespace hidden_objects = catalog::hidden_objects;
namespace reference_rows = catalog::reference_rows;

std::optional<std::string> FindMissingFile(const Subject& subject) {
  const std::hash<std::string> hash;
  std::vector<size_t> listed;
  VisitObjects(subject, [&](const std::vector<objects::ListEntry>& page) {
    for (const objects::ListEntry& entry : page) listed.push_back(hash(catalog::NormalKey(entry.key)));
  });
  std::ranges::sort(listed);

  const objects::ObjectPath prefix = PrefixOf(subject.table);
  std::optional<std::string> missing;
  VisitKeys(subject, reference_rows::HeldKeys, [&](const std::vector<std::string>& keys) {
    for (const std::string& key : keys) {
      if (missing || std::ranges::binary_search(listed, hash(key))) continue;
      // It may have been written and committed since the listing.
      if (!InspectOwn(subject.catalog.context.store, prefix, key)) missing = key;
    }
  });
  return missing;
}

bool WasEmptiedByClient(const Subject& subject, const catalog::TableRecord& table) {
  if (!table.metadata_location) return false;
  db::Database& database = subject.catalog.context.database;
  const objects::ObjectPath metadata = catalog::ParseLocation(*table.metadata_location);
  if (!database.Read([&](db::Transaction& txn) { return hidden_objects::IsHidden(txn, metadata); })) return false;
  try {
    subject.catalog.references.CatchUp(table.id, SnapshotProgress(subject));
  } catch (const Error& error) {
    if (!catalog::IsUnreadableFile(error)) throw;
    return false;
  }
  bool emptied = true;
  VisitObjects(subject, [&](const std::vector<objects::ListEntry>& page) {
    database.Read([&](db::Transaction& txn) {
      emptied = emptied && std::ranges::all_of(page, [&](const objects::ListEntry& entry) {
                  return hidden_objects::IsHidden(txn, {metadata.bucket, entry.key}) ||
                         !reference_rows::IsHeld(txn, table.id, catalog::NormalKey(entry.key));
                });
    });
  });
  return emptied;
}

}  // namespace firn::maintenance

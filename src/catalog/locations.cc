#include "catalog/locations.h"

#include <algorithm>

#include "catalog/default_catalog.h"
#include "catalog/state/namespace_rows.h"
#include "catalog/state/reference_rows.h"
#include "catalog/storage/folders.h"
#include "catalog/storage/table_files.h"
#include "catalog/warehouse.h"
#include "platform/base/random.h"

namespace firn::catalog {
namespace {

constexpr int kMaxDisplaced = 1000;

std::vector<TableRecord> FindDisplaced(db::Transaction& txn, const std::string& warehouse, const BucketName& bucket) {
  std::vector<TableRecord> tables = table_rows::FindAllOverlapping(txn, warehouse, kMaxDisplaced + 1);
  if (std::ssize(tables) > kMaxDisplaced) Fail(Code::kInvalid, "{} holds over {} tables", warehouse, kMaxDisplaced);
  for (const TableRecord& table : tables) {
    if (table.name.bucket.account != bucket.account) {
      Fail(Code::kAlreadyExists, "the location {} overlaps that of another account's table", warehouse);
    }
    if (table.state == State::kErasing) Fail(Code::kConflict, "the files at {} are being purged", table.warehouse);
    if (table.state != State::kLive) continue;
    Fail(Code::kAlreadyExists, "the location {} overlaps that of the table {}, {}", warehouse, table.name.ToString(),
         table.warehouse);
  }
  return tables;
}

// What was written after the drop is not the old table's, and the collector tells that by the time of release.
void InheritGarbage(db::Transaction& txn, const TableId& heir, const TableRecord& purged) {
  txn.Execute(
      "INSERT INTO released_files SELECT $1, key, 0, $3 FROM (SELECT key FROM holdings WHERE table_id = $2 UNION "
      "SELECT key FROM released_files WHERE table_id = $2) AS known WHERE true ON CONFLICT DO NOTHING",
      {heir, purged.id, purged.dropped_at.value()});
  for (const std::string& location : reference_rows::OldMetadataFiles(txn, purged.id, 0)) {
    reference_rows::NoteRelease(txn, heir, NormalKey(ParseLocation(location).key), {0, purged.dropped_at.value()});
  }
}

}  // namespace

std::string Locations::Choose(const access::Caller& caller, const TableName& name,
                              const std::optional<std::string>& wanted) const {
  std::string warehouse = WarehouseAt(wanted ? *wanted : ChooseInDatabase(name));
  CheckMayHoldTable(context_, caller, warehouse, name.bucket.account);
  context_.database.Read([&](db::Transaction& txn) { FindDisplaced(txn, warehouse, name.bucket); });
  return warehouse;
}

// A table that was renamed keeps its folder, and a dropped one is best left in peace.
std::string Locations::ChooseInDatabase(const TableName& name) const {
  return context_.database.Read([&](db::Transaction& txn) {
    const StringMap properties = namespace_rows::Get(txn, name.bucket, name.space).properties;
    const auto root = properties.find(kLocationProperty);
    if (root == properties.end()) {
      Fail(Code::kInvalid, "the table needs a location, since the database {} has none", name.space);
    }
    std::string folder = WarehouseAt(root->second) + "/" + name.name;
    if (!table_rows::FindAllOverlapping(txn, folder, 1).empty()) folder += "-" + NewUuid().substr(0, 8);
    return folder;
  });
}

std::vector<TableRecord> Locations::Vacate(TableRecord& newcomer) const {
  std::vector<TableRecord> displaced = context_.database.Read(
      [&](db::Transaction& txn) { return FindDisplaced(txn, newcomer.warehouse, newcomer.name.bucket); });
  for (TableRecord& table : displaced) {
    newcomer.has_erased = newcomer.has_erased || table.has_erased;
    if (table.state != State::kPurged) continue;
    try {
      references_.CatchUp(table.id);
      if (table.kind == Kind::kTable && table.metadata_location &&
          !AllowsCollection(ReadTableFile(context_.store, *table.metadata_location, Blame::kStore))) {
        table.state = State::kDropped;
      }
    } catch (const Error& error) {
      // Nothing can be proven about its files, so they stay.
      if (!IsUnreadableFile(error)) throw;
      table.state = State::kDropped;
    }
  }
  return displaced;
}

void InsertInPlaceOf(db::Transaction& txn, const TableRecord& newcomer, const std::vector<TableRecord>& displaced) {
  for (const TableRecord& table : FindDisplaced(txn, newcomer.warehouse, newcomer.name.bucket)) {
    if (std::ranges::count(displaced, table.id, &TableRecord::id) == 0) {
      Fail(Code::kConflict, "another table took the location {} concurrently", newcomer.warehouse);
    }
    // The newcomer needs the warehouse before it can inherit from this row.
    txn.Execute("UPDATE tables SET warehouse = id WHERE id = $1", {table.id});
  }
  table_rows::Insert(txn, newcomer);
  for (const TableRecord& table : displaced) {
    if (table.state == State::kPurged) InheritGarbage(txn, newcomer.id, table);
    table_rows::Erase(txn, table);
  }
}

}  // namespace firn::catalog

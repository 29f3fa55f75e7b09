#include "catalog/references/references.h"

#include "catalog/state/reference_rows.h"
#include "iceberg/model/properties.h"

namespace firn::catalog {
namespace {

bool HasVersion(const TableRecord& table) { return table.kind == Kind::kTable && table.metadata_location; }

TableRecord CheckPresent(std::optional<TableRecord> record) {
  if (!record || record->state == State::kErasing) Fail(Code::kNoSuchTable, "the table has been purged");
  return std::move(*record);
}

}  // namespace

bool Needs::Includes(db::Transaction& txn, const std::string& key) const {
  const std::string normal = NormalKey(key);
  return logged.contains(normal) || reference_rows::IsHeld(txn, table.id, normal);
}

void Needs::CheckStillHold(db::Transaction& txn) const {
  const std::optional<TableRecord> present = table_rows::FindById(txn, table.id);
  if (!present || present->revision != table.revision) FailAsChanged(table);
}

bool AllowsCollection(const TableVersionPtr& version) {
  return !version ||
         EqualsIgnoringCase(iceberg::property::Text(version->metadata.properties, "gc.enabled", "true"), "true");
}

TableRecord References::Present(const TableId& table) const {
  return CheckPresent(context_.database.Read([&](db::Transaction& txn) { return table_rows::FindById(txn, table); }));
}

TableRecord References::CatchUp(const TableId& table, const IndexProgress& progress) {
  const auto lock = context_.database.Lock("index " + table.value);
  TableRecord record = Present(table);
  const int64_t indexed =
      context_.database.Read([&](db::Transaction& txn) { return reference_rows::IndexedRevision(txn, table); });
  if (indexed == record.revision || !HasVersion(record)) return record;
  const TableVersionPtr version = versions_.Current(record);
  try {
    UpdateIndex(context_, record, version->metadata, Present(table).revision, progress);
  } catch (const Error& error) {
    throw error.Within(fmt::format("cannot tell which files {} needs", record.name.ToString()));
  }
  return record;
}

Needs References::Settle(const TableId& table, const IndexProgress& progress) {
  CatchUp(table, progress);
  Needs needs{.lock = finder_.LockInAnyState(table)};
  needs.table = CatchUp(table);
  const auto add = [&](std::unordered_set<std::string>& keys, const std::string& location) {
    if (auto key = NormalKeyIn(needs.table.warehouse, location)) keys.insert(std::move(*key));
  };
  if (needs.table.metadata_location) add(needs.logged, *needs.table.metadata_location);
  if (!HasVersion(needs.table)) return needs;
  needs.version = versions_.Current(needs.table);
  for (const auto& entry : needs.version->metadata.metadata_log) add(needs.logged, entry.metadata_file);
  const auto unwritten = context_.database.Read([&](db::Transaction& txn) { return journal::Locations(txn, table); });
  for (const std::string& location : unwritten) add(needs.journalled, location);
  return needs;
}

}  // namespace firn::catalog

#include "catalog/metadata/store_writer.h"

#include <algorithm>

#include "catalog/warehouse.h"
#include "iceberg/model/properties.h"
#include "platform/base/json_writer.h"

namespace firn::catalog {
namespace {

objects::ObjectPath PointerOf(const TableRecord& record) {
  const objects::ObjectPath warehouse = ParseLocation(record.warehouse);
  const std::string key = warehouse.key.empty() ? warehouse.bucket : warehouse.bucket + "/" + warehouse.key;
  return {std::string(StoreWriter::kPointerBucket), key + ".json"};
}

// A version that has already left the metadata log is named nowhere, so it is never written.
size_t OldestWanted(const journal::History& history, const TableVersion& newest) {
  const auto kept = static_cast<size_t>(
      std::max(StoreWriter::kMinVersionsWritten, iceberg::property::PreviousVersionsKept(newest.metadata.properties)));
  const size_t superseded = history.entries.size() - 1;
  return superseded - std::min(superseded, kept);
}

}  // namespace

bool StoreWriter::CatchUp(const TableId& table, size_t backlog_limit) {
  const auto lock = context_.database.Lock("files " + table.value);
  const std::optional<journal::History> history = ReadHistory(table);
  if (!history) return true;
  const std::vector<journal::Entry>& entries = history->entries;

  TableVersionPtr newest;
  size_t next = 0;
  if (!entries.empty()) {
    newest = versions_.At(*history, entries.size() - 1);
    WriteMetadataFile(context_.store, newest->location, newest->json);
    next = OldestWanted(*history, *newest);
  }
  WritePointer(history->record.warehouse);

  TableVersionPtr base;
  for (size_t written = 0; next + 1 < entries.size() && written < backlog_limit; ++written, ++next) {
    base = versions_.At(*history, next, base);
    WriteMetadataFile(context_.store, base->location, base->json);
  }
  const bool complete = next + 1 >= entries.size();
  if (complete) base = newest;

  context_.database.Write([&](db::Transaction& txn) {
    if (base) journal::AdvanceBase(txn, table, complete ? entries.back() : entries[next - 1]);
    if (complete) journal::MarkStored(txn, history->record);
  });
  if (base) cache_.PutBase(table, base);
  return complete;
}

void StoreWriter::WriteIfJournalled(const TableId& table, const objects::ObjectPath& path) {
  if (context_.store.Open(path)) return;
  const std::optional<journal::History> history = ReadHistory(table);
  if (!history) return;
  const auto entry = std::ranges::find(history->entries, path.Uri(), &journal::Entry::metadata_location);
  if (entry == history->entries.end()) return;
  const TableVersionPtr version = versions_.At(*history, static_cast<size_t>(entry - history->entries.begin()));
  WriteMetadataFile(context_.store, version->location, version->json);
}

std::optional<journal::History> StoreWriter::ReadHistory(const TableId& table) const {
  auto history = context_.database.Read([&](db::Transaction& txn) { return journal::Read(txn, table); });
  if (history && history->record.state == State::kErasing) return std::nullopt;
  return history;
}

void StoreWriter::Abandon(const TableRecord& table) {
  const auto table_lock = context_.database.Lock("files " + table.id.value);
  const auto pointer_lock = context_.database.Lock("pointer " + table.warehouse);
  context_.store.Delete(PointerOf(table), {});
}

// The owner is read under the lock, since a warehouse can pass from a dropped table to a new one.
void StoreWriter::WritePointer(const std::string& location) {
  const auto lock = context_.database.Lock("pointer " + location);
  const auto owner =
      context_.database.Read([&](db::Transaction& txn) { return table_rows::FindByWarehouse(txn, location); });
  if (!owner || owner->state == State::kErasing) return;
  const TableRecord& record = *owner;
  JsonWriter out;
  out.BeginObject().Member("arn", record.Arn().ToString()).Member("type", AsciiLower(record.Noun()));
  out.Member("namespace", record.name.space).Member("name", record.name.name);
  out.Member("dropped", record.state != State::kLive).Member("metadata-location", record.metadata_location);
  context_.store.Put(PointerOf(record), out.EndObject().TakeText() + "\n");
}

}  // namespace firn::catalog

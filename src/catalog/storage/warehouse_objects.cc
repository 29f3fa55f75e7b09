#include "catalog/storage/warehouse_objects.h"

#include <map>

#include "catalog/state/hidden_objects.h"
#include "iceberg/codec/metadata_file.h"

namespace firn::catalog {
namespace {

Error InUse(const objects::ObjectPath& path, const TableRecord& table) {
  return {Code::kAccessDenied, fmt::format("{} holds the metadata of {}, so it cannot be changed or deleted",
                                           path.Uri(), table.name.ToString())};
}

}  // namespace

bool WarehouseObjects::IsHidden(const objects::ObjectPath& path) const {
  return context_.database.Read([&](db::Transaction& txn) { return hidden_objects::IsHidden(txn, path); });
}

bool WarehouseObjects::IsStoodOn(const std::string& warehouse, const objects::ObjectPath& path) const {
  if (!iceberg::IsMetadataFileName(path.key)) return false;
  const auto owner =
      context_.database.Read([&](db::Transaction& txn) { return table_rows::FindByWarehouse(txn, warehouse); });
  return owner && (path.Uri() == owner->metadata_location || path.Uri() == owner->base_location);
}

std::optional<objects::Object> WarehouseObjects::Open(const TableRecord& table, const objects::ObjectPath& path) const {
  if (IsHidden(path)) return std::nullopt;
  if (table.HasJournal() && iceberg::IsMetadataFileName(path.key)) writer_.WriteIfJournalled(table.id, path);
  return context_.store.Open(path);
}

objects::Listing WarehouseObjects::List(const TableRecord& table, const objects::ListQuery& query) const {
  if (table.HasJournal()) writer_.CatchUpFully(table.id);
  return ListVisible(query);
}

objects::Listing WarehouseObjects::ListVisible(objects::ListQuery query) const {
  const size_t wanted = query.limit;
  const auto any_hidden_under = [&](const std::string& prefix) {
    return context_.database.Read(
        [&](db::Transaction& txn) { return hidden_objects::AnyUnder(txn, {query.bucket, prefix}); });
  };
  if (!any_hidden_under(query.prefix)) return context_.store.List(query);

  const auto is_visible = [&](const objects::ListEntry& entry) {
    if (entry.info) return !IsHidden({query.bucket, entry.key});
    return !any_hidden_under(entry.key) ||
           ListVisible({.bucket = query.bucket, .prefix = entry.key, .limit = 0}).truncated;
  };
  objects::Listing visible;
  query.limit = std::max<size_t>(wanted + 1, 200);
  for (bool more = true; more;) {
    objects::Listing page = context_.store.List(query);
    more = page.truncated;
    for (objects::ListEntry& entry : page.entries) {
      query.after = entry.key;
      if (!is_visible(entry)) continue;
      visible.truncated = visible.entries.size() == wanted;
      if (visible.truncated) return visible;
      visible.entries.push_back(std::move(entry));
    }
  }
  return visible;
}

objects::ObjectInfo WarehouseObjects::Write(const TableRecord& table, const objects::ObjectPath& path,
                                            const objects::Precondition& precondition, const Publish& publish) {
  const auto lock = Freeze(path);
  if (IsStoodOn(table.warehouse, path)) {
    precondition.Check(path, Open(table, path));
    throw InUse(path, table);
  }
  if (!IsHidden(path)) return publish(precondition);
  precondition.Check(path, std::nullopt);
  const std::optional<objects::Object> hidden = context_.store.Open(path);
  objects::ObjectInfo info = publish({});
  if (hidden && !info.upload_id.empty() && info.upload_id == hidden->info.upload_id) {
    Fail(Code::kNoSuchUpload, "the upload was completed before, and its object has since been deleted");
  }
  context_.database.Write([&](db::Transaction& txn) { hidden_objects::Reveal(txn, path); });
  return info;
}

void WarehouseObjects::Delete(const TableRecord& table, const std::string& bucket, std::vector<Deletion>& deletions) {
  // No write may come between a condition and its deletion. The map's order keeps two batches from a deadlock.
  std::map<std::string, KeyedMutex::Guard> locks;
  for (const Deletion& deletion : deletions) locks.try_emplace(objects::ObjectPath{bucket, deletion.key}.Uri());
  for (auto& [uri, lock] : locks) lock = key_locks_.Lock(uri);

  std::vector<Deletion*> present;
  for (Deletion& deletion : deletions) {
    if (deletion.failure) continue;
    try {
      const std::optional<objects::Object> object = Open(table, {bucket, deletion.key});
      deletion.precondition.Check({bucket, deletion.key}, object);
      if (object) present.push_back(&deletion);
    } catch (const Error& error) {
      deletion.failure = error;
    }
  }
  if (present.empty()) return;
  context_.database.Write([&](db::Transaction& txn) {
    const TableRecord owner = table_rows::FindByWarehouse(txn, table.warehouse).value_or(table);
    const bool dropped = owner.state == State::kDropped || owner.state == State::kPurged;
    for (Deletion* deletion : present) {
      const objects::ObjectPath path{bucket, deletion->key};
      if (!dropped && path.Uri() == owner.metadata_location) {
        deletion->failure = InUse(path, owner);
      } else {
        hidden_objects::Hide(txn, path, context_.clock.Now(), dropped);
      }
    }
  });
}

}  // namespace firn::catalog

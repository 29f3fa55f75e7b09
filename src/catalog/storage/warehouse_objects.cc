#include "catalog/storage/warehouse_objects.h"

#include <map>

#include "catalog/state/held_versions.h"
#include "catalog/state/hidden_objects.h"
#include "catalog/state/reference_rows.h"
#include "catalog/storage/table_files.h"
#include "iceberg/codec/metadata_file.h"
#include "platform/base/log.h"

namespace firn::catalog {
namespace {

constexpr size_t kMaxTablesTold = 100'000;

bool IsDropped(const TableRecord& table) { return table.state == State::kDropped || table.state == State::kPurged; }

Error InUse(const objects::ObjectPath& path, const TableRecord& table) {
  return {Code::kAccessDenied,
          fmt::format("{} is needed by {}, so it cannot be changed or deleted", path.Uri(), table.name.ToString())};
}

}  // namespace

bool WarehouseObjects::IsHidden(const objects::ObjectPath& path) const {
  return context_.database.Read([&](db::Transaction& txn) { return hidden_objects::IsHidden(txn, path); });
}

bool WarehouseObjects::IsAsStored(const objects::ObjectPath& path) const {
  return !iceberg::IsMetadataFileName(path.key) && !IsHidden(path);
}

// A commit may have named the object since it was hidden, and the index then revives it.
bool WarehouseObjects::IsDeleted(const TableRecord& table, const objects::ObjectPath& path) const {
  const auto hiding = context_.database.Read([&](db::Transaction& txn) { return hidden_objects::Find(txn, path); });
  if (!hiding) return false;
  if (hiding->erasing || hiding->after_drop || iceberg::IsMetadataFileName(path.key)) return true;
  try {
    references_.CatchUp(table.id);
  } catch (const Error&) {
    return false;  // It may be needed.
  }
  return IsHidden(path);
}

std::optional<objects::Object> WarehouseObjects::OpenEvenIfHidden(const TableRecord& table,
                                                                  const objects::ObjectPath& path) const {
  if (table.HasJournal() && iceberg::IsMetadataFileName(path.key)) writer_.WriteIfJournalled(table.id, path);
  return context_.store.Open(path);
}

std::optional<objects::Object> WarehouseObjects::Open(const TableRecord& table, const objects::ObjectPath& path) const {
  return IsDeleted(table, path) ? std::nullopt : OpenEvenIfHidden(table, path);
}

objects::Listing WarehouseObjects::List(const TableRecord& table, const objects::ListQuery& query) const {
  if (table.HasJournal()) writer_.CatchUpFully(table.id);
  if (!context_.database.Read(
          [&](db::Transaction& txn) { return hidden_objects::AnyUnder(txn, {query.bucket, query.prefix}); })) {
    return context_.store.List(query);
  }
  try {
    references_.CatchUp(table.id);
  } catch (const Error& error) {
    if (!IsUnreadableFile(error)) throw;
  }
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

Needs WarehouseObjects::Settle(const TableRecord& table) const {
  try {
    return references_.Settle(table.id);
  } catch (const Error& error) {
    if (error.code() == Code::kNoSuchTable) throw error.Within(table.warehouse, Code::kNoSuchBucket);
    if (!IsUnreadableFile(error)) throw;
    throw error.Within("no file can be changed or deleted", Code::kAccessDenied);
  }
}

objects::ObjectInfo WarehouseObjects::Write(const TableRecord& table, const objects::ObjectPath& path,
                                            const objects::Precondition& precondition, const Publish& publish) {
  KeyedMutex::Guard lock = Freeze(path);
  const bool is_new = !IsHidden(path) && !OpenEvenIfHidden(table, path);
  if (!is_new) lock.reset();
  objects::ObjectInfo info = is_new ? publish(precondition) : Replace(table, path, precondition, publish);
  lock.reset();
  NoteChange(table);
  return info;
}

objects::ObjectInfo WarehouseObjects::Replace(const TableRecord& table, const objects::ObjectPath& path,
                                              const objects::Precondition& precondition, const Publish& publish) {
  const Needs needs = Settle(table);
  const auto lock = Freeze(path);
  const std::string key = NormalKey(path.key);
  const bool hidden = IsHidden(path);
  const std::optional<objects::Object> old = OpenEvenIfHidden(needs.table, path);
  bool needed = needs.journalled.contains(key);
  context_.database.Read([&](db::Transaction& txn) {
    const auto release = reference_rows::FindRelease(txn, table.id, key);
    needed = needed || needs.Includes(txn, key) ||
             (release && (pins_.Protect(txn, table, release->revision) ||
                          held_versions::Protect(txn, table.id, release->revision)));
  });
  if (old && needed) {
    precondition.Check(path, hidden ? std::nullopt : old);
    throw InUse(path, needs.table);
  }
  context_.database.Write([&](db::Transaction& txn) { reference_rows::Forget(txn, table.id, key, path.Uri()); });
  if (!hidden) return publish(precondition);
  precondition.Check(path, std::nullopt);
  objects::ObjectInfo info = publish({});
  if (old && !info.upload_id.empty() && info.upload_id == old->info.upload_id) {
    Fail(Code::kNoSuchUpload, "the upload was completed before, and its object has since been deleted");
  }
  context_.database.Write([&](db::Transaction& txn) { hidden_objects::Reveal(txn, path); });
  return info;
}

void WarehouseObjects::Delete(const TableRecord& table, const std::string& bucket, std::vector<Deletion>& deletions) {
  try {
    // A dropped table's files are only hidden until it is restored, so they may be deleted whatever it needs.
    Hide(IsDropped(table) ? Needs{table} : Settle(table), bucket, deletions);
  } catch (const Error& error) {
    if (error.code() != Code::kAccessDenied) throw;
    for (Deletion& deletion : deletions) deletion.failure = error;
  }
  NoteChange(table);
}

void WarehouseObjects::Hide(const Needs& needs, const std::string& bucket, std::vector<Deletion>& deletions) {
  // No write may come between a condition and its deletion. The map's order keeps two batches from a deadlock.
  std::map<std::string, KeyedMutex::Guard> locks;
  for (const Deletion& deletion : deletions) locks.try_emplace(objects::ObjectPath{bucket, deletion.key}.Uri());
  for (auto& [uri, lock] : locks) lock = context_.database.Lock(uri);

  std::vector<Deletion*> present;
  for (Deletion& deletion : deletions) {
    if (deletion.failure) continue;
    try {
      const objects::ObjectPath path{bucket, deletion.key};
      const std::optional<objects::Object> object = IsHidden(path) ? std::nullopt : OpenEvenIfHidden(needs.table, path);
      deletion.precondition.Check(path, object);
      if (object) present.push_back(&deletion);
    } catch (const Error& error) {
      deletion.failure = error;
    }
  }
  if (present.empty()) return;
  const bool dropped = IsDropped(needs.table);
  context_.database.Write([&](db::Transaction& txn) {
    needs.CheckStillHold(txn);
    for (Deletion* deletion : present) {
      const objects::ObjectPath path{bucket, deletion->key};
      if (!dropped && needs.Includes(txn, path.key)) {
        deletion->failure = InUse(path, needs.table);
      } else {
        hidden_objects::Hide(txn, path, context_.clock.Now(), dropped);
      }
    }
  });
}

void WarehouseObjects::NoteChange(const TableRecord& table) const {
  std::unique_lock lock(told_mutex_);
  if (told_.size() >= kMaxTablesTold) told_.clear();
  // ExpectChanges may be called on another node.
  const Instant now = context_.clock.Now();
  Instant& told_until = told_[table.id];
  if (now < told_until) return;
  told_until = context_.database.membership().shared() ? now + std::chrono::minutes(1) : Instant::max();
  lock.unlock();
  try {
    context_.database.Write([&](db::Transaction& txn) { followers_.Tell(txn, table, Event::kFilesChanged); });
  } catch (const Error& error) {
    Log(LogLevel::kWarning, "cannot queue the clean-up of a table").With("error", error.what());
    lock.lock();
    told_.erase(table.id);
  }
}

void WarehouseObjects::ExpectChanges(const TableId& table) {
  const std::scoped_lock lock(told_mutex_);
  told_.erase(table);
}

}  // namespace firn::catalog

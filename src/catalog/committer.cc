#include "catalog/committer.h"

#include "catalog/default_catalog.h"
#include "catalog/grants/holdings.h"
#include "catalog/locations.h"
#include "catalog/receipts.h"
#include "catalog/state/glue_rows.h"
#include "catalog/state/reference_rows.h"
#include "catalog/state/setting_rows.h"
#include "catalog/state/tag_rows.h"
#include "catalog/storage/placement.h"
#include "catalog/warehouse.h"
#include "platform/base/log.h"

namespace firn::catalog {
namespace {

// Tells the collector of what it could not learn later from the table's metadata.
void NoteFiles(db::Transaction& txn, const Landing& landing) {
  const TableRecord& record = landing.record;
  reference_rows::NoteRemovedRoots(txn, record, landing.removed_roots);
  if (landing.updates) return;
  if (landing.is_new && landing.table_version) {
    const auto& log = landing.table_version->metadata.metadata_log;
    auto revision = -static_cast<int64_t>(log.size());
    for (const auto& entry : log) {
      if (!IsInWarehouse(record.warehouse, entry.metadata_file)) continue;
      reference_rows::NoteMetadataFile(txn, record.id, ParseLocation(entry.metadata_file).Uri(), revision++);
    }
  }
  reference_rows::NoteMetadataFile(txn, record.id, landing.location.value(), record.revision);
}

// The store cannot look up a table that has no row yet.
std::optional<objects::Placement> PlacementIfNew(const Context& context, const Landing& landing) {
  if (!landing.is_new || !context.store_is_remote) return std::nullopt;
  return context.database.Read(
      [&](db::Transaction& txn) { return PlacementOf(txn, landing.record.bucket_id.value, landing.settings); });
}

void Store(db::Transaction& txn, Landing& landing) {
  TableRecord& record = landing.record;
  if (landing.location) {
    record.metadata_location = landing.location;
    record.uuid = landing.uuid;
  }
  if (landing.is_new) {
    record.base_location = record.metadata_location;
    if (landing.replaces) table_rows::Erase(txn, *landing.replaces);
    landing.displaces ? InsertInPlaceOf(txn, record, *landing.displaces) : table_rows::Insert(txn, record);
    tag_rows::Merge(txn, record.id.value, landing.tags);
    setting_rows::SetUpTable(txn, record.id.value, record.bucket_id.value, landing.settings);
  } else if (landing.location) {
    if (IsDefaultCatalog(record.name.bucket) && !landing.skips_archive) version_rows::Archive(txn, record);
    table_rows::SwapPointer(txn, record, !landing.updates);
    for (const auto& [name, value] : landing.settings) setting_rows::Put(txn, record.id.value, name, value);
    if (landing.updates) journal::Append(txn, record, *landing.updates);
  }
  if (landing.location) NoteFiles(txn, landing);
}

}  // namespace

bool Journals(const Context& context, const TableRecord& table) {
  return HasOwnBucket(table.warehouse) && (!context.store_is_remote || table.HasJournal());
}

void Committer::Land(const access::Caller& caller, std::vector<Landing>& landings, Instant now,
                     const db::Database::Work& also) const {
  try {
    for (Landing& landing : landings) {
      landing.record.modified_at = now;
      landing.record.modified_by = caller.account;
      if (!landing.file_content) continue;
      WriteMetadataFile(context_.store, landing.location.value(), *landing.file_content,
                        PlacementIfNew(context_, landing));
    }
    context_.database.Write([&](db::Transaction& txn) {
      if (also) also(txn);
      for (Landing& landing : landings) {
        Store(txn, landing);
        if (landing.is_new) grants::GiveCreator(txn, caller, landing.record);
        if (!landing.removed_roots.empty()) followers_.TellRemoval(txn, landing);
        if (landing.is_new || landing.location) followers_.Tell(txn, landing.record, Event::kCommitted);
      }
      LeaveReceipt(txn, caller, now, {.result = landings.at(0).record.id.value});
    });
  } catch (const Error& error) {
    if (error.code() != Code::kOutcomeUnknown) {
      DiscardFiles(landings);
    } else {
      for (const Landing& landing : landings) write_behind_.Notify(landing.record.id);
    }
    throw;
  }
  for (const Landing& landing : landings) {
    if (landing.table_version) cache_.PutCurrent(landing.record, landing.table_version);
    if (!landing.is_new && !landing.location) continue;
    write_behind_.Notify(landing.record.id);
    followers_.TellLanded(landing.record);
  }
}

TableRecord Committer::Land(const access::Caller& caller, Landing landing, const db::Database::Work& also) const {
  std::vector<Landing> one;
  one.push_back(std::move(landing));
  Land(caller, one, context_.clock.Now(), also);
  return std::move(one.front().record);
}

// These have fresh names that nobody was told, so nothing can refer to them.
void Committer::DiscardFiles(const std::vector<Landing>& landings) const {
  for (const Landing& landing : landings) {
    if (!landing.file_content || !landing.location) continue;
    try {
      context_.store.Delete(ParseLocation(*landing.location), {});
    } catch (const Error& error) {
      Log(LogLevel::kWarning, "cannot remove the file of a failed commit").With("error", error.what());
    }
  }
}

}  // namespace firn::catalog

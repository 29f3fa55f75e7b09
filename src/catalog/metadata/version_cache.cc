#include "catalog/metadata/version_cache.h"

namespace firn::catalog {
namespace {

// A parsed version with its text takes about four times the text.
size_t Weigh(const TableVersionPtr& version) { return version ? 4 * version->json.size() : 0; }

}  // namespace

VersionCache::Entry VersionCache::Find(const TableId& table) {
  const std::scoped_lock lock(mutex_);
  return index_.contains(table) ? Touch(table).entry : Entry();
}

void VersionCache::PutCurrent(const TableRecord& record, TableVersionPtr current) {
  Entry replaced;  // Freed after the lock is released.
  const std::scoped_lock lock(mutex_);
  Slot& slot = Touch(record.id);
  if (slot.entry.revision > record.revision) return;
  replaced = slot.entry;
  if (replaced.current && replaced.current->location == record.base_location) slot.entry.base = replaced.current;
  if (current->location == record.base_location) slot.entry.base = current;
  slot.entry.revision = record.revision;
  slot.entry.current = std::move(current);
  Reweigh(slot);
}

void VersionCache::PutBase(const TableId& table, TableVersionPtr base) {
  const std::scoped_lock lock(mutex_);
  Slot& slot = Touch(table);
  slot.entry.base.swap(base);
  Reweigh(slot);
}

size_t VersionCache::bytes() const {
  const std::scoped_lock lock(mutex_);
  return bytes_;
}

VersionCache::Slot& VersionCache::Touch(const TableId& table) {
  const auto [found, added] = index_.try_emplace(table);
  if (added) found->second = slots_.insert(slots_.begin(), Slot{table});
  slots_.splice(slots_.begin(), slots_, found->second);
  return slots_.front();
}

// The table just used stays even if it alone is over the budget.
void VersionCache::Reweigh(Slot& slot) {
  const Entry& entry = slot.entry;
  bytes_ -= slot.bytes;
  slot.bytes = Weigh(entry.current) + (entry.base == entry.current ? 0 : Weigh(entry.base));
  bytes_ += slot.bytes;
  while (bytes_ > budget_bytes_ && slots_.size() > 1) {
    bytes_ -= slots_.back().bytes;
    index_.erase(slots_.back().table);
    slots_.pop_back();
  }
}

}  // namespace firn::catalog

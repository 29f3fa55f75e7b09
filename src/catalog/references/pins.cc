#include "catalog/references/pins.h"

#include "catalog/warehouse.h"

namespace firn::catalog {

// The pin comes before the reading. A collector that missed it had settled on an earlier state than the one read here.
Pin Pins::Hold(const TableRecord& table) {
  std::unique_lock lock(mutex_);
  const auto place = held_.insert(held_.end(), {table.warehouse, table.id, table.revision});
  lock.unlock();
  std::shared_ptr<void> hold(&*place, [this, place](Held*) {
    const std::scoped_lock relock(mutex_);
    held_.erase(place);
  });
  auto present = context_.database.Read([&](db::Transaction& txn) { return table_rows::FindById(txn, table.id); });
  if (!present || present->state != State::kLive) {
    Fail(Code::kNoSuchTable, "Table {} has been dropped", table.name.ToString());
  }
  return {*present, versions_.Current(*present), std::move(hold)};
}

bool Pins::Align(const std::vector<Pin*>& pins) {
  constexpr int kAttempts = 16;
  if (pins.size() < 2) return false;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    std::vector<Pin*> stale;
    context_.database.Read([&](db::Transaction& txn) {
      for (Pin* pin : pins) {
        const auto present = table_rows::FindById(txn, pin->table.id);
        if (!present || present->revision != pin->table.revision) stale.push_back(pin);
      }
    });
    if (stale.empty()) return attempt > 0;
    for (Pin* pin : stale) *pin = Hold(pin->table);
  }
  return true;
}

bool Pins::Protect(const TableRecord& table, int64_t released_by) const {
  const std::scoped_lock lock(mutex_);
  // The revisions of the warehouse's former owner say nothing about this one's.
  return std::ranges::any_of(held_, [&](const Held& pin) {
    if (pin.table == table.id) return pin.revision < released_by;
    return IsInWarehouse(table.warehouse, pin.warehouse) || IsInWarehouse(pin.warehouse, table.warehouse);
  });
}

}  // namespace firn::catalog

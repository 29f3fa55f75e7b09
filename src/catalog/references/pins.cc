#include "catalog/references/pins.h"

#include "catalog/warehouse.h"
#include "platform/base/random.h"

namespace firn::catalog {

// The pin comes before the reading. A collector that missed it had settled on an earlier state than the one read here.
Pin Pins::Hold(const TableRecord& table) {
  const db::Membership& membership = context_.database.membership();
  std::unique_lock lock(mutex_);
  const auto place =
      held_.insert(held_.end(), {table.warehouse, table.id, table.revision, membership.shared() ? NewUuid() : ""});
  lock.unlock();
  std::shared_ptr<void> hold(&*place, [this, place](Held*) { Release(place); });
  const auto find = [&](db::Transaction& txn) { return table_rows::FindById(txn, table.id); };
  const auto store = [&](db::Transaction& txn) {
    txn.Execute("INSERT INTO pins VALUES ($1, $2, $3, $4, $5)",
                {place->id, membership.node, table.id, table.warehouse, table.revision});
    return find(txn);
  };
  auto present = membership.shared() ? context_.database.Write(store) : context_.database.Read(find);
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

void Pins::Release(std::list<Held>::iterator place) {
  std::unique_lock lock(mutex_);
  const std::string id = std::move(place->id);
  held_.erase(place);
  lock.unlock();
  try {
    if (id.empty()) return;
    context_.database.Write([&](db::Transaction& txn) { txn.Execute("DELETE FROM pins WHERE id = $1", {id}); });
  } catch (const Error&) {
    return;  // RemoveStale will.
  }
}

void Pins::RemoveStale(db::Transaction& txn) const {
  txn.Execute("DELETE FROM pins WHERE node NOT IN (SELECT id FROM nodes)");
  const std::scoped_lock lock(mutex_);
  for (db::Row& row : txn.Query("SELECT id FROM pins WHERE node = $1", {context_.database.membership().node})) {
    const std::string id = row.Text();
    if (std::ranges::count(held_, id, &Held::id) == 0) txn.Execute("DELETE FROM pins WHERE id = $1", {id});
  }
}

bool Pins::Protect(db::Transaction& txn, const TableRecord& table, int64_t released_by) const {
  // The revisions of the warehouse's former owner say nothing about this one's.
  const auto protects = [&](const Held& pin) {
    if (pin.table == table.id) return pin.revision < released_by;
    return IsInWarehouse(table.warehouse, pin.warehouse) || IsInWarehouse(pin.warehouse, table.warehouse);
  };
  if (const db::Membership& membership = context_.database.membership(); membership.shared()) {
    for (db::Row& row :
         txn.Query("SELECT warehouse, table_id, revision FROM pins WHERE node <> $1", {membership.node})) {
      if (protects({row.Text(), TableId(row.Text()), row.Integer()})) return true;
    }
  }
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(held_, protects);
}

}  // namespace firn::catalog

#include "ingest/writer/change_buffer.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include "ingest/writer/key_index.h"

namespace firn::ingest {
namespace {

constexpr uint32_t kNone = UINT32_MAX;

struct Entry {
  size_t offset = 0;
  size_t size = 0;
  uint32_t previous = kNone;  // With the same key.
  bool removed = false;
  bool incomplete = false;
};

struct Slot {
  uint32_t last = kNone;
  uint32_t removals = 0;  // Of rows from before this buffer.
};

struct HashOfKey {
  using is_avalanching = std::true_type;  // NOLINT(readability-identifier-naming): Boost's hook.
  size_t operator()(const KeyHash& key) const { return key.high; }
};

}  // namespace

struct ChangeBuffer::State {
  std::string_view RowOf(const Entry& entry) const { return std::string_view(rows).substr(entry.offset, entry.size); }

  void Add(std::string_view row, Slot* slot) {
    const auto index = static_cast<uint32_t>(entries.size());
    entries.push_back({rows.size(), row.size(), slot != nullptr ? std::exchange(slot->last, index) : kNone});
    rows += row;
  }

  void RemoveLast(Slot& slot) {
    entries[slot.last].removed = true;
    slot.last = entries[slot.last].previous;
  }

  void RemoveAll(Slot& slot) {
    while (slot.last != kNone) RemoveLast(slot);
    slot.removals = KeyIndex::kAllRows;
  }

  std::string rows;
  std::vector<Entry> entries;
  boost::unordered_flat_map<KeyHash, Slot, HashOfKey> slots;
  boost::unordered_flat_map<uint32_t, KeyHash> earlier;  // Of the incomplete entries.
};

ChangeBuffer::ChangeBuffer() : state_(std::make_unique<State>()) {}
ChangeBuffer::~ChangeBuffer() = default;

void ChangeBuffer::Add(std::string_view row, const std::optional<KeyHash>& key) {
  state_->Add(row, key ? &state_->slots[*key] : nullptr);
}

void ChangeBuffer::Remove(const KeyHash& key, bool all) {
  Slot& slot = state_->slots[key];
  if (all) return state_->RemoveAll(slot);
  if (slot.last != kNone) return state_->RemoveLast(slot);
  if (slot.removals != KeyIndex::kAllRows) ++slot.removals;
}

void ChangeBuffer::Replace(const KeyHash& old_key, std::string_view row, const KeyHash& key,
                           const iceberg::Schema& schema) {
  State& state = *state_;
  Slot* slot = &state.slots[old_key];
  std::optional<KeyHash> earlier = cells::HasUnchanged(row) ? std::optional(old_key) : std::nullopt;
  std::string completed;
  if (earlier && slot->last != kNone) {
    row = completed = cells::Complete(row, state.RowOf(state.entries[slot->last]), schema);
    earlier = cells::HasUnchanged(row) ? std::optional(state.earlier.at(slot->last)) : std::nullopt;
  }
  state.RemoveAll(*slot);
  if (key != old_key) slot = &state.slots[key];
  state.Add(row, slot);
  state.entries.back().incomplete = earlier.has_value();
  if (earlier) state.earlier.emplace(slot->last, *earlier);
}

bool ChangeBuffer::empty() const { return state_->entries.empty() && state_->slots.empty(); }

size_t ChangeBuffer::bytes() const {
  constexpr size_t kSlotBytes = 48;  // With the map's spare room.
  return state_->rows.size() + (state_->entries.size() * sizeof(Entry)) +
         ((state_->slots.size() + state_->earlier.size()) * kSlotBytes);
}

std::vector<ChangeBuffer::Incomplete> ChangeBuffer::VisitRows(
    const std::function<void(std::string_view)>& visit) const {
  std::vector<Incomplete> incomplete;
  for (uint32_t index = 0; index < state_->entries.size(); ++index) {
    const Entry& entry = state_->entries[index];
    if (entry.removed) continue;
    if (entry.incomplete) {
      incomplete.push_back({state_->earlier.at(index), std::string(state_->RowOf(entry))});
    } else {
      visit(state_->RowOf(entry));
    }
  }
  return incomplete;
}

std::vector<Keyed> ChangeBuffer::Removals() const {
  std::vector<Keyed> removals;
  for (const auto& [key, slot] : state_->slots) {
    if (slot.removals > 0) removals.push_back({key.high, key.low, slot.removals});
  }
  SortByKey(removals);
  return removals;
}

void ChangeBuffer::Clear() { state_ = std::make_unique<State>(); }

}  // namespace firn::ingest

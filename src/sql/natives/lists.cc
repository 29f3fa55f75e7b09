// Helpers for arrays. A native has one type, so these work on positions, which count from 1, and DuckDB picks the
// elements.

#include "sql/natives/lists.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace firn::sql::natives {
namespace {

using Positions = std::vector<int64_t>;

// OR, in three-valued logic.
std::optional<bool> Any(const std::vector<std::optional<bool>>& values) noexcept {
  if (std::ranges::count(values, std::optional(true)) > 0) return true;
  return std::ranges::count(values, std::optional<bool>()) > 0 ? std::nullopt : std::optional(false);
}

// Where each distinct key stands, in the order in which they first occur.
std::vector<Positions> Groups(const std::vector<std::optional<BytesView>>& keys) {
  std::vector<Positions> groups;
  std::unordered_map<std::string_view, size_t> places;
  int64_t position = 0;
  for (const std::optional<BytesView>& key : keys) {
    const auto [place, is_new] = places.emplace(key.value_or(BytesView()), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(++position);
  }
  return groups;
}

// Ordered by their last element, then by the one before it.
std::vector<Positions> Combinations(int64_t count, int32_t size) {
  constexpr size_t kMaxElements = 100'000;
  if (size < 0 || size > 5) BadArgument("combination size must be between 0 and 5: {}", size);
  if (size > count) return {};
  std::vector<Positions> all;
  Positions chosen(static_cast<size_t>(size));
  std::iota(chosen.begin(), chosen.end(), 1);
  do {
    all.push_back(chosen);
    if (all.size() * chosen.size() > kMaxElements)
      BadArgument("combinations exceed max size of {} elements", kMaxElements);
    if (chosen.empty()) break;
    size_t i = 0;
    for (; i + 1 < chosen.size() && chosen[i] + 1 == chosen[i + 1]; ++i) chosen[i] = static_cast<int64_t>(i) + 1;
    ++chosen[i];
  } while (chosen.back() <= count);
  return all;
}

std::vector<int64_t> Sequence(int64_t first, int64_t last, int64_t step) {
  std::vector<int64_t> values(SequenceLength(Int128{last} - first, step), first);
  for (size_t i = 1; i < values.size(); ++i) values[i] = values[i - 1] + step;
  return values;
}

}  // namespace

size_t SequenceLength(Int128 distance, int64_t step) {
  constexpr int64_t kMaxEntries = 10000;
  if (step == 0) BadArgument("step must not be zero");
  if (step > 0 ? distance < 0 : distance > 0)
    BadArgument("the step of a sequence must lead from its start to its stop");
  if (distance / step >= kMaxEntries) BadArgument("result of sequence function must not have more than 10000 entries");
  return static_cast<size_t>(distance / step) + 1;
}

void AddLists(Registry& registry) {
  registry.Add<Any>("firn_any");
  registry.Add<Sequence>("firn_sequence");
  registry.Add<Groups>("firn_groups");
  registry.Add<Combinations>("firn_combinations");
}

}  // namespace firn::sql::natives

#include "ingest/writer/key_runs.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "support/helpers.h"

namespace firn::ingest {
namespace {

// Few different keys make equal ones span pages.
TEST(KeyRuns, MatchFindsEveryPairThatAPlainSearchFinds) {
  const testing::TempFolder folder;
  testing::Dice dice(1);
  KeyRuns runs(folder.path());
  for (int round = 0; round < 200; ++round) {
    const uint64_t kinds = uint64_t{1} << dice.Below(12);
    const auto some = [&](uint32_t count) {
      std::vector<Keyed> entries;
      entries.reserve(count);
      for (uint32_t i = 0; i < count; ++i) {
        entries.push_back({dice.Below(kinds) * (UINT64_MAX / kinds), static_cast<uint32_t>(dice.Below(2)), i});
      }
      SortByKey(entries);
      EXPECT_TRUE(std::ranges::is_sorted(entries, {}, &Keyed::key));
      return entries;
    };
    const std::vector<Keyed> stored = some(static_cast<uint32_t>(dice.Below(1500)));
    std::vector<Keyed> wanted = some(static_cast<uint32_t>(dice.Below(round % 10 == 0 ? 400 : 8)));

    std::multiset<std::pair<uint32_t, uint32_t>> expected;
    for (const Keyed& one : wanted) {
      for (const Keyed& entry : stored) {
        if (one.key() == entry.key()) expected.emplace(one.number, entry.number);
      }
    }
    std::multiset<std::pair<uint32_t, uint32_t>> found;
    const KeyRun run = runs.Add(stored);
    runs.Match(run, wanted, [&](const Keyed& one, uint32_t number) { found.emplace(one.number, number); });
    ASSERT_EQ(found, expected) << "round " << round;
    runs.Free(run);
  }
}

}  // namespace
}  // namespace firn::ingest

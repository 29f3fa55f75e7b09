#include "iceberg/model/shared_list.h"

#include "support/helpers.h"

namespace firn::iceberg {
namespace {

std::vector<int> Items(const SharedList<int>& list) { return {list.begin(), list.end()}; }

TEST(SharedList, BehavesLikeAVectorAndLeavesItsCopiesAlone) {
  testing::Dice dice(4);
  SharedList<int> list;
  std::vector<int> model;
  for (int step = 0; step < 1500; ++step) {
    const SharedList<int> before = list;
    const std::vector<int> model_before = model;
    if (dice.OneIn(100)) {
      const auto doomed = [modulus = 2 + static_cast<int>(dice.Below(9))](int n) { return n % modulus == 0; };
      list.EraseIf(doomed);
      std::erase_if(model, doomed);
    } else {
      list.Append(step);
      model.push_back(step);
    }
    ASSERT_EQ(Items(list), model);
    ASSERT_EQ(list.size(), model.size());
    ASSERT_EQ(Items(before), model_before);
  }
}

TEST(SharedList, PrintingEachVersionOfALongHistoryPrintsEachItemOnlyAFewTimes) {
  SharedList<int> list;
  size_t printed = 0;
  for (int i = 0; i < 5000; ++i) {
    list.Append(i);
    list.PrintRuns([&](const auto& items) { return std::to_string(printed += items.size()); });
  }
  EXPECT_LT(printed, 6 * list.size());
}

}  // namespace
}  // namespace firn::iceberg

#include <fstream>

#include "sql/engine/pool/pool.h"
#include "sql/engine/scan/memo.h"
#include "support/helpers.h"

namespace firn::sql {
namespace {

using namespace std::chrono_literals;

// Whether the second job gets the worker of the first.
bool ReusesWorker(Millis lifetime) {
  const testing::TempFolder folder;
  const std::string program = folder.path() + "/worker";
  std::ofstream(program) << "#!/bin/sh\nread -r request\n";
  std::filesystem::permissions(program, std::filesystem::perms::owner_all);
  Pool pool({.scratch = folder.path() + "/scratch", .program = program, .worker_lifetime = lifetime});
  std::unique_ptr<Worker> first = pool.Take();
  const std::string inputs = first->inputs().path();
  pool.GiveBack(std::move(first));
  return pool.Take()->inputs().path() == inputs;
}

TEST(Pool, KeepsAWorkerForItsLifetime) {
  EXPECT_TRUE(ReusesWorker(1h));
  EXPECT_FALSE(ReusesWorker(0h));
}

// Which keys are left, after "used" was asked for beside each new one.
std::string Survivors(Memo<int>& memo) {
  memo.Add("used", 0, 1000);
  for (const char* key : {"a", "b", "c", "d"}) {
    memo.Add(key, 0, 1000);
    memo.Find("used");
  }
  return fmt::format("used: {}, a: {}", memo.Find("used") != nullptr, memo.Find("a") != nullptr);
}

TEST(Memo, KeepsAllWhileThereIsRoomAndTime) {
  Memo<int> memo(100'000, 1h);
  EXPECT_EQ(Survivors(memo), "used: true, a: true");
}

TEST(Memo, ForgetsTheUnusedWhenItIsFull) {
  Memo<int> memo(6000, 1h);
  EXPECT_EQ(Survivors(memo), "used: true, a: false");
}

TEST(Memo, ForgetsTheUnusedAsTimePasses) {
  Memo<int> memo(100'000, 0h);
  EXPECT_EQ(Survivors(memo), "used: true, a: false");
}

}  // namespace
}  // namespace firn::sql

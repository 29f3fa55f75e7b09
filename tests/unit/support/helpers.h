#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <filesystem>
#include <random>

#include "platform/base/clock.h"
#include "platform/base/error.h"
#include "platform/base/random.h"

namespace firn::testing {

class TempFolder {
 public:
  TempFolder() { std::filesystem::create_directory(path_); }
  ~TempFolder() { std::filesystem::remove_all(path_); }
  const std::string& path() const { return path_; }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / ("firn-test-" + NewUuid());
};

class ManualClock final : public Clock {
 public:
  explicit ManualClock(Instant start = FromEpochMillis(1'800'000'000'000)) : millis_(EpochMillis(start)) {}
  Instant Now() const override { return FromEpochMillis(millis_); }
  void Advance(Millis by) { millis_ += by.count(); }

 private:
  std::atomic<int64_t> millis_;
};

// Seeded choices for property tests.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}
  uint64_t Bits() { return engine_(); }
  size_t Below(size_t limit) { return engine_() % limit; }
  bool OneIn(size_t odds) { return Below(odds) == 0; }

  template <typename T>
  T Pick(const std::vector<T>& choices) {
    return choices[Below(choices.size())];
  }

 private:
  std::mt19937_64 engine_;
};

template <typename Work>
::testing::AssertionResult FailsWith(Code code, std::string_view part_of_message, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.code() == code && std::string_view(error.what()).find(part_of_message) != std::string_view::npos) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "failed with code " << static_cast<int>(error.code()) << ": "
                                         << error.what();
  }
  return ::testing::AssertionFailure() << "did not fail";
}

}  // namespace firn::testing

#define EXPECT_FAILS(statement, code, message) \
  EXPECT_TRUE(::firn::testing::FailsWith(::firn::Code::code, message, [&] { statement; }))

#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <utility>

#include "platform/base/error.h"

namespace firn {

// A bound on what concurrent work may hold in total. Thread-safe.
class Budget {
 public:
  // A part of the budget, given back when it dies.
  class Share {
   public:
    explicit Share(Budget& budget) : budget_(budget) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share() { budget_.used_ -= amount_; }

    // Fails with kBusy, at once, when the budget is spent.
    void Grow(size_t amount) {
      amount_ += amount;
      if (budget_.used_.fetch_add(amount) + amount > budget_.limit_) {
        Fail(Code::kBusy, "the server is at its limit of {} {}; try again", budget_.limit_, budget_.unit_);
      }
    }

   private:
    Budget& budget_;
    size_t amount_ = 0;
  };

  Budget(size_t limit, std::string unit) : limit_(limit), unit_(std::move(unit)) {}

 private:
  const size_t limit_;
  const std::string unit_;
  std::atomic<size_t> used_ = 0;
};

}  // namespace firn

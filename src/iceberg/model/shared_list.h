#pragma once

#include <algorithm>
#include <iterator>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "platform/base/rope.h"

namespace firn::iceberg {

// A list whose copies share their items, for histories that grow by one at each commit. Copying and appending cost
// little however long it is. Items lie in immutable runs, and each run remembers its printed form, so that printing
// a new version prints only what changed.
template <typename T>
class SharedList {
  using Item = std::shared_ptr<const T>;

  struct Run {
    std::vector<Item> items;
    mutable std::once_flag printed;
    mutable SharedText text;
  };
  using Runs = std::vector<std::shared_ptr<const Run>>;

 public:
  class Iterator {
   public:
    using value_type = T;                    // NOLINT(readability-identifier-naming)
    using difference_type = std::ptrdiff_t;  // NOLINT(readability-identifier-naming)

    Iterator() = default;
    explicit Iterator(Runs::const_iterator run) : run_(run) {}

    const T& operator*() const { return *(*run_)->items[index_]; }
    const T* operator->() const { return &**this; }
    bool operator==(const Iterator&) const = default;

    Iterator& operator++() {
      if (++index_ == (*run_)->items.size()) *this = Iterator(run_ + 1);
      return *this;
    }

    Iterator operator++(int) { return std::exchange(*this, ++Iterator(*this)); }

   private:
    Runs::const_iterator run_;
    size_t index_ = 0;
  };

  Iterator begin() const { return Iterator(runs_.begin()); }
  Iterator end() const { return Iterator(runs_.end()); }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const T& back() const { return *runs_.back()->items.back(); }

  // Short runs at the end merge like the digits of a binary counter, so there are few runs and each item is printed
  // only a few times.
  void Append(T value) {
    std::vector<Item> items = {std::make_shared<const T>(std::move(value))};
    while (!runs_.empty() && runs_.back()->items.size() <= items.size() && items.size() < kFullRun) {
      items.insert(items.begin(), runs_.back()->items.begin(), runs_.back()->items.end());
      runs_.pop_back();
    }
    AddRun(std::move(items));
    ++size_;
  }

  // Asks about each item once, in order.
  template <typename Predicate>
  void EraseIf(const Predicate& doomed) {
    for (const auto& run : std::exchange(runs_, {})) {
      std::vector<Item> kept;
      for (const Item& item : run->items) {
        if (!doomed(*item)) kept.push_back(item);
      }
      size_ -= run->items.size() - kept.size();
      if (kept.size() == run->items.size()) {
        runs_.push_back(run);
      } else if (!kept.empty()) {
        AddRun(std::move(kept));
      }
    }
  }

  // Erases the last item that matches, and all before it.
  template <typename Predicate>
  void EraseThroughLast(const Predicate& matches) {
    const T* last = FindLast(matches);
    if (last == nullptr) return;
    bool passed = false;
    EraseIf([&](const T& item) { return !std::exchange(passed, passed || &item == last); });
  }

  // Searches from the newest. The item lives as long as any copy of the list that holds it.
  template <typename Predicate>
  const T* FindLast(const Predicate& matches) const {
    for (auto run = runs_.rbegin(); run != runs_.rend(); ++run) {
      for (auto item = (*run)->items.rbegin(); item != (*run)->items.rend(); ++item) {
        if (matches(**item)) return item->get();
      }
    }
    return nullptr;
  }

  // The text of each run. `print` takes a run's item pointers, and must be the same function at every call.
  template <typename Printer>
  std::vector<SharedText> PrintRuns(const Printer& print) const {
    std::vector<SharedText> texts;
    texts.reserve(runs_.size());
    for (const auto& run : runs_) {
      std::call_once(run->printed, [&] { run->text = std::make_shared<const std::string>(print(run->items)); });
      texts.push_back(run->text);
    }
    return texts;
  }

 private:
  static constexpr size_t kFullRun = 256;

  void AddRun(std::vector<Item> items) {
    auto run = std::make_shared<Run>();
    run->items = std::move(items);
    runs_.push_back(std::move(run));
  }

  Runs runs_;
  size_t size_ = 0;
};

}  // namespace firn::iceberg

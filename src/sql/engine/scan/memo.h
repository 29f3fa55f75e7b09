#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

namespace firn::sql {

// Remembers values that never change. It fills one half of its room while the other ages, and a value that is asked
// for meanwhile stays. The halves also change places after `turn`, or the values of erased files would fill the room.
// Thread-safe.
template <typename T>
class Memo {
 public:
  explicit Memo(size_t room_bytes, std::chrono::minutes turn = std::chrono::minutes(5))
      : half_bytes_(room_bytes / 2), turn_(turn) {}

  // Null if it is not there.
  std::shared_ptr<const T> Find(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = young_.find(key); found != young_.end()) return found->second.value;
    const auto found = old_.extract(key);
    return found ? Keep(key, found.mapped()) : nullptr;
  }

  // Returns the value that the key then has, which may be an earlier one.
  std::shared_ptr<const T> Add(const std::string& key, T value, size_t bytes) {
    constexpr size_t kOverheadBytes = 200;
    Entry entry{std::make_shared<const T>(std::move(value)), bytes + key.size() + kOverheadBytes};
    const std::scoped_lock lock(mutex_);
    return entry.bytes > half_bytes_ ? entry.value : Keep(key, entry);
  }

 private:
  struct Entry {
    std::shared_ptr<const T> value;
    size_t bytes;
  };

  std::shared_ptr<const T> Keep(const std::string& key, const Entry& entry) {
    const auto now = std::chrono::steady_clock::now();
    if (young_bytes_ + entry.bytes > half_bytes_ || now >= turn_ends_) {
      turn_ends_ = now + turn_;
      old_ = std::exchange(young_, {});
      young_bytes_ = 0;
    }
    const auto [kept, added] = young_.emplace(key, entry);
    if (added) young_bytes_ += entry.bytes;
    return kept->second.value;
  }

  const size_t half_bytes_;
  const std::chrono::minutes turn_;
  std::mutex mutex_;
  std::unordered_map<std::string, Entry> young_;
  std::unordered_map<std::string, Entry> old_;
  size_t young_bytes_ = 0;
  std::chrono::steady_clock::time_point turn_ends_;
};

}  // namespace firn::sql

#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

namespace firn {

// One lock for each key, which exists only while it is held or awaited. Different keys never wait for each other.
class KeyedMutex {
 public:
  // Releases the lock when its last copy dies, which must be on the thread that took it.
  using Guard = std::shared_ptr<void>;

  [[nodiscard]] Guard Lock(const std::string& key);

 private:
  struct Slot {
    std::mutex mutex;
    int users = 0;
  };

  std::mutex mutex_;
  std::unordered_map<std::string, Slot> slots_;
};

}  // namespace firn

#include "platform/base/keyed_mutex.h"

namespace firn {

KeyedMutex::Guard KeyedMutex::Lock(const std::string& key) {
  std::unique_lock lock(mutex_);
  Slot& slot = slots_[key];
  ++slot.users;
  lock.unlock();
  slot.mutex.lock();
  return {&slot, [this, key](Slot* held) {
            held->mutex.unlock();
            const std::scoped_lock relock(mutex_);
            if (--held->users == 0) slots_.erase(key);
          }};
}

}  // namespace firn

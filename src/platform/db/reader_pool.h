#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "platform/base/error.h"
#include "platform/db/database.h"

namespace firn::db {

// Connections for reading, which are made when they are first needed. Thread-safe.
template <typename Connection>
class ReaderPool {
 public:
  using Connect = std::function<std::unique_ptr<Connection>()>;

  ReaderPool(size_t size, Connect connect) : connect_(std::move(connect)), idle_(size) {}

  void Run(const Database::Work& work) {
    std::unique_ptr<Connection> reader = Take();
    std::exception_ptr failure;
    try {
      if (!reader) reader = connect_();
      reader->BeginReading();
      work(*reader);
    } catch (...) {
      failure = std::current_exception();
    }
    GiveBack(std::move(reader));
    if (failure) std::rethrow_exception(failure);
  }

 private:
  // Null is a place in the pool that has no connection yet.
  std::unique_ptr<Connection> Take() {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [this] { return !idle_.empty(); });
    std::unique_ptr<Connection> reader = std::move(idle_.back());
    idle_.pop_back();
    return reader;
  }

  void GiveBack(std::unique_ptr<Connection> reader) {
    try {
      if (reader) reader->EndReading();
    } catch (const Error&) {
      reader.reset();
    }
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(reader));
    returned_.notify_one();
  }

  const Connect connect_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace firn::db

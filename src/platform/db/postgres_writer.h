#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "platform/db/postgres.h"
#include "platform/db/postgres_connection.h"

namespace firn::db {

// The one session of a node that writes and holds its locks, so that no write can land once they are lost. It has a
// thread of its own. Thread-safe.
class PostgresWriter {
 public:
  explicit PostgresWriter(const PostgresOptions& options);

  void Write(const Database::Work& work);
  KeyedMutex::Guard Lock(const std::string& key, bool shares);

 private:
  struct Request {
    const Database::Work& work;
    std::exception_ptr failure;
    bool done = false;
    std::condition_variable wake;
  };
  using Batch = std::vector<Request*>;

  struct Unlock {
    int64_t session;
    int64_t key;
    bool shares;
  };

  void Await(std::deque<Request*>& queue, const Database::Work& work);
  void Serve(const std::stop_token& stop);
  void Answer(const Batch& batch);
  void Release(const std::vector<Unlock>& unlocks);
  void EnsureSession();
  void Reconnect();
  void Commit(const Batch& batch);
  void Apply(Request& write, bool alone);
  bool HasLanded();

  const Millis lease_;
  const std::string id_;
  // Only the thread uses these.
  PostgresConnection connection_;
  int64_t session_ = 0;
  int64_t held_ = 0;  // Locks of this session.
  int64_t lost_ = 0;  // Those of earlier ones, which their holders still believe in.
  int64_t serial_ = 0;

  std::mutex mutex_;
  std::condition_variable_any arrived_;
  std::deque<Request*> writes_;
  std::deque<Request*> lockings_;
  std::vector<Unlock> unlocks_;
  std::jthread thread_;
};

}  // namespace firn::db

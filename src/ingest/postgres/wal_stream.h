#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <string>
#include <thread>

#include "ingest/postgres/session.h"

namespace firn::ingest::postgres {

// Receives a slot's messages on a thread of its own, so that PostgreSQL goes on decoding, and hears from its client,
// while a commit is written.
class WalStream {
 public:
  // The session must be in the copy that START_REPLICATION begins.
  WalStream(Session& session, Lsn confirmed);

  // Whole messages, each after its length; see TakeMessage. Empty if none came within the wait.
  std::string Next(Millis wait);
  static std::string_view TakeMessage(std::string_view& chunk);

  // Lets the slot forget all before it.
  void Confirm(Lsn lsn) { confirmed_ = lsn; }

 private:
  void Run(const std::stop_token& stop);
  bool Offer(std::string& chunk);
  void Report();

  Session& session_;
  std::atomic<Lsn> confirmed_;
  Lsn reported_ = 0;
  std::chrono::steady_clock::time_point reported_at_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::string> chunks_;
  size_t bytes_ = 0;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace firn::ingest::postgres

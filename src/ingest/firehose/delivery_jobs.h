#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "ingest/firehose/delivery.h"

namespace firn::ingest::firehose {

// Delivers each stream's buffer when its hints say so. Thread-safe.
class DeliveryJobs {
 public:
  explicit DeliveryJobs(const Context& context);

  static void Wake(db::Transaction& txn, const Stream& stream, Instant by);
  // Also if it is waiting to try again.
  void WakeNow(db::Transaction& txn, const Stream& stream) const;
  jobs::Runner& runner() { return runner_; }

 private:
  std::optional<Instant> Run(const jobs::Attempt& attempt);
  std::optional<Instant> DueAt(const Stream& stream, const Destination& destination) const;
  void NoteFailure(const Stream& stream, const std::optional<std::string>& failure, bool of_delivery) const;
  std::unique_ptr<Outlets> Recall(const std::string& stream_id);
  void Remember(const std::string& stream_id, std::unique_ptr<Outlets> outlets);

  const Context context_;
  std::mutex mutex_;
  std::list<std::pair<std::string, std::unique_ptr<Outlets>>> recent_;  // The latest first.
  jobs::Runner runner_;
};

}  // namespace firn::ingest::firehose

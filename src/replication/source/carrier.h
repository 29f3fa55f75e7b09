#pragma once

#include <atomic>
#include <functional>
#include <semaphore>

#include "replication/destination.h"
#include "replication/source/throttle.h"

namespace firn::replication {

// What the transfers to one server share.
struct Road {
  static constexpr ptrdiff_t kLargeParts = 8;  // In memory at once.

  Throttle& throttle;
  std::counting_semaphore<kLargeParts> large_parts{kLargeParts};
  std::atomic<int64_t> files_sent = 0;
  std::atomic<int64_t> bytes_sent = 0;
};

// Thrown where the source cannot read a file of its own, which no retry would mend.
class SourceFault : public Error {
 public:
  explicit SourceFault(const Error& cause) : Error(Code::kCorrupt, cause.what()) {}
};

// Takes files to one replica. A large one goes in parts, and those that arrived earlier are not sent again.
// Thread-safe.
class Carrier {
 public:
  // `goes_on` is called often, and throws once the work should stop.
  Carrier(Destination& destination, Ticket ticket, Road& road, std::function<void()> goes_on)
      : destination_(destination), ticket_(std::move(ticket)), road_(road), goes_on_(std::move(goes_on)) {}

  // What the replica has at each location.
  std::vector<std::optional<StoredFile>> Look(const std::vector<std::string>& locations) const;
  // The bytes must have the checksum or ETag in `file.info`, if there is one, or it fails with SourceFault.
  void Send(const std::string& location, const std::string& origin, const objects::Object& file) const;

  void CheckGoesOn() const { goes_on_(); }

 private:
  Destination& destination_;
  const Ticket ticket_;
  Road& road_;
  const std::function<void()> goes_on_;
};

}  // namespace firn::replication

#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "platform/base/file.h"

namespace firn::sql {

using Deadline = std::chrono::steady_clock::time_point;

// The server sends any number of kDeleted and then kQuery. The worker answers with kSchema, any number of kBatch and
// kEnd, or at any point with kError.
enum class MessageKind : uint64_t {
  kDeleted,  // A PositionSet, for kIsLiveFunction.
  kQuery,
  kSchema,  // In Arrow's IPC form, as are batches.
  kBatch,
  kEnd,
  kError,  // DuckDB's own text.
};

struct Message {
  MessageKind kind;
  std::string content;
};

// Takes the index of a kDeleted message of the query and a position, and says whether that set lacks the position.
inline constexpr const char* kIsLiveFunction = "firn_is_live";

// The folders in a worker's own: what it may read, and where it may write.
inline constexpr const char* kInputFolder = "input";
inline constexpr const char* kSpillFolder = "spill";

inline constexpr int kOutOfMemoryStatus = 3;  // With which a worker exits.

// One end of the socket between the server and a worker. A call comes to nothing if the other end has gone, the channel
// was shut, or the deadline has passed; the channel is then of no more use.
class Channel {
 public:
  static constexpr uint64_t kMaxMessageBytes = uint64_t{1} << 30;

  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  bool Send(MessageKind kind, std::string_view content, Deadline deadline = Deadline::max()) const;
  std::optional<Message> Receive(Deadline deadline = Deadline::max()) const;

  // These two may be called from any thread.
  void Shut() const;
  bool ClosesWithin(std::chrono::milliseconds time) const;

 private:
  bool Await(int16_t events, Deadline deadline) const;
  bool Write(std::string_view bytes, Deadline deadline) const;
  bool Read(std::span<char> into, Deadline deadline) const;

  Descriptor socket_;
};

}  // namespace firn::sql

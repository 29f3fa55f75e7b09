#include "ingest/postgres/wal_stream.h"

#include <cstring>

namespace firn::ingest::postgres {
namespace {

using namespace std::chrono_literals;

constexpr size_t kChunkBytes = 256 << 10;
constexpr size_t kQueueBytes = 32 << 20;
// Waking for each message would cost more than handling it, here and at the sender.
constexpr auto kGatherFor = 1ms;

}  // namespace

WalStream::WalStream(Session& session, Lsn confirmed)
    : session_(session), confirmed_(confirmed), thread_([this](const std::stop_token& stop) { Run(stop); }) {}

std::string_view WalStream::TakeMessage(std::string_view& chunk) {
  uint32_t size = 0;
  std::memcpy(&size, &chunk.front(), sizeof size);
  const std::string_view message = chunk.substr(sizeof size, size);
  chunk.remove_prefix(sizeof size + size);
  return message;
}

std::string WalStream::Next(Millis wait) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, wait, [&] { return !chunks_.empty() || failure_; });
  if (failure_) std::rethrow_exception(failure_);
  if (chunks_.empty()) return {};
  std::string chunk = std::move(chunks_.front());
  chunks_.pop_front();
  bytes_ -= chunk.size();
  changed_.notify_all();
  return chunk;
}

// Returns false if there was no room for a while.
bool WalStream::Offer(std::string& chunk) {
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, 50ms, [&] { return bytes_ < kQueueBytes; })) return false;
  bytes_ += chunk.size();
  chunks_.push_back(std::exchange(chunk, {}));
  changed_.notify_all();
  return true;
}

// It asks for a reply, which tells how far the log has been read even if none of that was for this slot.
void WalStream::Report() {
  const Lsn confirmed = confirmed_;
  const auto now = std::chrono::steady_clock::now();
  if (confirmed == reported_ && now < reported_at_ + 500ms) return;
  std::string message = "r";
  for (const Lsn value : {confirmed, confirmed, confirmed, Lsn{0}}) {
    for (int shift = 56; shift >= 0; shift -= 8) message += static_cast<char>(value >> shift);
  }
  session_.Send(message + '\1');
  reported_ = confirmed;
  reported_at_ = now;
}

void WalStream::Run(const std::stop_token& stop) {
  try {
    std::string chunk;
    while (!stop.stop_requested()) {
      Report();
      if (!chunk.empty() && !Offer(chunk)) continue;
      while (chunk.size() < kChunkBytes) {
        const std::optional<std::string_view> message = session_.Receive(chunk.empty() ? 50ms : 0ms);
        if (!message) Fail(Code::kInvalid, "PostgreSQL has ended the replication");
        if (message->empty()) break;
        const auto size = static_cast<uint32_t>(message->size());
        chunk.append(reinterpret_cast<const char*>(&size), sizeof size).append(*message);
      }
      if (!chunk.empty() && chunk.size() < kChunkBytes) std::this_thread::sleep_for(kGatherFor);
    }
    Report();
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
    changed_.notify_all();
  }
}

}  // namespace firn::ingest::postgres

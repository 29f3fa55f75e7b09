#include "ingest/files/block_passes.h"

#include <condition_variable>
#include <exception>
#include <mutex>

#include "platform/base/parallel.h"

namespace firn::ingest {
namespace {

constexpr size_t kSampleBytes = 256 << 10;
// More would only wait for the writer.
constexpr size_t kMostThreads = 8;

// Lets threads act in the order of their tickets.
class Turns {
 public:
  // False if an earlier action failed.
  bool Take(size_t ticket, const std::function<void()>& action) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return next_ == ticket || failed_; });
    if (failed_) return false;
    // Waiting threads go on only once the lock is released, and then see how the action ended.
    changed_.notify_all();
    failed_ = true;
    action();
    failed_ = false;
    ++next_;
    return true;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  size_t next_ = 0;
  bool failed_ = false;
};

}  // namespace

void SurveyBlocks(TextBlocks& text, const TextBlocks::Cut& cut, bool whole, SurveyedFile& file,
                  const std::function<void(const Block&)>& observe, const SurveyProgress& progress) {
  do {
    const std::optional<Block> block = text.Next(cut, whole ? kBlockBytes : kSampleBytes);
    file.complete = !block || block->last;
    if (!block) break;
    block->CheckEncoding();
    observe(*block);
    progress(block->fraction_read);
  } while (whole && !file.complete);
}

void ConvertBlocks(TextBlocks& text, const TextBlocks::Cut& cut, size_t block_bytes,
                   const std::function<iceberg::Batch(const Block&)>& convert, const BatchSink& sink) {
  std::mutex reading;
  size_t tickets = 0;
  Turns turns;
  const auto convert_next = [&] {
    std::unique_lock lock(reading);
    const size_t ticket = tickets++;
    iceberg::Batch batch;
    double fraction_read = 0;
    std::exception_ptr failure;
    try {
      const std::optional<Block> block = text.Next(cut, block_bytes);
      lock.unlock();
      if (block) {
        block->CheckEncoding();
        batch = convert(*block);
        fraction_read = block->fraction_read;
      }
    } catch (...) {
      failure = std::current_exception();
    }
    if (lock) lock.unlock();
    const bool alive = turns.Take(ticket, [&] {
      if (failure) std::rethrow_exception(failure);
      if (batch) sink(batch, fraction_read);
    });
    return alive && batch;
  };
  const size_t threads = std::clamp<size_t>(CoreCount(), 2, kMostThreads);
  const auto work = [&](size_t) {
    while (convert_next()) {
    }
  };
  ParallelFor(threads, work, threads);
}

std::vector<std::string> EncodingNotes(const TextBlocks& text) {
  if (!text.decoder().guessed()) return {};
  return {fmt::format("read as {} (see --encoding)", text.decoder().encoding())};
}

}  // namespace firn::ingest

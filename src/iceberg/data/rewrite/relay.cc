#include "iceberg/data/rewrite/relay.h"

#include <utility>

namespace firn::iceberg {

Relay::~Relay() {
  for (const std::shared_future<void>& job : running_) job.wait();
}

void Relay::Start(Job job) {
  for (; running_.size() >= width_; running_.pop_front()) running_.front().get();
  // Its arguments are moved in, so that an ended job holds neither its rows nor the chain of those before it.
  const auto run = [](Job work, std::shared_future<void> previous) {
    const std::shared_future<void> before = std::move(previous);
    const AwaitTurn await_turn = [&before] {
      if (before.valid()) before.get();
    };
    std::exchange(work, nullptr)(await_turn);
    await_turn();
  };
  running_.push_back(std::async(std::launch::async, run, std::move(job),
                                running_.empty() ? std::shared_future<void>() : running_.back()));
}

void Relay::Finish() {
  for (; !running_.empty(); running_.pop_front()) running_.front().get();
}

}  // namespace firn::iceberg

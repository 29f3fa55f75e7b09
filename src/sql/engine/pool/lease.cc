#include "sql/engine/pool/lease.h"

#include "platform/base/log.h"

namespace firn::sql {

Lease::Lease(Pool& pool, std::stop_token stop, Millis time_limit)
    : pool_(pool),
      stop_(std::move(stop)),
      time_limit_(std::min<Millis>(time_limit, std::chrono::years(1))),
      deadline_(std::chrono::steady_clock::now() + time_limit_) {}

Lease::~Lease() {
  on_stop_.reset();
  if (!worker_ || !ready_ || stop_.stop_requested()) return;
  try {
    for (const FolderEntry& entry : worker_->inputs().Entries()) worker_->inputs().RemoveTree(entry.name);
    pool_.GiveBack(std::move(worker_));
  } catch (const Error& error) {
    Log(LogLevel::kWarning, "cannot clear a worker's folder").With("error", error.what());
  }
}

std::optional<Failure> Lease::Interruption() const {
  if (stop_.stop_requested()) return Failure{"USER_CANCELED", "Query was canceled"};
  if (std::chrono::steady_clock::now() < deadline_) return std::nullopt;
  return Failure{"EXCEEDED_TIME_LIMIT", fmt::format("Query exceeded the maximum execution time limit of {:.2f}s",
                                                    std::chrono::duration<double>(time_limit_).count())};
}

void Lease::Check() const {
  if (const std::optional<Failure> failure = Interruption()) failure->Throw();
}

size_t Lease::AddDeleted(const std::vector<std::shared_ptr<const std::string>>& sets) {
  deleted_.insert(deleted_.end(), sets.begin(), sets.end());
  return deleted_.size() - sets.size();
}

Worker& Lease::TheWorker() {
  if (!worker_) {
    worker_ = pool_.Take();
    on_stop_.emplace(stop_, [this] { worker_->channel().Shut(); });
  }
  return *worker_;
}

void Lease::Begin(const std::string& query) {
  Check();
  if (!ready_) Failure{std::string(kInternalError), "The query has lost its worker"}.Throw();
  try {
    TheWorker();
  } catch (const Error& error) {
    FromStorage(error).Throw();
  }
  ready_ = false;
  const Channel& channel = worker_->channel();
  for (const std::shared_ptr<const std::string>& positions : deleted_) {
    if (!channel.Send(MessageKind::kDeleted, *positions, deadline_)) FailWithoutAnswer();
  }
  if (!channel.Send(MessageKind::kQuery, query, deadline_)) FailWithoutAnswer();
}

Message Lease::Receive() {
  Check();
  std::optional<Message> message = worker_->channel().Receive(deadline_);
  if (!message) FailWithoutAnswer();
  if (message->kind == MessageKind::kError) {
    const Failure failure = FromDuckDb(message->content);
    ready_ = !failure.SpoilsWorker();
    failure.Throw();
  }
  ready_ = message->kind == MessageKind::kEnd;
  return std::move(*message);
}

void Lease::FailWithoutAnswer() {
  Check();
  worker_->Autopsy().Throw();
}

}  // namespace firn::sql

#include "ingest/firehose/delivery_jobs.h"

#include "ingest/total_rows.h"
#include "platform/base/log.h"

namespace firn::ingest::firehose {
namespace {

constexpr const char* kJobKind = "delivery";
constexpr size_t kWorkers = 4;
constexpr size_t kStreamsRemembered = 64;
constexpr Millis kRetryAfter = std::chrono::seconds(1);

}  // namespace

DeliveryJobs::DeliveryJobs(const Context& context)
    : context_(context),
      runner_(context.database(), context.catalog.context.clock,
              {{kJobKind, [this](const jobs::Attempt& attempt) { return Run(attempt); }}},
              context.options.does_jobs ? kWorkers : 0) {}

void DeliveryJobs::Wake(db::Transaction& txn, const Stream& stream, Instant by) {
  jobs::Wake(txn, {kJobKind, stream.id}, by);
}

void DeliveryJobs::WakeNow(db::Transaction& txn, const Stream& stream) const {
  jobs::WakeAfresh(txn, {kJobKind, stream.id}, context_.Now());
}

std::optional<Instant> DeliveryJobs::DueAt(const Stream& stream, const Destination& destination) const {
  const auto [present, oldest] = context_.database().Read([&](db::Transaction& txn) {
    return std::pair(stream_rows::FindById(txn, stream.id), stream_rows::OldestBatch(txn, stream.id));
  });
  if (!present) return std::nullopt;
  context_.meters.Of(stream.arn)->behind_since_ms = oldest ? EpochMillis(oldest->arrived_at) : 0;
  if (!oldest) return std::nullopt;
  // The clock has been set back, so nobody knows how long it has waited.
  if (oldest->arrived_at > context_.Now()) return Instant();
  const bool is_urgent =
      present->buffered_bytes >= destination.buffer_bytes || oldest->number <= present->flush_through;
  return oldest->arrived_at + (is_urgent ? Millis(0) : destination.buffer_time);
}

// Only trouble with the tables starts the time after which records go to the error bucket.
void DeliveryJobs::NoteFailure(const Stream& stream, const std::optional<std::string>& failure,
                               bool of_delivery) const {
  if (failure) ++context_.meters.Of(stream.arn)->failures;
  if (!failure && !stream.failure && of_delivery == stream.failing_since.has_value()) return;
  if (failure && failure != stream.failure)
    Log(LogLevel::kWarning, "a stream cannot deliver").With("stream", stream.arn).With("error", *failure);
  context_.database().Write([&](db::Transaction& txn) {
    std::optional<Stream> present = stream_rows::FindById(txn, stream.id);
    if (!present || present->version != stream.version) return;
    present->failure = failure;
    present->failing_since = of_delivery ? std::optional(stream.failing_since.value_or(context_.Now())) : std::nullopt;
    stream_rows::Store(txn, *present);
    if (failure) total_rows::AddFailure(txn, stream.arn, context_.Now());
  });
}

std::optional<Instant> DeliveryJobs::Run(const jobs::Attempt& attempt) {
  const std::string& id = attempt.lease.job.subject;
  std::unique_ptr<Outlets> outlets = Recall(id);
  const auto stream = context_.database().Read([&](db::Transaction& txn) { return stream_rows::FindById(txn, id); });
  if (!stream) return std::nullopt;
  const Destination destination = Destination::Parse(stream->destination, stream->arn);
  const Instant now = context_.Now();
  std::optional<Error> failure;
  if (DueAt(*stream, destination).value_or(Instant::max()) <= now) {
    try {
      const bool gives_up = now >= stream->failing_since.value_or(now) + destination.retry_time;
      Deliver(context_, attempt, *stream, destination, *outlets, gives_up);
    } catch (const Error& error) {
      attempt.CheckGoesOn();
      if (error.code() == Code::kConflict) return now;
      failure = error;
    }
  }
  const bool undelivered = failure.has_value();
  if (!undelivered) Remember(id, std::move(outlets));
  try {
    SendRejects(context_, *stream, destination);
  } catch (const Error& error) {
    if (!failure) failure = error.Within("cannot write to the error bucket");
  }
  NoteFailure(*stream, failure ? std::optional<std::string>(failure->what()) : std::nullopt, undelivered);
  const Instant retry_at = context_.Now() + kRetryAfter;
  const std::optional<Instant> due = DueAt(*stream, destination);
  if (undelivered) return retry_at;
  return failure ? std::min(retry_at, due.value_or(retry_at)) : due;
}

std::unique_ptr<Outlets> DeliveryJobs::Recall(const std::string& stream_id) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(recent_, [&](const auto& one) { return one.first == stream_id; });
  if (found == recent_.end()) return std::make_unique<Outlets>(context_);
  std::unique_ptr<Outlets> outlets = std::move(found->second);
  recent_.erase(found);
  return outlets;
}

void DeliveryJobs::Remember(const std::string& stream_id, std::unique_ptr<Outlets> outlets) {
  const std::scoped_lock lock(mutex_);
  recent_.emplace_front(stream_id, std::move(outlets));
  if (recent_.size() > kStreamsRemembered) recent_.pop_back();
}

}  // namespace firn::ingest::firehose

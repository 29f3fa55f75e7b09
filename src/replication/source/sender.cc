#include "replication/source/sender.h"

#include "platform/base/log.h"
#include "replication/source/links.h"

namespace firn::replication {
namespace {

constexpr size_t kLinksRemembered = 256;
// Losing a race with the replica's own expiry is no trouble, unless it goes on.
constexpr int64_t kQuietRetries = 3;

Millis PauseAfter(const Link& link) {
  if (link.trouble == Trouble::kStale && link.failures <= kQuietRetries) return Millis(0);
  const Millis longest = std::chrono::seconds(link.trouble == Trouble::kPassing ? 10 : 30);
  return std::min(longest, Millis(250) * (int64_t{1} << std::min<int64_t>(link.failures, 10)));
}

}  // namespace

Sender::Sender(catalog::Catalog& catalog, const std::string& job_kind, Route route, size_t workers)
    : catalog_(catalog),
      route_(std::move(route)),
      runner_(catalog.context.database, catalog.context.clock,
              {{job_kind, [this](const jobs::Attempt& attempt) { return Run(attempt); }}}, workers) {}

std::optional<Instant> Sender::Run(const jobs::Attempt& attempt) {
  const std::string& id = attempt.lease.job.subject;
  const auto link = catalog_.context.database.Read([&](db::Transaction& txn) { return link_rows::Find(txn, id); });
  Recollection recollection = Recall(id);
  if (!link) return std::nullopt;
  try {
    const bool more = RunRound(catalog_, attempt, *link, route_, recollection);
    Remember(id, std::move(recollection));
    return more ? std::optional(catalog_.context.clock.Now()) : std::nullopt;
  } catch (const std::exception& error) {
    attempt.CheckGoesOn();
    const auto* own = dynamic_cast<const Error*>(&error);
    return RecordFailure(attempt, own != nullptr ? *own : Error(Code::kInternal, error.what()));
  }
}

// Returns when to try again. A fenced link waits until somebody asks about it.
std::optional<Instant> Sender::RecordFailure(const jobs::Attempt& attempt, const Error& error) const {
  const Instant now = catalog_.context.clock.Now();
  const Trouble trouble = TroubleOf(error.code());
  bool is_news = false;
  const std::optional<Link> stored = catalog_.context.database.Write([&](db::Transaction& txn) {
    jobs::Fence(txn, attempt.lease);
    std::optional<Link> link = link_rows::Find(txn, attempt.lease.job.subject);
    if (!link) return link;
    link->checked_at = now;
    ++link->failures;
    // An outage does not lift a fence.
    if (link->trouble != Trouble::kFenced || trouble != Trouble::kPassing) {
      link->trouble = trouble;
      const bool worth_telling = trouble != Trouble::kStale || link->failures > kQuietRetries;
      is_news = worth_telling && link->message != error.what();
      link->message = worth_telling ? std::optional<std::string>(error.what()) : std::nullopt;
    }
    link_rows::Store(txn, *link);
    Links::ReleaseVersions(txn, link->table);
    return link;
  });
  if (!stored) return std::nullopt;
  if (is_news) {
    Log line(LogLevel::kWarning, "cannot replicate");
    line.With("table", stored->table).With("destination", stored->destination.Arn()).With("error", error.what());
  }
  return stored->trouble == Trouble::kFenced ? std::nullopt : std::optional(now + PauseAfter(*stored));
}

// It is taken out, so that a round which fails leaves nothing half true.
Recollection Sender::Recall(const std::string& link) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(recent_, link, &std::pair<std::string, Recollection>::first);
  if (found == recent_.end()) return {};
  Recollection recollection = std::move(found->second);
  recent_.erase(found);
  return recollection;
}

void Sender::Remember(const std::string& link, Recollection recollection) {
  const std::scoped_lock lock(mutex_);
  recent_.emplace_front(link, std::move(recollection));
  if (recent_.size() > kLinksRemembered) recent_.pop_back();
}

}  // namespace firn::replication

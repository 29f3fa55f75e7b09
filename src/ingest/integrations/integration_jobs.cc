#include "ingest/integrations/integration_jobs.h"

#include "ingest/dynamodb/source.h"
#include "ingest/postgres/source.h"
#include "ingest/total_rows.h"
#include "platform/base/log.h"

namespace firn::ingest {
namespace {

using namespace std::chrono_literals;

constexpr const char* kJobKind = "integration";
constexpr Millis kUsualInterval = 15min;
constexpr Millis kLongestPause = 30s;

}  // namespace

IntegrationJobs::IntegrationJobs(const Context& context)
    : context_(context),
      dynamodb_(dynamodb::NewSource(context)),
      postgres_(postgres::NewSource(context)),
      runner_(context.database(), context.catalog.context.clock,
              {{kJobKind, [this](const jobs::Attempt& attempt) { return Run(attempt); }}},
              context.options.does_jobs ? context.options.max_integrations : 0) {
  Resume();
}

void IntegrationJobs::Wake(db::Transaction& txn, const std::string& arn) const {
  jobs::WakeAfresh(txn, {kJobKind, arn}, context_.Now());
}

// A job that was under way at a crash would otherwise wait as if it had failed.
void IntegrationJobs::Resume() const {
  const auto all = context_.database().Read([](db::Transaction& txn) { return integration_rows::List(txn, ""); });
  if (all.empty()) return;
  try {
    context_.database().Write([&](db::Transaction& txn) {
      for (const Integration& integration : all) Wake(txn, integration.arn);
    });
  } catch (const Error& error) {
    Log(LogLevel::kWarning, "integrations will resume when their jobs are due").With("error", error.what());
  }
}

void IntegrationJobs::Erase(db::Transaction& txn, const std::string& arn) {
  txn.Execute("DELETE FROM integrations WHERE arn = $1", {arn});
  txn.Execute("DELETE FROM tags WHERE resource_id = $1", {arn});
  total_rows::Delete(txn, arn);
}

std::optional<Instant> IntegrationJobs::Run(const jobs::Attempt& attempt) {
  const std::string& arn = attempt.lease.job.subject;
  const auto integration =
      context_.database().Read([&](db::Transaction& txn) { return integration_rows::Find(txn, arn); });
  const Instant began_at = context_.Now();
  try {
    if (integration && integration->status == status::kFailed) {
      // A replication slot that nobody reads would fill the source's disk.
      SourceOf(*integration).Leave(*integration);
      return std::nullopt;
    }
    if (integration && integration->status != status::kDeleting) return Sync(attempt, *integration);
    if (integration) {
      SourceOf(*integration).Leave(*integration);
      context_.database().Write([&](db::Transaction& txn) { Erase(txn, arn); });
    }
  } catch (const std::exception& error) {
    attempt.CheckGoesOn();
    const auto* own = dynamic_cast<const Error*>(&error);
    const Error other(Code::kInternal, error.what());
    return Recover(attempt, integration.value(), own != nullptr ? *own : other, began_at);
  }
  context_.meters.Forget(arn);
  const std::scoped_lock lock(mutex_);
  quick_failures_.erase(arn);
  return std::nullopt;
}

std::optional<Instant> IntegrationJobs::Sync(const jobs::Attempt& attempt, const Integration& integration) const {
  const bool repeats = integration.continuous.value_or(true);
  const Millis interval = integration.Interval().value_or(kUsualInterval);
  const Instant now = context_.Now();
  const bool rests = integration.synced_at && integration.position && integration.status != status::kModifying;
  if (rests && !repeats) return std::nullopt;
  // After the clock was set back, the last time can lie far ahead.
  if (rests && std::chrono::abs(now - *integration.synced_at) < interval) return *integration.synced_at + interval;

  Feed feed(context_, attempt, integration);
  if (!integration.position) feed.NoteWaiting(now);
  SourceOf(integration).Run(feed);
  context_.database().Write([&](db::Transaction& txn) {
    txn.Execute("UPDATE integrations SET synced_at = $3 WHERE arn = $1 AND version = $2",
                {integration.arn, integration.version, now});
  });
  return repeats ? std::optional(now + interval) : std::nullopt;
}

// Returns when to try again.
std::optional<Instant> IntegrationJobs::Recover(const jobs::Attempt& attempt, const Integration& integration,
                                                const Error& error, Instant began_at) {
  const Instant now = context_.Now();
  if (integration.status == status::kFailed) return now + kLongestPause;
  const bool reloads =
      dynamic_cast<const Reload*>(&error) != nullptr || dynamic_cast<const LostRow*>(&error) != nullptr;
  const bool deleting = integration.status == status::kDeleting;
  const bool is_final = error.code() == kUnfit && !deleting;
  std::string_view next = is_final ? status::kFailed : status::kNeedsAttention;
  if (reloads) next = status::kSyncing;
  if (deleting) next = status::kDeleting;
  const bool unchanged = context_.database().Write([&](db::Transaction& txn) {
    jobs::Fence(txn, attempt.lease);
    const int64_t found = txn.Execute(
        "UPDATE integrations SET status = $3, error = $4, synced_at = NULL, "
        "position = CASE WHEN $5 = 1 THEN NULL ELSE position END WHERE arn = $1 AND version = $2",
        {integration.arn, integration.version, next, reloads ? std::nullopt : std::optional(error.what()),
         reloads || is_final});
    if (found == 1 && !reloads) total_rows::AddFailure(txn, integration.arn, now);
    return found == 1;
  });
  if (!unchanged) return now;
  if (integration.error != error.what()) {
    Log line(LogLevel::kWarning, reloads ? "an integration copies its source anew" : "an integration has stopped");
    line.With("integration", integration.arn).With("error", error.what());
  }
  const std::shared_ptr<Meter> meter = context_.meters.Of(integration.arn);
  meter->failures += reloads ? 0 : 1;
  meter->NoteWaiting(now);
  if (is_final) return now;

  const std::scoped_lock lock(mutex_);
  int& failures = quick_failures_[integration.arn];
  failures = now - began_at > 5s ? 0 : std::min(failures + 1, 10);
  return now + std::min(kLongestPause, Millis(100) * (1 << failures));
}

}  // namespace firn::ingest

#include "maintenance/scheduler.h"

#include <array>

#include "maintenance/compaction/shares.h"
#include "maintenance/run_rows.h"
#include "platform/base/log.h"

namespace firn::maintenance {
namespace {

using namespace std::chrono_literals;
using catalog::TableId;

constexpr const char* kReviewJob = "review";
constexpr const char* kRequestJob = "request";

// How long each step waits after a review, which makes one run serve many commits.
constexpr auto kDelays = std::to_array<std::pair<Step, Millis>>({
    {Step::kCompaction, 3s},
    {Step::kReferences, 5s},
    {Step::kSnapshotExpiry, 1min},
    {Step::kTiering, 1min},
    {Step::kRemoval, 1h},
    {Step::kRecordExpiration, 24h},
    {Step::kPurge, 0s},
});
constexpr Millis kReviewDelay = 2s;

Millis DelayOf(Step step, const Configuration& configuration) {
  const auto tuned = configuration.tuning.intervals.find(step);
  if (tuned != configuration.tuning.intervals.end()) return tuned->second;
  return std::ranges::find(kDelays, step, &std::pair<Step, Millis>::first)->second;
}

jobs::Job JobOf(Step step, const TableId& table) { return {std::string(NameOf(step)), table.value}; }

std::vector<Step> StepsOf(const Wishes& wishes, const Configuration& configuration) {
  if (wishes.purge) return {Step::kPurge};
  if (wishes.part == Wishes::Part::kCompaction) return {Step::kCompaction};
  if (wishes.part == Wishes::Part::kCleanUp) return {Step::kSnapshotExpiry, Step::kRemoval};
  std::vector<Step> steps = {Step::kCompaction, Step::kSnapshotExpiry, Step::kRemoval};
  if (configuration.records.enabled) steps.insert(steps.begin(), Step::kRecordExpiration);
  return steps;
}

void LogChanges(const catalog::TableRecord& table, const Run& run) {
  const Outcome& outcome = run.outcome;
  if (!outcome.ChangedAnything()) return;
  Log line(LogLevel::kInfo, "maintained");
  line.With("step", NameOf(run.step)).With("table", table.Arn().ToString());
  line.With("files_before", outcome.before.files).With("files_after", outcome.after.files);
  line.With("snapshots_removed", outcome.snapshots_removed).With("millis", (run.ended_at - run.started_at).count());
}

}  // namespace

Scheduler::Scheduler(catalog::Catalog& catalog, const Options& options)
    : catalog_(catalog),
      database_(catalog.context.database),
      clock_(catalog.context.clock),
      options_(options),
      runner_(database_, clock_, Handlers(), options.workers) {}

std::map<std::string, jobs::Handler> Scheduler::Handlers() {
  // It is added here because the runner's threads may commit at once.
  catalog_.followers.Add(
      [&clock = clock_](db::Transaction& txn, const catalog::TableRecord& table, catalog::Event event) {
        if (event == catalog::Event::kCommitted || table.state != catalog::State::kLive) {
          jobs::Wake(txn, {kReviewJob, table.id.value}, clock.Now() + kReviewDelay);
        } else {
          jobs::Wake(txn, JobOf(Step::kRemoval, table.id), clock.Now() + 24h);
        }
      });

  std::map<std::string, jobs::Handler> handlers;
  handlers[kRequestJob] = [this](const jobs::Attempt& attempt) {
    const auto next = [&](db::Transaction& txn) {
      return request_rows::OldestWaiting(txn, TableId(attempt.lease.job.subject));
    };
    while (std::optional<Request> request = database_.Read(next)) Serve(std::move(*request), attempt);
    return std::nullopt;
  };
  if (database_.membership().shared()) {
    handlers[shares::kJobKind] = [this](const jobs::Attempt& attempt) {
      shares::Perform(catalog_, attempt, options_.memory_bytes);
      return std::nullopt;
    };
  }
  if (!options_.automatic) return handlers;
  handlers[kReviewJob] = [this](const jobs::Attempt& attempt) {
    Review(attempt);
    return std::nullopt;
  };
  for (const auto& [step, delay] : kDelays) {
    handlers[std::string(NameOf(step))] = [this, step](const jobs::Attempt& attempt) {
      return RunUnasked(step, attempt);
    };
  }
  return handlers;
}

void Scheduler::RunSoon(db::Transaction& txn, Step step, const TableId& table, Instant now) {
  jobs::WakeAfresh(txn, JobOf(step, table), now + kReviewDelay);
}

void Scheduler::Submit(const Request& request) {
  database_.Write([&](db::Transaction& txn) {
    request_rows::Insert(txn, request, clock_.Now());
    jobs::WakeAfresh(txn, {kRequestJob, request.table.id.value}, clock_.Now());
  });
  runner_.Poke();
}

std::optional<Scheduler::Found> Scheduler::Find(const TableId& id) const {
  return database_.Read([&](db::Transaction& txn) -> std::optional<Found> {
    const std::optional<catalog::TableRecord> table = catalog::table_rows::FindById(txn, id);
    if (!table) return std::nullopt;
    return Found{*table, Configuration::Read(txn, *table)};
  });
}

void Scheduler::Review(const jobs::Attempt& attempt) const {
  const std::optional<Found> found = Find(TableId(attempt.lease.job.subject));
  if (!found) return;
  database_.Write([&](db::Transaction& txn) {
    for (const auto& [step, delay] : kDelays) {
      if (!Concerns(step, found->table) || !IsEnabled(step, found->configuration)) continue;
      jobs::Wake(txn, JobOf(step, found->table.id), clock_.Now() + DelayOf(step, found->configuration));
    }
  });
}

std::optional<Instant> Scheduler::RunUnasked(Step step, const jobs::Attempt& attempt) const {
  const std::optional<Found> found = Find(TableId(attempt.lease.job.subject));
  if (!found || !Concerns(step, found->table) || !IsEnabled(step, found->configuration)) return std::nullopt;
  const Run run = RunStep(step, *found, attempt, std::nullopt, [&](auto&&...) { attempt.CheckGoesOn(); });
  if (run.failure) throw Error(Code::kInternal, *run.failure);
  if (!run.outcome.again_at) return std::nullopt;
  // A snapshot of a busy table comes of age every moment, and one run can take many.
  return std::max(*run.outcome.again_at, run.ended_at + std::max(DelayOf(step, found->configuration), kReviewDelay));
}

void Scheduler::Serve(Request request, const jobs::Attempt& attempt) const {
  const auto store = [&] {
    database_.Write([&](db::Transaction& txn) {
      jobs::Fence(txn, attempt.lease);
      request_rows::Update(txn, request, clock_.Now());
    });
  };
  const std::optional<Found> found = Find(request.table.id);
  request.runs.clear();
  for (const Step step : StepsOf(request.wishes, found ? found->configuration : Configuration())) {
    const bool is_live = found && found->table.state == catalog::State::kLive;
    if (!found || is_live == request.wishes.purge) {
      request.runs.push_back({step,
                              clock_.Now(),
                              clock_.Now(),
                              {},
                              is_live ? "the table has been restored" : "the table is no longer there"});
      break;
    }
    if (!Concerns(step, found->table)) continue;
    std::mutex mutex;
    auto stored_at = std::chrono::steady_clock::now();
    const auto report = [&](std::string_view things, size_t done, size_t total) {
      attempt.CheckGoesOn();
      const std::unique_lock lock(mutex, std::try_to_lock);
      if (!lock || std::chrono::steady_clock::now() < stored_at + 500ms) return;
      request.progress = fmt::format("{}: {} of {} {}", NameOf(step), done, total, things);
      store();
      const auto stored = database_.Read([&](db::Transaction& txn) { return request_rows::Find(txn, request.id); });
      if (!stored || stored->ended) Fail(Code::kBusy, "the request was withdrawn");
      stored_at = std::chrono::steady_clock::now();
    };
    request.runs.push_back(RunStep(step, *found, attempt, request.wishes, report));
    if (request.runs.back().failure) break;
  }
  request.ended = true;
  store();
}

Run Scheduler::RunStep(Step step, const Found& found, const jobs::Attempt& attempt, const std::optional<Wishes>& wishes,
                       const iceberg::ProgressReport& report) const {
  const Subject subject{.catalog = catalog_,
                        .table = found.table,
                        .fence = [&](db::Transaction& txn) { jobs::Fence(txn, attempt.lease); },
                        .report = report,
                        .dry_run = wishes && wishes->dry_run};
  Run run{.step = step, .started_at = clock_.Now()};
  try {
    run.outcome = Perform(step, subject, found.configuration, options_, wishes);
  } catch (const std::exception& error) {
    attempt.CheckGoesOn();
    run.failure = error.what();
  }
  run.ended_at = clock_.Now();
  if (subject.dry_run) return run;
  database_.Write([&](db::Transaction& txn) {
    subject.fence(txn);
    run_rows::Record(txn, found.table.id, run);
    // A request's job does not come back by itself.
    if (wishes && run.outcome.again_at) jobs::Wake(txn, JobOf(step, found.table.id), *run.outcome.again_at);
  });
  LogChanges(found.table, run);
  return run;
}

}  // namespace firn::maintenance

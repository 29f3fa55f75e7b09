#include "platform/jobs/queue.h"

#include <algorithm>

#include "platform/base/error.h"
#include "platform/base/random.h"

namespace firn::jobs {
namespace {

constexpr Millis kFirstPause = std::chrono::seconds(5);
constexpr Millis kLongestPause = std::chrono::minutes(15);

constexpr Millis kClockSlack = std::chrono::seconds(30);  // Nodes disagree a little.

constexpr std::string_view kIsReady =
    "j.kind = $1 AND j.ready_at <= $2 AND NOT EXISTS "
    "(SELECT 1 FROM jobs o WHERE o.subject = j.subject AND o.attempt IS NOT NULL AND o.ready_at > $2)";

bool Release(db::Transaction& txn, const Lease& lease, Instant ready_at, int64_t failures) {
  return txn.Execute(
             "UPDATE jobs SET ready_at = $4, attempt = NULL, woken_for = NULL, failures = $5 "
             "WHERE subject = $1 AND kind = $2 AND attempt = $3",
             {lease.job.subject, lease.job.kind, lease.attempt, ready_at, failures}) == 1;
}

std::optional<db::Row> Held(db::Transaction& txn, const Lease& lease) {
  return txn.QueryOne("SELECT woken_for FROM jobs WHERE subject = $1 AND kind = $2 AND attempt = $3",
                      {lease.job.subject, lease.job.kind, lease.attempt});
}

}  // namespace

void Wake(db::Transaction& txn, const Job& job, Instant by) {
  txn.Execute(
      "INSERT INTO jobs VALUES ($1, $2, $3, NULL, NULL, 0) ON CONFLICT (subject, kind) DO UPDATE SET "
      "ready_at = CASE WHEN jobs.attempt IS NULL THEN $3 ELSE jobs.ready_at END, "
      "woken_for = CASE WHEN jobs.attempt IS NULL THEN NULL ELSE $3 END "
      "WHERE CASE WHEN jobs.attempt IS NULL THEN jobs.failures = 0 AND jobs.ready_at > $3 "
      "ELSE jobs.woken_for IS NULL OR jobs.woken_for > $3 END",
      {job.subject, job.kind, by});
}

void WakeAfresh(db::Transaction& txn, const Job& job, Instant by) {
  txn.Execute("UPDATE jobs SET failures = 0 WHERE subject = $1 AND kind = $2", {job.subject, job.kind});
  Wake(txn, job, by);
}

void NoteHealth(db::Transaction& txn, const Lease& lease) {
  txn.Execute("UPDATE jobs SET failures = 0 WHERE subject = $1 AND kind = $2 AND failures > 0",
              {lease.job.subject, lease.job.kind});
}

void NoteTime(db::Transaction& txn, Instant now) {
  txn.Execute("UPDATE job_clock SET latest = $1 WHERE latest < $1", {now});
}

bool ClockWasSetBack(db::Transaction& txn, Instant now) {
  return txn.QueryOne("SELECT 1 FROM job_clock WHERE latest > $1", {now + kClockSlack}).has_value();
}

// A job that comes early does no harm, since each asks the clock what is due.
void FollowClock(db::Transaction& txn, Instant now) {
  if (!ClockWasSetBack(txn, now)) return;
  txn.Execute("UPDATE jobs SET ready_at = ready_at - (SELECT latest - $1 FROM job_clock)", {now});
  txn.Execute("UPDATE job_clock SET latest = $1", {now});
}

std::optional<Ready> FindReady(db::Transaction& txn, std::string_view kind, Instant now) {
  auto row = txn.QueryOne(
      fmt::format("SELECT subject, ready_at FROM jobs j WHERE {} ORDER BY ready_at LIMIT 1", kIsReady), {kind, now});
  if (!row) return std::nullopt;
  return Ready{{std::string(kind), row->Text()}, row->Time()};
}

std::optional<Lease> Claim(db::Transaction& txn, const Job& job, Instant now, Instant until, const std::string& node) {
  auto row = txn.QueryOne(fmt::format("SELECT failures FROM jobs j WHERE {} AND j.subject = $3", kIsReady),
                          {job.kind, now, job.subject});
  if (!row) return std::nullopt;
  // An attempt of another kind whose lease ran out may still be at work, and must not land beside this one.
  txn.Execute("UPDATE jobs SET attempt = NULL, woken_for = NULL WHERE subject = $1", {job.subject});
  NoteTime(txn, now);
  Lease lease{job, node + NewUuid(), row->Integer()};
  txn.Execute("UPDATE jobs SET attempt = $3, ready_at = $4 WHERE subject = $1 AND kind = $2",
              {job.subject, job.kind, lease.attempt, until});
  return lease;
}

void Fence(db::Transaction& txn, const Lease& lease) {
  if (!Held(txn, lease)) Fail(Code::kPreconditionFailed, "another attempt has taken over the {} job", lease.job.kind);
}

bool Renew(db::Transaction& txn, const Lease& lease, Instant until) {
  return txn.Execute("UPDATE jobs SET ready_at = $4 WHERE subject = $1 AND kind = $2 AND attempt = $3",
                     {lease.job.subject, lease.job.kind, lease.attempt, until}) == 1;
}

bool Finish(db::Transaction& txn, const Lease& lease, std::optional<Instant> again_at) {
  std::optional<db::Row> row = Held(txn, lease);
  if (!row) return false;
  if (const auto woken_for = row->OptionalTime()) again_at = std::min(*woken_for, again_at.value_or(*woken_for));
  if (again_at) return Release(txn, lease, *again_at, 0);
  txn.Execute("DELETE FROM jobs WHERE subject = $1 AND kind = $2", {lease.job.subject, lease.job.kind});
  return true;
}

bool BackOff(db::Transaction& txn, const Lease& lease, Instant now) {
  const Millis pause = std::min(kLongestPause, kFirstPause * (int64_t{1} << std::min<int64_t>(lease.failures, 20)));
  return Release(txn, lease, now + pause, lease.failures + 1);
}

bool Withdraw(db::Transaction& txn, const Job& job, Instant now) {
  return txn.Execute("DELETE FROM jobs WHERE subject = $1 AND kind = $2 AND (attempt IS NULL OR ready_at <= $3)",
                     {job.subject, job.kind, now}) == 1;
}

void EndAllAttempts(db::Transaction& txn, Instant now, const std::string& node) {
  for (db::Row& row :
       txn.Query("SELECT kind, subject, attempt, failures FROM jobs WHERE attempt LIKE $1", {node + "%"})) {
    BackOff(txn, {{row.Text(), row.Text()}, row.Text(), row.Integer()}, now);
  }
}

bool AnyAttempt(db::Transaction& txn) {
  return txn.QueryOne("SELECT 1 FROM jobs WHERE attempt IS NOT NULL LIMIT 1").has_value();
}

}  // namespace firn::jobs

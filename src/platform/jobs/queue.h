#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/db/database.h"

// Durable jobs. A job is a kind of work on a subject, and is queued at most once however often it is woken. Jobs on one
// subject take turns.
namespace firn::jobs {

inline constexpr std::string_view kSchema = R"sql(
-- While there is an attempt, ready_at is the end of its lease, and woken_for is when it is wanted again.
CREATE TABLE jobs (
  subject TEXT NOT NULL,
  kind TEXT NOT NULL,
  ready_at BIGINT NOT NULL,
  attempt TEXT,
  woken_for BIGINT,
  failures BIGINT NOT NULL,
  PRIMARY KEY (subject, kind)
);
CREATE INDEX jobs_by_time ON jobs (kind, ready_at);

-- When an attempt last began, ended or was renewed.
CREATE TABLE job_clock (latest BIGINT NOT NULL);
INSERT INTO job_clock VALUES (0);
)sql";

struct Job {
  std::string kind;
  std::string subject;
};

// The right to work on a job. It holds until another attempt takes the job over, which may happen once it has run out.
struct Lease {
  Job job;
  std::string attempt;
  int64_t failures = 0;  // In a row, before this attempt.
};

// The job will begin a run by then, or when it has backed off from a failure.
void Wake(db::Transaction& txn, const Job& job, Instant by);
// The same, for when the cause of a failure may have been mended.
void WakeAfresh(db::Transaction& txn, const Job& job, Instant by);

// For a job that never finishes: its earlier failures no longer lengthen the pause after a crash.
void NoteHealth(db::Transaction& txn, const Lease& lease);

// After the clock is set back, pauses and leases would last for that much longer. These three move them back with it.
void NoteTime(db::Transaction& txn, Instant now);
bool ClockWasSetBack(db::Transaction& txn, Instant now);
void FollowClock(db::Transaction& txn, Instant now);

struct Ready {
  Job job;
  Instant since;
};

// The job of that kind which has been ready for longest.
std::optional<Ready> FindReady(db::Transaction& txn, std::string_view kind, Instant now);
// Nothing if it is no longer ready.
std::optional<Lease> Claim(db::Transaction& txn, const Job& job, Instant now, Instant until,
                           const std::string& node = "");

// Fails with kPreconditionFailed if the lease is lost, so that the transaction changes nothing.
void Fence(db::Transaction& txn, const Lease& lease);

// These do nothing, and return false, if the lease is lost.
bool Renew(db::Transaction& txn, const Lease& lease, Instant until);
bool Finish(db::Transaction& txn, const Lease& lease, std::optional<Instant> again_at);
bool BackOff(db::Transaction& txn, const Lease& lease, Instant now);

// Removes the job unless an attempt at it has a lease that lasts. Returns whether it did.
bool Withdraw(db::Transaction& txn, const Job& job, Instant now);

// For a node that starts, or without one for the only process. Each attempt counts as failed, as it may be what ended
// the last process.
void EndAllAttempts(db::Transaction& txn, Instant now, const std::string& node = "");
bool AnyAttempt(db::Transaction& txn);

}  // namespace firn::jobs

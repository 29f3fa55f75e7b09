#include <array>
#include <future>

#include "platform/db/migrate.h"
#include "platform/jobs/runner.h"
#include "support/backends.h"
#include "support/helpers.h"

namespace firn::jobs {
namespace {

using namespace std::chrono_literals;

struct Jobs : ::testing::Test {
  Jobs() { db::Migrate(*database, std::array{kSchema}); }

  void WakeIn(const Job& which, Millis delay) {
    database->Write([&](db::Transaction& txn) { Wake(txn, which, clock.Now() + delay); });
  }
  std::optional<Lease> Take(const Job& which) {
    return database->Write([&](db::Transaction& txn) { return Claim(txn, which, clock.Now(), clock.Now() + 1min); });
  }
  bool End(const Lease& lease) {
    return database->Write([&](db::Transaction& txn) { return Finish(txn, lease, std::nullopt); });
  }

  testing::TempFolder folder;
  testing::ManualClock clock;
  std::unique_ptr<db::Database> database = testing::OpenDatabase(folder.path() + "/db");
  const Job job{"sweep", "a"};
};

TEST_F(Jobs, RunsOnceAtTheEarliestTimeThatItWasWokenFor) {
  for (const Millis delay : {9s, 5s, 7s}) WakeIn(job, delay);
  clock.Advance(4s);
  EXPECT_FALSE(Take(job));
  clock.Advance(1s);
  EXPECT_TRUE(End(Take(job).value()));
  clock.Advance(1h);
  EXPECT_FALSE(Take(job));
}

TEST_F(Jobs, RunsAgainIfItWasWokenWhileRunning) {
  WakeIn(job, 0s);
  const Lease lease = Take(job).value();
  WakeIn(job, 0s);
  EXPECT_FALSE(Take(job));
  End(lease);
  EXPECT_TRUE(Take(job));
}

TEST_F(Jobs, OnOneSubjectTakeTurns) {
  for (const Job& one : {job, Job{"mop", "a"}, Job{"mop", "b"}}) WakeIn(one, 0s);
  const Lease lease = Take(job).value();
  EXPECT_FALSE(Take({"mop", "a"}));
  EXPECT_TRUE(Take({"mop", "b"}));
  End(lease);
  EXPECT_TRUE(Take({"mop", "a"}));
}

TEST_F(Jobs, AnAttemptThatWasTakenOverChangesNothing) {
  for (const Job& successor : {job, Job{"mop", "a"}}) {
    WakeIn(job, 0s);
    WakeIn(successor, 0s);
    const Lease stale = Take(job).value();
    clock.Advance(1min);
    const Lease fresh = Take(successor).value();
    EXPECT_FAILS(database->Write([&](db::Transaction& txn) { Fence(txn, stale); }), kPreconditionFailed, "taken over");
    EXPECT_FALSE(End(stale));
    EXPECT_TRUE(End(fresh));
  }
  EXPECT_TRUE(Take(job));
}

TEST_F(Jobs, PausesFollowAClockThatIsSetBack) {
  int runs = 0;
  Runner runner(*database, clock,
                {{job.kind, [&](const Attempt&) { return ++runs, std::optional(clock.Now() + 1min); }}}, 0);
  WakeIn(job, 0s);
  EXPECT_TRUE(runner.RunOne());
  clock.Advance(-100h);
  EXPECT_FALSE(runner.RunOne());
  clock.Advance(1min);
  EXPECT_TRUE(runner.RunOne());
  EXPECT_EQ(runs, 2);
}

TEST_F(Jobs, ComeBackAtOnceIfTheClockWasSetBackWhileTheyRan) {
  const auto handler = [&](const Attempt&) {
    const Instant again_at = clock.Now() + 1s;
    clock.Advance(-100h);
    database->Write([&](db::Transaction& txn) { FollowClock(txn, clock.Now()); });
    return std::optional(again_at);
  };
  Runner runner(*database, clock, {{job.kind, handler}}, 0);
  WakeIn(job, 0s);
  EXPECT_TRUE(runner.RunOne());
  EXPECT_TRUE(Take(job));
}

TEST_F(Jobs, ThatWereHealthyComeBackSoonAfterAnyNumberOfCrashes) {
  WakeIn(job, 0s);
  for (int crash = 0; crash < 10; ++crash) {
    const Lease lease = Take(job).value();
    database->Write([&](db::Transaction& txn) {
      NoteHealth(txn, lease);
      EndAllAttempts(txn, clock.Now());
    });
    clock.Advance(5s);
  }
  EXPECT_TRUE(Take(job));
}

TEST_F(Jobs, ThatFailBackOffAndBlockNoOther) {
  std::map<std::string, int> runs;
  const Handler sweep = [&](const Attempt& attempt) {
    ++runs[attempt.lease.job.subject];
    if (attempt.lease.job.subject == "a") Fail(Code::kCorrupt, "broken");
    return std::nullopt;
  };
  Runner runner(*database, clock, {{"sweep", sweep}}, 0);
  for (int second = 0; second < 40; ++second, clock.Advance(1s)) {
    WakeIn(job, 0s);
    WakeIn({"sweep", "b"}, 0s);
    while (runner.RunOne()) {
    }
  }
  EXPECT_EQ(runs["a"], 4);  // At 0, 5, 15 and 35 seconds.
  EXPECT_EQ(runs["b"], 40);
  database->Write([&](db::Transaction& txn) { WakeAfresh(txn, job, clock.Now()); });
  EXPECT_TRUE(runner.RunOne());
}

TEST_F(Jobs, OfAProcessThatDiedResumeBeforeTheirLeasesEnd) {
  WakeIn(job, 0s);
  Take(job).value();
  database->Write([&](db::Transaction& txn) { EndAllAttempts(txn, clock.Now()); });
  clock.Advance(5s);
  EXPECT_EQ(Take(job).value().failures, 1);
}

TEST_F(Jobs, ThatWereStoppedStayQueuedWithoutAFailure) {
  std::promise<void> begun;
  const Handler endless = [&](const Attempt& attempt) -> std::optional<Instant> {
    for (begun.set_value();; std::this_thread::yield()) attempt.CheckGoesOn();
  };
  WakeIn(job, 0s);
  Runner runner(*database, clock, {{"sweep", endless}}, 2);
  begun.get_future().wait();
  runner.Stop();
  EXPECT_EQ(Take(job).value().failures, 0);
}

}  // namespace
}  // namespace firn::jobs

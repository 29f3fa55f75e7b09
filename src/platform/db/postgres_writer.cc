#include "platform/db/postgres_writer.h"

#include <algorithm>
#include <cstring>

#include "platform/base/digest.h"
#include "platform/base/random.h"

namespace firn::db {
namespace {

using namespace std::chrono_literals;

// Past 64 savepoints, PostgreSQL slows down for all its readers.
constexpr size_t kMaxBatch = 64;
constexpr Millis kLookUpFor = 30s;
constexpr std::string_view kTakeTurn = "SELECT pg_advisory_xact_lock(0)";

// A lock's key is even. Whoever waits for it holds the next one, so that a busy node cannot keep taking it back.
enum Progress : int64_t { kOutside, kNext, kHeld };
constexpr std::string_view kJoin =
    "SELECT CASE WHEN NOT pg_try_advisory_lock($1 + 1) THEN 0 "
    "WHEN pg_try_advisory_lock{}($1) THEN 1 + pg_advisory_unlock($1 + 1)::int ELSE 1 END";
constexpr std::string_view kAdvance =
    "SELECT CASE WHEN pg_try_advisory_lock{}($1) THEN 1 + pg_advisory_unlock($1 + 1)::int ELSE 1 END";

int64_t NumberOf(const std::string& key) {
  int64_t number = 0;
  std::memcpy(&number, Digest(Algorithm::kXxHash3, key).data(), sizeof number);
  return number & ~int64_t{1};
}

std::string_view Suffix(bool shares) { return shares ? "_shared" : ""; }

}  // namespace

PostgresWriter::PostgresWriter(const PostgresOptions& options)
    : lease_(options.membership.lease), id_(NewUuid()), connection_(options.url, lease_, true) {
  connection_.Defer("BEGIN");
  connection_.Execute(kTakeTurn);
  if (!connection_.HasTable("last_writes")) {
    connection_.Execute("CREATE TABLE last_writes (writer TEXT PRIMARY KEY, serial BIGINT, written_at TIMESTAMPTZ)");
    connection_.Execute(
        "CREATE FUNCTION lower(bytea) RETURNS bytea LANGUAGE sql IMMUTABLE "
        "RETURN decode(lower(encode($1, 'escape') COLLATE \"C\"), 'escape')");
  }
  connection_.Execute("DELETE FROM last_writes WHERE written_at < now() - interval '30 days'");
  connection_.Execute("COMMIT");
  thread_ = std::jthread([this](const std::stop_token& stop) { Serve(stop); });
}

void PostgresWriter::Await(std::deque<Request*>& queue, const Database::Work& work) {
  Request request{work};
  std::unique_lock lock(mutex_);
  queue.push_back(&request);
  arrived_.notify_one();
  request.wake.wait(lock, [&] { return request.done; });
  if (request.failure) std::rethrow_exception(request.failure);
}

void PostgresWriter::Write(const Database::Work& work) { Await(writes_, work); }

KeyedMutex::Guard PostgresWriter::Lock(const std::string& key, bool shares) {
  Unlock held{-1, NumberOf(key), shares};
  int64_t progress = kOutside;
  const Database::Work attempt = [&](Transaction& txn) {
    const bool waits = progress == kNext && held.session == session_;
    held.session = session_;
    const std::string sql = waits ? fmt::format(kAdvance, Suffix(shares)) : fmt::format(kJoin, Suffix(shares));
    try {
      progress = txn.Query(sql, {held.key}).at(0).Integer();
    } catch (const Error&) {
      connection_.Close();  // Or it might keep its place for ever.
      throw;
    }
    held_ += progress == kHeld ? 1 : 0;
  };
  for (auto pause = 200us; progress != kHeld; pause = std::min<decltype(pause)>(pause * 5 / 4, 20ms)) {
    if (held.session >= 0) std::this_thread::sleep_for(pause);
    Await(lockings_, attempt);
  }
  return {this, [held](PostgresWriter* writer) {
            const std::scoped_lock lock(writer->mutex_);
            writer->unlocks_.push_back(held);
            writer->arrived_.notify_one();
          }};
}

void PostgresWriter::Serve(const std::stop_token& stop) {
  const auto take = [](std::deque<Request*>& queue, size_t most) {
    const auto end = queue.begin() + static_cast<ptrdiff_t>(std::min(most, queue.size()));
    Batch batch(queue.begin(), end);
    queue.erase(queue.begin(), end);
    return batch;
  };
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    const bool has_work = arrived_.wait_for(
        lock, stop, lease_ / 4, [&] { return !writes_.empty() || !lockings_.empty() || !unlocks_.empty(); });
    const std::vector<Unlock> unlocks = std::exchange(unlocks_, {});
    const Batch lockings = take(lockings_, SIZE_MAX);
    const Batch writes = take(writes_, kMaxBatch);
    lock.unlock();

    // Without work, an empty release tells PostgreSQL that this node lives.
    if (!has_work || !unlocks.empty()) Release(unlocks);
    const auto attempt = [&](const Batch& batch, const auto& perform) {
      if (batch.empty()) return;
      try {
        EnsureSession();
        perform();
      } catch (...) {
        // Even a write that was refused may have been refused because of one that is now undone.
        for (Request* request : batch) request->failure = std::current_exception();
      }
      Answer(batch);
    };
    for (Request* locking : lockings) attempt({locking}, [&] { locking->work(connection_); });
    attempt(writes, [&] { Commit(writes); });
  }
}

void PostgresWriter::Answer(const Batch& batch) {
  const std::scoped_lock lock(mutex_);
  for (Request* request : batch) {
    request->done = true;
    request->wake.notify_one();
  }
}

void PostgresWriter::Release(const std::vector<Unlock>& unlocks) {
  for (const Unlock& unlock : unlocks) --(unlock.session == session_ ? held_ : lost_);
  try {
    for (const Unlock& unlock : unlocks) {
      if (unlock.session != session_) continue;
      connection_.Defer(fmt::format("SELECT pg_advisory_unlock{}($1)", Suffix(unlock.shares)), {unlock.key});
    }
    connection_.Execute("SELECT");
  } catch (const Error&) {
    connection_.Close();  // Which releases them too.
  }
}

void PostgresWriter::Reconnect() {
  ++session_;
  lost_ += std::exchange(held_, 0);
  connection_.Reconnect();
}

void PostgresWriter::EnsureSession() {
  if (!connection_.IsAlive()) Reconnect();
  if (lost_ > 0) Fail(Code::kBusy, "this node has lost its session with the database, and with it some locks");
}

void PostgresWriter::Apply(Request& write, bool alone) {
  if (!alone) connection_.Defer("SAVEPOINT one_write");
  try {
    write.work(connection_);
  } catch (...) {
    if (alone || !connection_.IsAlive()) throw;
    write.failure = std::current_exception();
    connection_.Execute("ROLLBACK TO one_write");
  }
  if (!alone) connection_.Defer("RELEASE one_write");
}

// Under the one lock, each statement sees all earlier writes and no later one. That is serializable without retries.
void PostgresWriter::Commit(const Batch& batch) {
  try {
    connection_.Defer("BEGIN");
    connection_.Defer(kTakeTurn);
    for (Request* write : batch) Apply(*write, batch.size() == 1);
    connection_.Defer(
        "INSERT INTO last_writes VALUES ($1, $2, now()) ON CONFLICT (writer) DO UPDATE SET serial = $2, written_at = "
        "now()",
        {id_, ++serial_});
  } catch (...) {
    connection_.RollBack();
    throw;
  }
  try {
    connection_.Execute("COMMIT");
  } catch (const Error&) {
    connection_.RollBack();
    if (connection_.IsAlive() || !HasLanded()) throw;
  }
}

// The turn comes only once the lost transaction has ended, one way or the other.
bool PostgresWriter::HasLanded() {
  for (const auto deadline = std::chrono::steady_clock::now() + kLookUpFor;; std::this_thread::sleep_for(50ms)) {
    try {
      Reconnect();
      connection_.Defer(kTakeTurn);
      return connection_.QueryOne("SELECT 1 FROM last_writes WHERE writer = $1 AND serial = $2", {id_, serial_})
          .has_value();
    } catch (const Error& error) {
      if (std::chrono::steady_clock::now() < deadline) continue;
      throw error.Within("the change may or may not have been stored", Code::kOutcomeUnknown);
    }
  }
}

}  // namespace firn::db

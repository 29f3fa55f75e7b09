#include "iceberg/ops/commit.h"

#include <cstring>
#include <thread>

#include "iceberg/ops/conflicts.h"
#include "iceberg/ops/snapshot_builder.h"
#include "platform/base/error.h"
#include "platform/base/random.h"

namespace firn::iceberg {
namespace {

constexpr Millis kLongestWait{1000};

int64_t RandomPositive() {
  int64_t number = 0;
  std::memcpy(&number, RandomBytes(sizeof number).data(), sizeof number);
  return (number & INT64_MAX) | 1;
}

// All attempts use one snapshot id, so however many of them reach the catalog, at most one lands, and that shows.
class EditCommit {
 public:
  EditCommit(TableHandle& table, const Edit& edit, const Clock& clock) : handle_(table), edit_(edit), clock_(clock) {}

  Snapshot Run(const RetryPolicy& retry) {
    try {
      return Repeat(retry);
    } catch (const Error& error) {
      if (in_doubt_)
        throw error.Within(fmt::format("snapshot {} may or may not have been committed", id_), Code::kOutcomeUnknown);
      DiscardAttempt();
      throw;
    }
  }

 private:
  Snapshot Repeat(const RetryPolicy& retry) {
    TableMetadata table = handle_.Load();

    Millis wait = retry.first_wait;
    for (int attempt = 1;; ++attempt, wait = std::min(2 * wait, kLongestWait)) {
      const std::optional<Error> failure = Attempt(table);
      const bool unknown = failure && failure->code() == Code::kOutcomeUnknown;
      if (failure) {
        std::this_thread::sleep_for((wait / 2) + (RandomPositive() % (wait.count() + 1) * Millis(1)));
        // Even a conflict proves nothing before this look: the request may have been sent twice.
        table = handle_.Load();
      }
      if (const Snapshot* landed = table.FindSnapshot(id_)) return *landed;
      FIRN_CHECK(failure.has_value());
      // A request whose end is unknown may still be on its way, so its files stay.
      if (unknown) written_.clear();
      ever_unknown_ = ever_unknown_ || unknown;
      in_doubt_ = ever_unknown_;
      DiscardAttempt();

      if (attempt >= retry.attempts) throw failure->Within(fmt::format("gave up after {} attempts", attempt));
    }
  }

  // Returns a failure that is worth another attempt, or else brings the table up to date.
  std::optional<Error> Attempt(TableMetadata& table) {
    CheckNoConflicts(handle_.files(), table, edit_);
    const Snapshot seed{.id = id_, .timestamp_ms = EpochMillis(clock_.Now()), .schema_id = table.current_schema_id};
    const Change change = BuildSnapshot(handle_.files(), table, edit_, seed, written_);
    try {
      table = handle_.Commit(change);
      in_doubt_ = true;
      return std::nullopt;
    } catch (const Error& error) {
      if (error.code() != Code::kConflict && error.code() != Code::kOutcomeUnknown) throw;
      in_doubt_ = true;
      return error;
    }
  }

  // What cannot be removed now is only an unreferenced file.
  void DiscardAttempt() {
    for (const std::string& location : std::exchange(written_, {})) {
      try {
        handle_.files().Discard(location);
      } catch (const Error&) {
        return;
      }
    }
  }

  TableHandle& handle_;
  const Edit& edit_;
  const Clock& clock_;
  const SnapshotId id_{RandomPositive()};
  std::vector<std::string> written_;  // By the present attempt.
  bool in_doubt_ = false;             // Whether the snapshot may be in the table without this knowing.
  bool ever_unknown_ = false;
};

}  // namespace

Snapshot CommitEdit(TableHandle& table, const Edit& edit, const Clock& clock, const RetryPolicy& retry) {
  return EditCommit(table, edit, clock).Run(retry);
}

}  // namespace firn::iceberg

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
constexpr int kAttemptsBeforeHoldingOff = 2;

int64_t RandomPositive() {
  int64_t number = 0;
  std::memcpy(&number, RandomBytes(sizeof number).data(), sizeof number);
  return (number & INT64_MAX) | 1;
}

// All attempts use one snapshot id, so however many of them reach the catalog, at most one lands, and that shows.
class EditCommit {
 public:
  // Null for nothing to do. The edit lives until the next call.
  using Source = std::function<const Edit*(const TableMetadata&)>;
  enum class InDoubt { kTryAgain, kStop };

  EditCommit(TableHandle& table, Source source, InDoubt policy, const Clock& clock)
      : handle_(table), source_(std::move(source)), policy_(policy), clock_(clock) {}

  std::optional<Snapshot> Run(const RetryPolicy& retry) {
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
  std::optional<Snapshot> Repeat(const RetryPolicy& retry) {
    TableMetadata table = handle_.Load();

    Millis wait = retry.first_wait;
    for (int attempt = 1;; ++attempt, wait = std::min(2 * wait, kLongestWait)) {
      std::shared_ptr<void> hold = attempt > kAttemptsBeforeHoldingOff ? handle_.HoldOffWriters() : nullptr;
      if (hold) table = handle_.Load();
      const Edit* edit = source_(table);
      if (edit == nullptr) return std::nullopt;
      const std::optional<Error> failure = Attempt(table, *edit);
      hold.reset();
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

      if (unknown && policy_ == InDoubt::kStop) throw Error(*failure);
      if (attempt >= retry.attempts) throw failure->Within(fmt::format("gave up after {} attempts", attempt));
    }
  }

  // Returns a failure that is worth another attempt, or else brings the table up to date.
  std::optional<Error> Attempt(TableMetadata& table, const Edit& edit) {
    CheckNoConflicts(handle_.files(), table, edit);
    const Snapshot seed{.id = id_, .timestamp_ms = EpochMillis(clock_.Now()), .schema_id = table.current_schema_id};
    const Change change = BuildSnapshot(handle_.files(), table, edit, seed, written_);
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
  const Source source_;
  const InDoubt policy_;
  const Clock& clock_;
  const SnapshotId id_{RandomPositive()};
  std::vector<std::string> written_;  // By the present attempt.
  bool in_doubt_ = false;             // Whether the snapshot may be in the table without this knowing.
  bool ever_unknown_ = false;
};

}  // namespace

Snapshot CommitEdit(TableHandle& table, const Edit& edit, const Clock& clock, const RetryPolicy& retry) {
  const auto same = [&](const TableMetadata&) { return &edit; };
  return EditCommit(table, same, EditCommit::InDoubt::kTryAgain, clock).Run(retry).value();
}

std::optional<Snapshot> CommitFreshEdit(TableHandle& table, const EditMaker& make, const Clock& clock,
                                        const RetryPolicy& retry) {
  std::optional<Edit> edit;
  const auto fresh = [&](const TableMetadata& now) {
    edit = make(now);
    return edit ? &*edit : nullptr;
  };
  return EditCommit(table, fresh, EditCommit::InDoubt::kStop, clock).Run(retry);
}

}  // namespace firn::iceberg

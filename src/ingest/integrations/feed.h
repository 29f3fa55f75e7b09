#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ingest/context.h"
#include "ingest/integrations/ownership.h"
#include "ingest/writer/writer.h"
#include "platform/jobs/runner.h"

namespace firn::ingest {

// The position cannot be gone on from, so the next run copies everything anew.
class Reload : public Error {
 public:
  explicit Reload(const std::string& reason) : Error(Code::kConflict, reason) {}
};

// The source's data is of a kind that makes the integration FAILED.
inline constexpr Code kUnfit = Code::kQuotaExceeded;

// One run of an integration, as its source sees it: the target tables, and the position that is committed with them.
class Feed {
 public:
  Feed(const Context& context, const jobs::Attempt& attempt, Integration integration);

  const Context& context() const { return context_; }
  // Its position and layout are those of the last commit.
  const Integration& integration() const { return integration_; }
  bool Follows() const { return integration_.continuous.value_or(true) && !integration_.Interval(); }

  // Each fails with kBusy once the server stops, or a user has changed the integration. The first is thread-safe.
  void CheckGoesOn() const;
  void Pause(Millis duration) const;

  // Owns just these source tables from now on.
  void Claim(const std::vector<std::string>& tables);
  TableSettings SettingsOf(const std::string& table) const;
  // A source table's target, which is created with those columns if it is not there.
  TableSink& Open(const std::string& table, const std::vector<iceberg::Field>& columns);

  // After each change to a sink.
  void Count(size_t row_bytes, int64_t rescued_values);
  // The source has a change from that time, which is not yet committed.
  void NoteWaiting(Instant since) const { meter_->NoteWaiting(since); }
  bool HasChanges() const { return writer_.HasChanges(); }
  // Shown among the errors from the next commit on, while the rest goes on.
  void Warn(std::optional<std::string> warning) { warning_ = std::move(warning); }

  // Without a layout, the stored one stays. The integration becomes ACTIVE.
  void Commit(const std::string& position, const std::optional<std::string>& layout = {});
  // The same, but the changes are dropped, and no sink can be used again.
  void CommitOnlyPosition(const std::string& position);

 private:
  void CheckUnchanged(db::Transaction& txn) const;
  void StorePosition(db::Transaction& txn) const;
  TablePair PairOf(const std::string& table) const;
  catalog::TableRecord FindOrCreate(const TablePair& pair, const std::vector<iceberg::Field>& columns) const;

  const Context context_;
  const jobs::Attempt& attempt_;
  Integration integration_;
  const std::shared_ptr<Meter> meter_;
  const access::Caller role_;
  Writer writer_;
  int64_t rows_ = 0;  // Since the last commit.
  int64_t rescued_ = 0;
  std::optional<std::string> warning_;
};

}  // namespace firn::ingest

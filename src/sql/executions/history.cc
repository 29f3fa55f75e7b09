#include "sql/executions/history.h"

#include <algorithm>

#include "platform/base/log.h"

namespace firn::sql {
namespace {

constexpr Millis kFlushDelay{250};  // The queries of that long share one sync.
constexpr Millis kSweepInterval = std::chrono::minutes(1);
constexpr int64_t kSweepBatch = 1000;

int64_t Scalar(db::Transaction& txn, std::string_view sql, db::Parameters parameters = {}) {
  return txn.Query(sql, parameters).at(0).Integer();
}

// The oldest results that are past their time, or must go for the rest to fit.
std::vector<std::string> DueResults(db::Transaction& txn, const Retention& retention, Instant now) {
  int64_t total = Scalar(txn, "SELECT COALESCE(SUM(result_bytes), 0) FROM executions WHERE result_bytes IS NOT NULL");
  std::vector<std::string> ids;
  for (db::Row& row : txn.Query("SELECT ended_at, result_bytes, id FROM executions WHERE result_bytes IS NOT NULL "
                                "ORDER BY ended_at LIMIT $1",
                                {kSweepBatch})) {
    if (row.Time() + retention.results > now && total <= retention.result_bytes) break;
    total -= row.Integer();
    ids.push_back(row.Text());
  }
  return ids;
}

std::vector<std::string> DueRecords(db::Transaction& txn, const Retention& retention, Instant now) {
  std::vector<db::Row> rows =
      txn.Query("SELECT id FROM executions WHERE ended_at <= $1 LIMIT $2", {now - retention.records, kSweepBatch});
  if (rows.empty()) {
    rows = txn.Query(
        "SELECT id FROM executions WHERE ended_at IS NOT NULL AND writes = 0 ORDER BY ended_at DESC LIMIT $1 OFFSET $2",
        {kSweepBatch, retention.reading_records});
  }
  std::vector<std::string> ids;
  ids.reserve(rows.size());
  for (db::Row& row : rows) ids.push_back(row.Text());
  return ids;
}

}  // namespace

History::History(const catalog::Context& context, const std::string& folder, const Retention& retention)
    : context_(context),
      shared_(context.database.membership().shared()),
      results_(context, folder),
      retention_(retention),
      chore_("cannot keep the history of queries", kSweepInterval,
             [this](const std::stop_token& stop) { Tend(stop); }) {
  FailInterrupted();
}

History::~History() {
  try {
    Flush();
  } catch (const std::exception& error) {
    Log(LogLevel::kWarning, "the last queries are missing from the history").With("error", error.what());
  }
}

// They are held in memory first, so that a server on a full disk still starts.
void History::FailInterrupted() {
  const std::string& node = context_.database.membership().node;
  for (Execution& execution :
       context_.database.Read([&](db::Transaction& txn) { return execution_rows::Unfinished(txn, node); })) {
    if (const std::scoped_lock lock(mutex_); held_.contains(execution.id)) continue;
    if (execution.writes) {
      execution.EndInDoubt(context_.clock.Now(), "the server stopped meanwhile");
    } else {
      execution.EndByShutdown(context_.clock.Now());
    }
    Update(execution);
  }
}

std::optional<Execution> History::FindByTokenLocked(const std::string& token) {
  if (const auto id = ids_by_token_.find(token); id != ids_by_token_.end()) return *held_.at(id->second).record;
  return context_.database.Read([&](db::Transaction& txn) { return execution_rows::FindByToken(txn, token); });
}

std::optional<Execution> History::FindByToken(const std::string& token) {
  const std::scoped_lock lock(mutex_);
  return FindByTokenLocked(token);
}

// It is held first, so that FailInterrupted never takes it for a leftover.
std::optional<Execution> History::AddAmongNodes(Execution& execution) {
  execution.node = context_.database.membership().node;
  const auto hold = [&](bool keeps) {
    const std::scoped_lock lock(mutex_);
    held_[execution.id] = {std::make_shared<Execution>(execution), true};
    if (!keeps) held_.erase(execution.id);
  };
  hold(true);
  try {
    std::optional<Execution> earlier = context_.database.Write([&](db::Transaction& txn) {
      auto found = execution.token ? execution_rows::FindByToken(txn, *execution.token) : std::nullopt;
      execution.serial = Scalar(txn, "SELECT COALESCE(MAX(serial), 0) + 1 FROM executions WHERE workgroup = $1",
                                {execution.workgroup.Arn()});
      if (!found) execution_rows::Store(txn, execution);
      return found;
    });
    hold(!earlier);
    return earlier;
  } catch (const Error&) {
    hold(false);
    throw;
  }
}

std::optional<Execution> History::Add(Execution& execution) {
  if (shared_) return AddAmongNodes(execution);
  const std::scoped_lock lock(mutex_);
  if (execution.token) {
    if (std::optional<Execution> earlier = FindByTokenLocked(*execution.token)) return earlier;
    ids_by_token_[*execution.token] = execution.id;
  }
  execution.serial = last_serial_ = std::max(last_serial_ + 1, EpochMillis(execution.submitted_at) * 1000);
  held_[execution.id] = {std::make_shared<Execution>(execution)};
  chore_.Poke();
  return std::nullopt;
}

void History::Secure(const Execution& execution) {
  if (execution.writes && !shared_) Store(execution);
}

void History::Store(const Execution& execution) {
  context_.database.Write([&](db::Transaction& txn) { execution_rows::Store(txn, execution); });
}

void History::Update(const Execution& execution) {
  Held held{std::make_shared<Execution>(execution)};
  if ((execution.writes || shared_) && execution.ended_at) {
    try {
      Store(execution);
      held.stored = shared_;
    } catch (const Error& error) {
      // The client is still told the truth, and the next flush tries again.
      Log(LogLevel::kWarning, "cannot record the end of a statement").With("error", error.what());
    }
  }
  const std::scoped_lock lock(mutex_);
  // Another node may have declared it lost, and all must say the same.
  held.stored ? void(held_.erase(execution.id)) : void(held_[execution.id] = std::move(held));
  if (shared_) chore_.Poke();
  if (!execution.ended_at) return;
  unswept_bytes_ += execution.result_bytes.value_or(0);
  ended_.notify_all();
  chore_.Poke();
}

std::optional<Execution> History::Find(const std::string& id) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto held = held_.find(id); held != held_.end()) return *held->second.record;
  }
  return context_.database.Read([&](db::Transaction& txn) { return execution_rows::Find(txn, id); });
}

void History::Await(const std::string& id, Millis patience) {
  std::unique_lock lock(mutex_);
  if (shared_ && !held_.contains(id)) {
    lock.unlock();
    constexpr Millis kLookEvery{25};
    for (; patience > Millis(0) && !Find(id).value_or(Execution()).ended_at; patience -= kLookEvery)
      std::this_thread::sleep_for(kLookEvery);
    return;
  }
  ended_.wait_for(lock, patience, [&] {
    const auto held = held_.find(id);
    return held == held_.end() || held->second.record->ended_at;
  });
}

catalog::Page<std::string> History::List(const WorkGroupName& group, const catalog::PageRequest& request,
                                         const std::string& owner) {
  const std::optional<int64_t> before = request.token.empty() ? INT64_MAX : ParseInteger(request.After());
  if (!before) Fail(Code::kInvalid, "the NextToken is not one of this list");
  const std::string arn = group.Arn();
  // Memory comes first: what leaves it meanwhile is in the database by then.
  std::map<int64_t, std::string, std::greater<>> ids;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [id, held] : held_) {
      if (shared_ || (!owner.empty() && held.record->owner != owner)) continue;
      if (held.record->serial < *before && held.record->workgroup.Arn() == arn) ids[held.record->serial] = id;
    }
  }
  context_.database.Read([&](db::Transaction& txn) {
    const std::string query = fmt::format(
        "SELECT serial, id FROM executions WHERE workgroup = $1 AND owner {} $2 AND serial < $3 "
        "ORDER BY serial DESC LIMIT $4",
        owner.empty() ? ">=" : "=");
    for (db::Row& row : txn.Query(query, {arn, owner, *before, request.limit + 1})) {
      ids.insert({row.Integer(), row.Text()});
    }
  });
  catalog::Page<std::string> page;
  for (auto& [serial, id] : ids) {
    if (page.items.size() == request.limit) {
      page.next_token = catalog::PageToken(std::to_string(serial + 1));
      break;
    }
    page.items.push_back(std::move(id));
  }
  return page;
}

int64_t History::CountResultsFrom(const std::string& table_id) {
  Flush();
  return context_.database.Read([&](db::Transaction& txn) {
    return Scalar(txn, "SELECT COUNT(*) FROM executions WHERE result_bytes > 0 AND tables_read LIKE $1",
                  {"%" + table_id + "%"});
  });
}

void History::Forget(const WorkGroupName& group, const std::function<void(db::Transaction&, int64_t)>& along) {
  Flush();
  std::vector<db::Row> ids = context_.database.Write([&](db::Transaction& txn) {
    if (txn.QueryOne("SELECT id FROM executions WHERE ended_at IS NULL AND workgroup = $1", {group.Arn()})) {
      Fail(Code::kNotEmpty, "WorkGroup {} has queries under way; stop them first", group.name);
    }
    std::vector<db::Row> erased = txn.Query("DELETE FROM executions WHERE workgroup = $1 RETURNING id", {group.Arn()});
    along(txn, std::ssize(erased));
    return erased;
  });
  for (db::Row& id : ids) results_.Remove(id.Text());
}

void History::Flush() {
  const std::scoped_lock one_at_a_time(flush_mutex_);
  std::vector<Record> records;
  std::unique_lock lock(mutex_);
  for (const auto& [id, held] : held_) {
    if (!held.stored) records.push_back(held.record);
  }
  lock.unlock();
  if (records.empty()) return;
  context_.database.Write([&](db::Transaction& txn) {
    for (const Record& record : records) execution_rows::Store(txn, *record);
  });
  lock.lock();
  for (const Record& record : records) {
    const auto held = held_.find(record->id);
    if (held == held_.end()) continue;
    held->second.stored = held->second.record == record;
    if (!record->ended_at) continue;
    if (record->token) ids_by_token_.erase(*record->token);
    held_.erase(record->id);
  }
}

// Files go before their rows say so, which makes room on a full disk, and never hides a result from VACUUM's report.
void History::Sweep() {
  const Instant now = context_.clock.Now();
  const auto sweep = [&](const auto& find_due, std::string_view statement) {
    while (true) {
      const auto ids = context_.database.Read([&](db::Transaction& txn) { return find_due(txn, retention_, now); });
      if (ids.empty()) return;
      for (const std::string& id : ids) results_.Remove(id);
      context_.database.Write([&](db::Transaction& txn) {
        for (const std::string& id : ids) txn.Execute(statement, {id});
      });
    }
  };
  sweep(DueResults, "UPDATE executions SET result_bytes = NULL WHERE id = $1");
  sweep(DueRecords, "DELETE FROM executions WHERE id = $1");
}

// A crash leaves them.
void History::RemoveStrayResults(const std::stop_token& stop) {
  for (const FolderEntry& entry : results_.folder().Entries()) {
    if (stop.stop_requested()) return;
    const std::optional<Execution> execution = Find(entry.name);
    if (!execution || (execution->ended_at && !execution->result_bytes)) results_.Remove(entry.name);
  }
}

void History::Tend(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  ended_.wait_for(lock, stop, kFlushDelay, [] { return false; });
  const bool grown = unswept_bytes_ > retention_.result_bytes / 16;
  if (grown) unswept_bytes_ = 0;
  lock.unlock();
  // This comes first, as the flush may need the room.
  if (const auto now = std::chrono::steady_clock::now(); !swept_at_ || now - *swept_at_ >= kSweepInterval) {
    if (!std::exchange(swept_at_, now)) RemoveStrayResults(stop);
    Sweep();
  }
  Flush();
  if (grown) Sweep();
}

}  // namespace firn::sql

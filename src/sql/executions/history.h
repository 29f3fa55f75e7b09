#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>

#include "platform/base/file.h"
#include "platform/jobs/chore.h"
#include "sql/executions/execution.h"
#include "sql/executions/results.h"

namespace firn::sql {

struct Retention {
  Millis results = std::chrono::hours(24);
  int64_t result_bytes = int64_t{16} << 30;  // Of all results together. Past it, the oldest go.
  Millis records = std::chrono::days(45);
  int64_t reading_records = 100'000;  // Those of statements that write are not counted, as their tokens must hold.
};

// The records of executions, and the folder of their results. A statement that writes is recorded on disk before
// anybody learns of its start or its end. The others are recorded a moment later, so that a query waits for no sync,
// unless other nodes must know of them. Thread-safe.
class History {
 public:
  History(const catalog::Context& context, const std::string& folder, const Retention& retention);
  ~History();

  // Gives it a serial, and returns nothing. If its token is known, it returns that execution instead.
  std::optional<Execution> Add(Execution& execution);
  // Puts an added execution on disk, if it writes.
  void Secure(const Execution& execution);
  void Update(const Execution& execution);

  std::optional<Execution> Find(const std::string& id);
  std::optional<Execution> FindByToken(const std::string& token);
  // Returns once it has ended, or the patience has.
  void Await(const std::string& id, Millis patience);
  // Their ids, newest first. Without an owner, everybody's.
  catalog::Page<std::string> List(const WorkGroupName& group, const catalog::PageRequest& request,
                                  const std::string& owner = "");
  int64_t CountResultsFrom(const std::string& table_id);

  // Erases a workgroup's executions, in a transaction that `along` may add to or refuse.
  void Forget(const WorkGroupName& group, const std::function<void(db::Transaction&, int64_t executions)>& along);

  // Fails the executions that this node's last process, or a node that has gone, left unfinished.
  void FailInterrupted();

  // Both also happen by themselves.
  void Flush();
  void Sweep();

  const Results& results() const { return results_; }
  const Retention& retention() const { return retention_; }

 private:
  using Record = std::shared_ptr<const Execution>;
  struct Held {
    Record record;
    bool stored = false;
  };

  std::optional<Execution> AddAmongNodes(Execution& execution);
  void Store(const Execution& execution);
  void Tend(const std::stop_token& stop);
  void RemoveStrayResults(const std::stop_token& stop);
  std::optional<Execution> FindByTokenLocked(const std::string& token);

  catalog::Context context_;
  const bool shared_;
  const Results results_;
  const Retention retention_;

  std::mutex mutex_;
  std::condition_variable_any ended_;
  std::map<std::string, Held> held_;  // By id, until it is stored as ended.
  std::map<std::string, std::string> ids_by_token_;
  int64_t last_serial_ = 0;
  int64_t unswept_bytes_ = 0;

  std::mutex flush_mutex_;
  std::optional<std::chrono::steady_clock::time_point> swept_at_;  // Only the chore uses it.
  jobs::Chore chore_;
};

}  // namespace firn::sql

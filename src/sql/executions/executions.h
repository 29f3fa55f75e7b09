#pragma once

#include <memory>

#include "platform/base/metrics.h"
#include "sql/executions/execution.h"
#include "sql/executions/history.h"
#include "sql/executions/prepared_statements.h"
#include "sql/executions/result_file.h"
#include "sql/trino/binding.h"

namespace firn::sql {

struct Services;
struct Task;
class TaskQueue;

struct ExecutionOptions {
  std::string folder;  // For results.
  size_t concurrency = 4;
  size_t queue_length = 256;
  Millis time_limit = std::chrono::minutes(30);  // From the submission.
  Retention retention;
  std::vector<trino::Binding> trino;
};

struct Submission {
  WorkGroupName workgroup;
  std::string query;
  std::optional<std::string> catalog;
  std::optional<std::string> database;
  std::vector<std::string> parameters;
  OutputSettings output;
  std::optional<std::string> token;
};

// Athena's executions. An id is known only in its own account and region, and an execution belongs to whoever started
// it. The account's root may see and stop all of them, but read only its own results. Thread-safe.
class Executions {
 public:
  // The services must outlive it.
  Executions(const Services& services, const ExecutionOptions& options, Metrics& metrics);
  ~Executions();

  // Returns the id. A statement that does not parse is refused here, and so is one that finds no room, with kBusy.
  std::string Start(const access::Caller& caller, const Submission& submission);
  // A statement whose commit has landed still succeeds.
  void Stop(const access::Caller& caller, const std::string& id);

  // Checks the action on its workgroup. Fails with kInvalid if there is none.
  Execution Find(const access::Caller& caller, std::string_view action, const std::string& id);
  // The same, after a short wait for its end, so that a quick query needs one request and no sleep.
  Execution Poll(const access::Caller& caller, const std::string& id);
  catalog::Page<std::string> List(const access::Caller& caller, const WorkGroupName& group,
                                  const catalog::PageRequest& request);

  // Fails with kInvalid unless its result is still stored.
  ResultReader OpenResult(const Execution& execution, ResultReader::Place start) const;

  // Only with `recursive` does it delete one that has prepared statements, named queries or executions.
  void DeleteWorkGroup(const access::Caller& caller, const WorkGroupName& group, bool recursive);

  // Ends those of nodes that have gone.
  void FailInterrupted() { history_.FailInterrupted(); }

  // Refuses new statements, lets the accepted ones go on for a while, and then fails them.
  void Drain(Millis patience);

  Instant Now() const { return context_.clock.Now(); }
  WorkGroups& workgroups() { return workgroups_; }
  PreparedStatements& prepared() { return prepared_; }

 private:
  std::shared_ptr<Task> Accept(const access::Caller& caller, const WorkGroup& group, const Submission& submission);
  void StopThoseAsked();

  const Services& services_;
  const catalog::Context context_;
  const Millis time_limit_;
  const std::vector<trino::Binding> trino_;
  WorkGroups workgroups_{context_};
  PreparedStatements prepared_{context_, workgroups_};
  History history_;
  Metrics::Recorder time_statement_;
  std::unique_ptr<TaskQueue> queue_;
  std::optional<jobs::Chore> stopping_;
};

}  // namespace firn::sql

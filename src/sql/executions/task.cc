#include "sql/executions/task.h"

#include "access/audit/trail.h"
#include "catalog/catalog.h"
#include "platform/base/json.h"
#include "platform/base/log.h"
#include "sql/executions/json_text.h"
#include "sql/executions/output_files.h"
#include "sql/executions/text_form.h"
#include "sql/statements/statements.h"
#include "sql/trino/client.h"

namespace firn::sql {
namespace {

// A reason starts with a name, by which clients decide what to do. Only failures of the result come without one.
std::string ReasonOf(const Error& error) {
  const std::string_view name = SplitOnce(error.what(), ':').first;
  if (!name.empty() && HasOnly(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")) return error.what();
  return error.Within("OUTPUT_NOT_WRITTEN").what();
}

template <typename Function>
std::optional<Error> FailureOf(const Function& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  } catch (const std::exception& error) {
    Log(LogLevel::kError, "unexpected failure").With("error", error.what());
    return Error(Code::kInternal, "GENERIC_INTERNAL_ERROR: unexpected failure; the server's log has the cause");
  }
}

class Performance final : public Workspace, public ResultSink {
 public:
  Performance(Task& task, const Services& services, PreparedStatements& prepared, History& history)
      : task_(task), execution_(task.execution), services_(services), prepared_(prepared), history_(history) {}

  void Perform() {
    std::optional<Error> failure = FailureOf([&] { RunStatement(); });
    std::optional<std::string> remark;
    if (!failure) {
      failure = FailureOf([&] { Deliver(); });
      // What has been changed is never reported as failed.
      if (failure && execution_.writes) {
        remark = fmt::format("the statement took effect, but its result was not written: {}", failure->what());
        failure.reset();
      }
    }
    Audit(failure ? &*failure : nullptr);
    if (failure) {
      EndWith(*failure);
    } else {
      execution_.End(ExecutionState::kSucceeded, Now(), remark);
    }
    if (!execution_.result_bytes && is_shared_) FailureOf([&] { history_.results().Remove(execution_.id); });
    if (!execution_.result_bytes) FailureOf([&] { history_.results().folder().RemoveTree(execution_.id); });
    history_.Update(execution_);
  }

  std::optional<std::string> FindPrepared(const std::string& /*name*/) override { return task_.prepared_text; }
  void Prepare(const std::string& name, const std::string& text) override {
    prepared_.Put(task_.caller, execution_.workgroup, {name, text}, PreparedStatements::Mode::kEither);
  }
  bool Deallocate(const std::string& name) override {
    return prepared_.Delete(task_.caller, execution_.workgroup, name);
  }
  int64_t CountResultsFrom(const std::string& table_id) override { return history_.CountResultsFrom(table_id); }

  void Begin(const std::vector<OutputColumn>& columns) override {
    for (const OutputColumn& column : columns) {
      execution_.columns.push_back(InfoOf(column.name, column.type));
      types_.push_back(column.type);
    }
  }
  void Write(const iceberg::Batch& rows) override { execution_.rows += WriteAsText(rows, types_, writer_); }

 private:
  Instant Now() const { return services_.catalog.context.clock.Now(); }

  void Audit(const Error* failure) const {
    if (!task_.caller.trail) return;
    task_.caller.trail->Finish(
        {.protocol = "sql", .operation = execution_.subtype, .failure = failure, .query_id = execution_.id});
  }

  void CheckTime() const {
    if (task_.stop.stop_requested()) Fail(Code::kInvalid, "USER_CANCELED: the query was cancelled");
    if (std::chrono::steady_clock::now() >= task_.deadline) {
      Fail(Code::kTimeout, "EXCEEDED_TIME_LIMIT: the query took longer than --query-seconds allows");
    }
  }

  void RunStatement() {
    CheckTime();
    execution_.state = ExecutionState::kRunning;
    execution_.started_at = std::max(Now(), execution_.submitted_at);
    history_.Update(execution_);
    const Session session{.caller = task_.caller,
                          .region = execution_.workgroup.region,
                          .catalog = execution_.catalog.value_or(""),
                          .database = execution_.database.value_or(""),
                          .execution_id = execution_.id,
                          .parameters = task_.parameters,
                          .workspace = *this,
                          .stop = task_.stop.get_token(),
                          .deadline = task_.deadline,
                          .max_bytes_scanned = execution_.max_bytes_scanned};
    const std::optional<trino::Delegation> delegated =
        task_.trino != nullptr ? trino::Delegate(*task_.trino, services_, session, task_.statement, execution_.query)
                               : std::nullopt;
    report_ = delegated ? RunOnTrino(*delegated, session) : Run(services_, session, task_.statement, *this);
    execution_.planning_ms = report_.planning_time.count();
    execution_.bytes_scanned = report_.bytes_scanned;
    execution_.update_count = report_.update_count;
    execution_.tables_read = report_.tables_read;
  }

  Report RunOnTrino(const trino::Delegation& delegated, const Session& session) {
    if (!delegated.writes) Begin(delegated.report.columns);
    return trino::Execute(*task_.trino, delegated, session, [&](const Json& row) {
      WriteJsonAsText(row, types_, writer_);
      ++execution_.rows;
    });
  }

  void Deliver() {
    const Instant start = Now();
    if (execution_.update_count) {
      execution_.columns = {InfoOf("rows", Type::Bigint())};
      for (const std::string& file : report_.files_written) {
        writer_.Add(file);
        writer_.EndRow();
      }
    }
    execution_.result_bytes = writer_.Finish();
    WriteOutput(services_.catalog, task_.caller, history_.results().Open(execution_), execution_, [&] {
      if (!execution_.writes) CheckTime();
    });
    is_shared_ = true;
    history_.results().Share(execution_);
    execution_.output_ms = std::max<int64_t>((Now() - start).count(), 0);
  }

  void EndWith(const Error& error) {
    execution_.result_bytes.reset();
    const std::string reason = ReasonOf(error);
    if (error.code() == Code::kOutcomeUnknown) {
      execution_.EndInDoubt(Now(), Trim(SplitOnce(reason, ':').second));
    } else if (task_.cancelled) {
      execution_.End(ExecutionState::kCancelled, Now(), "USER_CANCELED: the query was cancelled");
    } else if (task_.stop.stop_requested()) {
      execution_.EndByShutdown(Now());
    } else {
      execution_.retryable = error.code() == Code::kConflict || error.code() == Code::kBusy;
      execution_.End(ExecutionState::kFailed, Now(), reason);
    }
    if (reason.starts_with("GENERIC_INTERNAL_ERROR")) {
      Log(LogLevel::kError, "a statement failed").With("execution", execution_.id).With("error", reason);
    }
  }

  Task& task_;
  Execution& execution_;
  const Services& services_;
  PreparedStatements& prepared_;
  History& history_;
  ResultWriter writer_{history_.results().folder(), execution_.id, history_.retention().result_bytes / 2};
  std::vector<Type> types_;
  Report report_;
  bool is_shared_ = false;  // Its result may be in the store.
};

}  // namespace

void Perform(Task& task, const Services& services, PreparedStatements& prepared, History& history) {
  Performance(task, services, prepared, history).Perform();
}

}  // namespace firn::sql

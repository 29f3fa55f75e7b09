#include "sql/executions/executions.h"

#include "access/audit/trail.h"
#include "catalog/catalog.h"
#include "platform/base/digest.h"
#include "platform/base/json_writer.h"
#include "platform/base/random.h"
#include "sql/executions/named_queries.h"
#include "sql/executions/output_files.h"
#include "sql/executions/owner.h"
#include "sql/executions/queue.h"
#include "sql/statements/statements.h"
#include "sql/syntax/parser.h"

namespace firn::sql {
namespace {

constexpr Millis kPollPatience{250};

bool Writes(const Statement& statement) {
  if (const auto* explain = std::get_if<Explain>(&statement.body))
    return explain->analyze && Writes(*explain->statement);
  return !std::holds_alternative<Query>(statement.body) && !std::holds_alternative<Show>(statement.body) &&
         !std::holds_alternative<Describe>(statement.body);
}

// The prepared statement that it runs or explains.
const Execute* ExecuteIn(const Statement& statement) {
  if (const auto* explain = std::get_if<Explain>(&statement.body)) return ExecuteIn(*explain->statement);
  return std::get_if<Execute>(&statement.body);
}

std::optional<std::string> ScopedToken(const access::Caller& caller, const Submission& submission) {
  if (!submission.token) return std::nullopt;
  const std::string owner = OwnerOf(caller);
  return fmt::format("{}{} {} {}", owner.empty() ? "" : owner + "@", submission.workgroup.account,
                     submission.workgroup.region, *submission.token);
}

std::string Fingerprint(const Submission& submission) {
  JsonWriter out;
  out.BeginObject().Member("workgroup", submission.workgroup.name).Member("query", submission.query);
  out.Member("catalog", submission.catalog).Member("database", submission.database);
  submission.output.WriteMembers(out);
  return Sha256Hex(out.Member("parameters", submission.parameters).EndObject().TakeText());
}

std::string Repeat(const Execution& earlier, const Submission& submission) {
  if (earlier.fingerprint != Fingerprint(submission)) {
    Fail(Code::kInvalid, "the ClientRequestToken was used for a request with other parameters");
  }
  return earlier.id;
}

OutputSettings ChooseOutput(const WorkGroup& group, const OutputSettings& asked) {
  if (group.managed_results && asked.location) {
    Fail(Code::kInvalid, "WorkGroup {} has managed query results, so it takes no OutputLocation", group.name.name);
  }
  const auto& [first, second] = group.enforced ? std::tie(group.output, asked) : std::tie(asked, group.output);
  return {first.location ? first.location : second.location,
          first.expected_owner ? first.expected_owner : second.expected_owner,
          first.owner_has_control || second.owner_has_control};
}

}  // namespace

Executions::Executions(const Services& services, const ExecutionOptions& options, Metrics& metrics)
    : services_(services),
      context_(services.catalog.context),
      time_limit_(options.time_limit),
      trino_(options.trino),
      history_(context_, options.folder, options.retention),
      time_statement_(metrics.SecondsHistogram("firn_query_seconds", "Time from a statement's submission to its end.")),
      queue_(std::make_unique<TaskQueue>(options.concurrency, options.queue_length, [this](Task& task) {
        Perform(task, services_, prepared_, history_);
        const Execution& ended = task.execution;
        time_statement_({{"type", ended.type}, {"state", std::string(NameOf(ended.state))}},
                        std::chrono::duration<double>(ended.ended_at.value() - ended.submitted_at).count());
      })) {
  metrics.Gauge("firn_queries_queued", "Statements that wait for their turn.",
                [this] { return static_cast<double>(queue_->waiting()); });
  metrics.Gauge("firn_queries_running", "Statements under way.",
                [this] { return static_cast<double>(queue_->running()); });
  if (!context_.database.membership().shared()) return;
  stopping_.emplace("cannot learn which queries are to stop", kPollPatience,
                    [this](const std::stop_token&) { StopThoseAsked(); });
}

void Executions::StopThoseAsked() {
  if (queue_->waiting() + queue_->running() == 0) return;
  const std::string& node = context_.database.membership().node;
  for (const std::string& id :
       context_.database.Read([&](db::Transaction& txn) { return execution_rows::AskedToStop(txn, node); })) {
    queue_->Cancel(id);
  }
}

Executions::~Executions() = default;

std::shared_ptr<Task> Executions::Accept(const access::Caller& caller, const WorkGroup& group,
                                         const Submission& submission) {
  if (!group.enabled) Fail(Code::kInvalid, "WorkGroup {} is disabled", group.name.name);
  auto task = std::make_shared<Task>();
  task->caller = ViaAthena(caller);
  task->deadline = std::chrono::steady_clock::now() + time_limit_;
  task->statement = ParseStatement(submission.query);
  task->parameters = submission.parameters;
  const auto bound = std::ranges::find(trino_, group.name.name, &trino::Binding::workgroup);
  if (bound != trino_.end()) task->trino = &*bound;
  if (const Execute* execute = ExecuteIn(task->statement)) {
    if (auto found = prepared_.Find(caller, group.name, execute->name.text)) task->prepared_text = found->text;
  }
  std::optional<Statement> prepared;
  if (task->prepared_text && std::holds_alternative<Execute>(task->statement.body)) {
    prepared = ParseStatement(*task->prepared_text);
  }
  const Statement& effective = prepared ? *prepared : task->statement;
  const StatementKind kind = KindOf(effective);
  task->execution = {.id = NewUuid(),
                     .workgroup = group.name,
                     .owner = OwnerOf(caller),
                     .token = ScopedToken(caller, submission),
                     .fingerprint = Fingerprint(submission),
                     .query = submission.query,
                     .catalog = submission.catalog,
                     .database = submission.database,
                     .output = ChooseOutput(group, submission.output),
                     .max_bytes_scanned = group.max_bytes_scanned,
                     .type = std::string(kind.type),
                     .subtype = std::string(kind.subtype),
                     .writes = Writes(effective),
                     .submitted_at = context_.clock.Now()};
  PlanOutput(services_.catalog, task->caller, task->execution);
  // The checks so far were the request's.
  if (caller.trail) task->caller.trail = caller.trail->Branch();
  return task;
}

std::string Executions::Start(const access::Caller& caller, const Submission& submission) {
  const WorkGroup group = workgroups_.Use(caller, "athena:StartQueryExecution", submission.workgroup);
  // A repeat is answered whatever has changed since, or its client would take a statement that ran for refused.
  std::optional<Execution> earlier;
  if (const auto token = ScopedToken(caller, submission)) earlier = history_.FindByToken(*token);
  if (earlier) return Repeat(*earlier, submission);

  const std::shared_ptr<Task> task = Accept(caller, group, submission);
  Execution& execution = task->execution;
  const std::string id = execution.id;
  queue_->Submit(task, [&] {
    earlier = history_.Add(execution);
    if (earlier) return false;
    try {
      history_.Secure(execution);
      return true;
    } catch (const Error& error) {
      execution.retryable = true;
      execution.End(ExecutionState::kFailed, context_.clock.Now(),
                    error.Within("GENERIC_INTERNAL_ERROR: the statement did not run, as it cannot be recorded").what());
      history_.Update(execution);
      return false;
    }
  });
  return earlier ? Repeat(*earlier, submission) : id;
}

Execution Executions::Find(const access::Caller& caller, std::string_view action, const std::string& id) {
  std::optional<Execution> execution = history_.Find(id);
  if (!execution || execution->workgroup.account != caller.account || execution->workgroup.region != caller.region) {
    Fail(Code::kInvalid, "QueryExecution {} was not found", Excerpt(id));
  }
  const access::Resource group = execution->workgroup.AsResource();
  access::Verdict verdict = context_.authorizer.Decide(caller, action, group);
  const std::string owner = OwnerOf(caller);
  if (verdict.allowed() && owner != execution->owner && (!owner.empty() || action == "athena:GetQueryResults")) {
    verdict = {access::Decision::kImplicitDeny, "because another principal ran the query"};
  }
  access::Enforce(caller, action, group, verdict);
  return std::move(*execution);
}

Execution Executions::Poll(const access::Caller& caller, const std::string& id) {
  constexpr std::string_view kAction = "athena:GetQueryExecution";
  if (Execution execution = Find(caller, kAction, id); execution.ended_at) return execution;
  history_.Await(id, kPollPatience);
  return Find(caller, kAction, id);
}

void Executions::Stop(const access::Caller& caller, const std::string& id) {
  if (Find(caller, "athena:StopQueryExecution", id).ended_at || queue_->Cancel(id)) return;
  context_.database.Write([&](db::Transaction& txn) { execution_rows::AskToStop(txn, id); });
}

catalog::Page<std::string> Executions::List(const access::Caller& caller, const WorkGroupName& group,
                                            const catalog::PageRequest& request) {
  workgroups_.Use(caller, "athena:ListQueryExecutions", group);
  return history_.List(group, request, OwnerOf(caller));
}

ResultReader Executions::OpenResult(const Execution& execution, ResultReader::Place start) const {
  if (!execution.result_bytes || execution.ended_at.value() + history_.retention().results <= context_.clock.Now()) {
    Fail(Code::kInvalid, "the result of {} is no longer stored", execution.id);
  }
  return history_.results().Open(execution, start);
}

void Executions::DeleteWorkGroup(const access::Caller& caller, const WorkGroupName& group, bool recursive) {
  workgroups_.Use(caller, "athena:DeleteWorkGroup", group);
  if (group.name == kPrimaryWorkGroup) Fail(Code::kInvalid, "the primary workgroup cannot be deleted");
  history_.Forget(group, [&](db::Transaction& txn, int64_t executions) {
    if (!recursive && executions + PreparedStatements::Count(txn, group) + NamedQueries::Count(txn, group) > 0) {
      Fail(Code::kNotEmpty, "WorkGroup {} is not empty; RecursiveDeleteOption deletes it with its contents",
           group.name);
    }
    WorkGroups::Erase(txn, group);
  });
}

void Executions::Drain(Millis patience) { queue_->Drain(patience); }

}  // namespace firn::sql

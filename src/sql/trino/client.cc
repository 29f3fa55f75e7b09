#include "sql/trino/client.h"

#include <thread>

#include "platform/base/encoding.h"
#include "platform/base/json.h"

namespace firn::sql::trino {
namespace {

constexpr int kAttempts = 8;

class RemoteQuery {
 public:
  RemoteQuery(const Binding& binding, const Delegation& delegated, const Session& session)
      : binding_(binding), delegated_(delegated), session_(session), report_(delegated.report) {}

  Report Run(const std::function<void(const Json&)>& visit) {
    try {
      // Nothing runs until the next request, so this one can be repeated too.
      Take(Send("POST", "/v1/statement", delegated_.text), visit);
      while (!next_.empty()) {
        CheckGoesOn();
        may_have_written_ = delegated_.writes;
        Take(Send("GET", next_), visit);
      }
    } catch (const Error& error) {
      Cancel();
      if (may_have_written_) throw error.Within("OUTCOME_UNKNOWN", Code::kOutcomeUnknown);
      const std::string_view name = SplitOnce(error.what(), ':').first;
      if (HasOnly(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")) throw;
      throw error.Within("REMOTE_TASK_ERROR");
    }
    if (delegated_.writes) report_.update_count = report_.update_count.value_or(0);
    return std::move(report_);
  }

 private:
  void CheckGoesOn() const {
    if (session_.stop.stop_requested()) Fail(Code::kInvalid, "USER_CANCELED: the query was cancelled");
    if (std::chrono::steady_clock::now() >= session_.deadline)
      Fail(Code::kTimeout, "EXCEEDED_TIME_LIMIT: the query took longer than --query-seconds allows");
    if (report_.bytes_scanned > session_.max_bytes_scanned.value_or(INT64_MAX))
      Fail(Code::kInvalid, "EXCEEDED_SCAN_LIMIT: the query has read more bytes than its workgroup allows");
  }

  http::Request RequestFor(std::string method, std::string target) const {
    http::Request request{.method = std::move(method), .path = std::move(target)};
    request.headers.Add("x-trino-user", binding_.user);
    request.headers.Add("x-trino-source", "firn");
    request.headers.Add("x-trino-client-info", session_.execution_id);
    request.headers.Add("x-trino-time-zone", "UTC");
    request.headers.Add("x-trino-client-capabilities", "PARAMETRIC_DATETIME");
    if (!binding_.password.empty())
      request.headers.Add("authorization", "Basic " + ToBase64(binding_.user + ":" + binding_.password));
    return request;
  }

  JsonDocument Send(const std::string& method, const std::string& target, std::string_view body = {}) const {
    for (int attempt = 1;; ++attempt) {
      try {
        const http::Reply reply = binding_.coordinator->Send(RequestFor(method, target), body);
        if (reply.status == 200) return JsonDocument(reply.body);
        const bool passes = reply.status == 429 || (reply.status >= 502 && reply.status <= 504);
        Fail(passes ? Code::kBusy : Code::kInternal, "Trino answered with HTTP status {}", reply.status);
      } catch (const Error& error) {
        if (error.code() != Code::kBusy && error.code() != Code::kOutcomeUnknown) throw;
        if (attempt == kAttempts) throw error.Within("Trino is not available", Code::kBusy);
      }
      CheckGoesOn();
      std::this_thread::sleep_for(Millis(100) * attempt);
    }
  }

  void Take(const JsonDocument& document, const std::function<void(const Json&)>& visit) {
    const Json page = document.root();
    // Only its path counts: Firn connects where its operator said.
    const auto next = page.GetOr<std::string>("nextUri");
    next_ = next.substr(std::min(next.size(), next.find("/v1/")));
    if (const std::optional<Json> error = page.Find("error")) {
      // Trino can fail after its commit, but then the user is not to blame.
      if (error->GetOr<std::string_view>("errorType") == "USER_ERROR") may_have_written_ = false;
      Fail(Code::kInvalid, "{}: {}", error->Get<std::string>("errorName"), error->GetOr<std::string>("message"));
    }
    if (const auto count = page.Optional<int64_t>("updateCount")) report_.update_count = count;
    if (const auto stats = page.Find("stats")) report_.bytes_scanned = stats->GetOr<int64_t>("physicalInputBytes");
    if (delegated_.writes) return;
    for (const Json& row : page.ItemsOf("data")) visit(row);
  }

  // Trino abandons a query that nobody asks about, so a failure here only delays that.
  void Cancel() const {
    try {
      if (!next_.empty()) binding_.coordinator->Send(RequestFor("DELETE", next_));
    } catch (const Error&) {
      return;
    }
  }

  const Binding& binding_;
  const Delegation& delegated_;
  const Session& session_;
  Report report_;
  std::string next_;
  bool may_have_written_ = false;
};

}  // namespace

Report Execute(const Binding& binding, const Delegation& delegated, const Session& session,
               const std::function<void(const Json& row)>& visit) {
  return RemoteQuery(binding, delegated, session).Run(visit);
}

}  // namespace firn::sql::trino

#include "ingest/postgres/session.h"

#include <libpq-fe.h>
#include <poll.h>

namespace firn::ingest::postgres {
namespace {

constexpr Millis kLookEvery{100};
constexpr Millis kConnectTime{10'000};

// With row_security off, a policy that would hide rows is an error instead.
constexpr const char* kSettings =
    "-c DateStyle=ISO -c IntervalStyle=iso_8601 -c TimeZone=UTC -c extra_float_digits=3 -c bytea_output=hex "
    "-c row_security=off -c search_path=pg_catalog -c statement_timeout=0 -c idle_in_transaction_session_timeout=0";

// Nothing is left to libpq's variables and files, which may hold this machine's own credentials.
PGconn* BeginConnecting(const Login& login, const std::string& ca_bundle, Session::Mode mode) {
  StringMap settings = {{"host", login.host},
                        {"port", login.port},
                        {"dbname", login.database},
                        {"user", login.user},
                        {"password", login.password},
                        {"passfile", "/dev/null/none"},
                        {"require_auth", login.password.empty() ? "none" : "!gss,!sspi,!oauth"},
                        {"gssencmode", "disable"},
                        {"sslcertmode", "disable"},
                        {"sslmode", login.verifies_tls ? "verify-full" : "prefer"},
                        {"replication", mode == Session::Mode::kReplication ? "database" : "false"},
                        {"client_encoding", "UTF8"},
                        {"application_name", "firn"},
                        {"keepalives_idle", "30"},
                        {"keepalives_interval", "10"},
                        {"tcp_user_timeout", "60000"},
                        {"options", kSettings}};
  if (login.verifies_tls) settings["sslrootcert"] = ca_bundle.empty() ? "system" : ca_bundle;
  std::vector<const char*> names;
  std::vector<const char*> values;
  for (const auto& [name, value] : settings) {
    names.push_back(name.c_str());
    values.push_back(value.c_str());
  }
  names.push_back(nullptr);
  values.push_back(nullptr);
  return PQconnectStartParams(names.data(), values.data(), 0);
}

}  // namespace

Lsn ParseLsn(std::string_view text) {
  const auto [high, low] = SplitOnce(text, '/');
  return (ParseInteger<Lsn>(high, 16).value_or(0) << 32) | ParseInteger<Lsn>(low, 16).value_or(0);
}

std::string PrintLsn(Lsn lsn) { return fmt::format("{:X}/{:X}", lsn >> 32, lsn & UINT32_MAX); }

std::string QuoteName(std::string_view name) {
  std::string quoted = "\"";
  for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + "\"";
}

Session::Session(const Login& login, const std::string& ca_bundle, Mode mode, std::function<void()> goes_on)
    : goes_on_(std::move(goes_on)),
      connection_(BeginConnecting(login, ca_bundle, mode), PQfinish),
      received_(nullptr, PQfreemem) {
  PGconn* connection = connection_.get();
  if (PQstatus(connection) == CONNECTION_BAD) FailWithLastError();
  PQsetNoticeProcessor(connection, [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
  const auto deadline = std::chrono::steady_clock::now() + kConnectTime;
  for (auto state = PGRES_POLLING_WRITING; state != PGRES_POLLING_OK;) {
    if (state == PGRES_POLLING_FAILED) FailWithLastError();
    if (std::chrono::steady_clock::now() > deadline)
      Fail(Code::kInvalid, "PostgreSQL at {}:{} does not answer", login.host, login.port);
    if (Await(state == PGRES_POLLING_READING ? POLLIN : POLLOUT, kLookEvery)) state = PQconnectPoll(connection);
  }
}

int Session::version() const { return PQserverVersion(connection_.get()) / 10'000; }

void Session::FailWithLastError() const {
  Fail(Code::kInvalid, "PostgreSQL: {}", Trim(PQerrorMessage(connection_.get())));
}

bool Session::Await(short events, Millis wait) const {
  pollfd socket{PQsocket(connection_.get()), events};
  if (poll(&socket, 1, static_cast<int>(wait.count())) > 0) return true;
  goes_on_();
  return false;
}

Session::Rows Session::Collect() {
  PGconn* connection = connection_.get();
  Rows rows;
  while (true) {
    while (PQisBusy(connection) != 0) {
      if (Await(POLLIN, kLookEvery) && PQconsumeInput(connection) == 0) FailWithLastError();
    }
    const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQgetResult(connection), PQclear);
    if (!result) return rows;
    const ExecStatusType status = PQresultStatus(result.get());
    if (status == PGRES_COPY_OUT || status == PGRES_COPY_BOTH) return rows;
    if (status == PGRES_COPY_IN) Fail(Code::kInvalid, "PostgreSQL has ended the replication");
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) FailWithLastError();
    for (int row = 0; row < PQntuples(result.get()); ++row) {
      rows.emplace_back();
      for (int field = 0; field < PQnfields(result.get()); ++field)
        rows.back().emplace_back(PQgetvalue(result.get(), row, field));
    }
  }
}

Session::Rows Session::Run(const std::string& sql) {
  if (PQsendQuery(connection_.get(), sql.c_str()) == 0) FailWithLastError();
  return Collect();
}

std::optional<std::string_view> Session::Receive(Millis wait) {
  while (true) {
    char* bytes = nullptr;
    const int size = PQgetCopyData(connection_.get(), &bytes, 1);
    received_.reset(bytes);
    if (size > 0) return std::string_view(bytes, static_cast<size_t>(size));
    if (size < -1) FailWithLastError();
    if (size == -1) {
      Collect();
      return std::nullopt;
    }
    if (!Await(POLLIN, wait)) return std::string_view();
    if (PQconsumeInput(connection_.get()) == 0) FailWithLastError();
  }
}

void Session::Send(std::string_view message) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size goes with it.
  if (PQputCopyData(connection_.get(), message.data(), static_cast<int>(message.size())) != 1) FailWithLastError();
  if (PQflush(connection_.get()) != 0) FailWithLastError();
}

}  // namespace firn::ingest::postgres

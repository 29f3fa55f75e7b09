#include "platform/db/postgres_connection.h"

#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <utility>

#include "platform/base/text.h"

namespace firn::db {
namespace {

constexpr int kOldestVersion = 140'000;
constexpr int kBinary = 1;
enum TypeId : Oid { kBool = 16, kBytea = 17, kInt8 = 20, kInt2 = 21, kInt4 = 23, kNumeric = 1700 };

// Every statement has an index. A plan made while its tables were empty would not use it.
constexpr std::string_view kSettings =
    "SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off; SET plan_cache_mode = force_generic_plan; "
    "SET default_transaction_isolation = 'read committed'; SET statement_timeout = 0; SET lock_timeout = 0; "
    "SET idle_in_transaction_session_timeout = {}; SET idle_session_timeout = {}; "
    "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

std::string InDialect(std::string_view sql) {
  std::string text(sql);
  if (sql.find("CREATE TABLE") == std::string_view::npos && sql.find("ALTER TABLE") == std::string_view::npos)
    return text;
  for (size_t at = 0; (at = text.find(" TEXT", at)) != std::string::npos;) text.replace(at, 5, " BYTEA");
  return text;
}

int64_t BigEndian(std::string_view bytes) {
  uint64_t value = static_cast<signed char>(bytes.front()) < 0 ? UINT64_MAX : 0;
  for (const char byte : bytes) value = (value << 8) | static_cast<unsigned char>(byte);
  return static_cast<int64_t>(value);
}

// What SUM gives: a count of digits, the weight of the first, a sign and a scale, and then digits to the base 10,000.
int64_t WholeNumeric(std::string_view bytes) {
  const auto word = [&](int64_t index) { return BigEndian(bytes.substr(2 * static_cast<size_t>(index), 2)); };
  int64_t value = 0;
  for (int64_t digit = 0; digit <= word(1); ++digit) value = (value * 10'000) + (digit < word(0) ? word(4 + digit) : 0);
  return word(2) == 0 ? value : -value;
}

Row::Cell CellOf(const PGresult* result, int row, int column) {
  if (PQgetisnull(result, row, column) != 0) return {};
  const std::string_view bytes(PQgetvalue(result, row, column), static_cast<size_t>(PQgetlength(result, row, column)));
  switch (PQftype(result, column)) {
    case kBool:
    case kInt2:
    case kInt4:
    case kInt8:
      return BigEndian(bytes);
    case kNumeric:
      return WholeNumeric(bytes);
    default:
      return std::string(bytes);
  }
}

Error FailureOf(const PGresult* result) {
  const char* field = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  const std::string_view state = field != nullptr ? field : "08";
  const char* message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
  Code code = Code::kInternal;
  // Trouble with the connection, with resources, by the operator's doing, or with a server that has become a standby.
  if (state.starts_with("08") || state.starts_with("53") || state.starts_with("57") || state.starts_with("25"))
    code = Code::kBusy;
  if (state == "53100") code = Code::kStorageFull;
  if (state == "54000") code = Code::kInvalid;  // A key too long for an index.
  // The details may quote stored values.
  return {code,
          fmt::format("the database failed: {}", Trim(message != nullptr ? message : PQresultErrorMessage(result)))};
}

}  // namespace

PostgresConnection::PostgresConnection(std::string url, Millis patience, bool holds_locks)
    : url_(std::move(url)), patience_(patience), holds_locks_(holds_locks), handle_(nullptr, PQfinish) {
  Reconnect();
}

void PostgresConnection::Reconnect() {
  // The URL comes last, so that it can override the others.
  constexpr std::array<const char*, 8> kNames = {
      "application_name", "connect_timeout", "target_session_attrs", "keepalives_idle", "keepalives_interval",
      "tcp_user_timeout", "dbname"};
  const std::array<const char*, 8> values = {"firn", "5", "read-write", "10", "2", "20000", url_.c_str()};
  names_.clear();
  awaited_.clear();
  handle_.reset(PQconnectdbParams(kNames.data(), values.data(), 1));
  PGconn* handle = handle_.get();
  if (PQstatus(handle) != CONNECTION_OK) FailAsLost();
  if (PQserverVersion(handle) < kOldestVersion) Fail(Code::kInvalid, "the database must be PostgreSQL 14 or later");
  PQsetNoticeProcessor(handle, [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
  const std::string settings = fmt::format(kSettings, patience_.count(), holds_locks_ ? patience_.count() : 0);
  const Result result(PQexec(handle, settings.c_str()), PQclear);
  if (PQresultStatus(result.get()) != PGRES_TUPLES_OK || PQenterPipelineMode(handle) != 1) FailAsLost();
}

void PostgresConnection::FailAsLost() {
  const std::string reason(handle_ ? SplitOnce(PQerrorMessage(handle_.get()), '\n').first : "the session has ended");
  handle_.reset();
  Fail(Code::kBusy, "the database cannot be reached: {}", reason);
}

bool PostgresConnection::IsAlive() {
  if (!handle_) return false;
  pollfd socket{PQsocket(handle_.get()), POLLRDHUP};
  if (poll(&socket, 1, 0) > 0) handle_.reset();
  return handle_ != nullptr;
}

void PostgresConnection::Send(std::string_view sql, Parameters parameters) {
  if (!handle_) FailAsLost();
  std::string key(sql);
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> lengths;
  std::vector<std::array<char, 8>> numbers(parameters.size());
  for (const Parameter& parameter : parameters) {
    std::optional<std::string_view> bytes;
    if (const auto* text = std::get_if<std::string_view>(&parameter.value)) bytes = text->empty() ? "" : *text;
    if (const auto* number = std::get_if<int64_t>(&parameter.value)) {
      std::array<char, 8>& place = numbers[types.size()];
      for (size_t i = 0; i < place.size(); ++i) place.at(i) = static_cast<char>(*number >> (56 - (8 * i)));
      bytes = {place.data(), place.size()};
    }
    key += parameter.is_number ? '#' : '"';
    types.push_back(parameter.is_number ? kInt8 : kBytea);
    values.push_back(bytes ? bytes->data() : nullptr);
    lengths.push_back(static_cast<int>(bytes.value_or("").size()));
  }
  const auto count = static_cast<int>(types.size());
  const auto [known, is_new] = names_.try_emplace(key);
  if (is_new) {
    known->second = std::to_string(++prepared_);
    if (PQsendPrepare(handle_.get(), known->second.c_str(), InDialect(sql).c_str(), count, types.data()) != 1)
      FailAsLost();
    awaited_.push_back(key);
  }
  const std::vector<int> formats(types.size(), kBinary);
  if (PQsendQueryPrepared(handle_.get(), known->second.c_str(), count, values.data(), lengths.data(), formats.data(),
                          kBinary) != 1) {
    FailAsLost();
  }
  awaited_.emplace_back();
}

// Returns the last reply, or fails with the first that is an error.
PostgresConnection::Result PostgresConnection::Collect() {
  Result last(nullptr, PQclear);
  std::optional<Error> failure;
  for (auto awaited = awaited_.begin(); !last || awaited != awaited_.end();) {
    Result result(PQgetResult(handle_.get()), PQclear);
    if (PQstatus(handle_.get()) != CONNECTION_OK) FailAsLost();
    const ExecStatusType status = PQresultStatus(result.get());
    if (!result || status == PGRES_PIPELINE_SYNC) continue;
    if (status == PGRES_FATAL_ERROR && !failure) failure = FailureOf(result.get());
    if (status == PGRES_FATAL_ERROR || status == PGRES_PIPELINE_ABORTED) names_.erase(*awaited);
    last = std::move(result);
    ++awaited;
  }
  awaited_.clear();
  while (PQresultStatus(Result(PQgetResult(handle_.get()), PQclear).get()) != PGRES_PIPELINE_SYNC) {
    if (PQstatus(handle_.get()) != CONNECTION_OK) FailAsLost();
  }
  if (failure) throw Error(*failure);
  return last;
}

PostgresConnection::Result PostgresConnection::Exchange(std::string_view sql, Parameters parameters) {
  Send(sql, parameters);
  if (PQpipelineSync(handle_.get()) != 1) FailAsLost();
  return Collect();
}

PostgresConnection::Result PostgresConnection::Run(std::string_view sql, Parameters parameters) {
  if (!std::exchange(reading_begins_, false)) return Exchange(sql, parameters);
  const auto begin = [&] {
    Defer("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    return Exchange(sql, parameters);
  };
  try {
    return begin();
  } catch (const Error&) {
    if (handle_) throw;
  }
  Reconnect();
  return begin();
}

void PostgresConnection::Defer(std::string_view sql, Parameters parameters) { Send(sql, parameters); }

void PostgresConnection::RollBack() {
  try {
    Exchange("ROLLBACK", {});
  } catch (const Error&) {
    Close();
  }
}

void PostgresConnection::BeginReading() { reading_begins_ = true; }

// The next transaction collects the reply.
void PostgresConnection::EndReading() {
  if (std::exchange(reading_begins_, false) || !handle_) return;
  if (PQtransactionStatus(handle_.get()) == PQTRANS_IDLE) return;
  Send("ROLLBACK", {});
  if (PQpipelineSync(handle_.get()) != 1) FailAsLost();
}

std::vector<Row> PostgresConnection::Query(std::string_view sql, Parameters parameters) {
  const Result result = Run(sql, parameters);
  std::vector<Row> rows;
  for (int row = 0; row < PQntuples(result.get()); ++row) {
    std::vector<Row::Cell> cells(static_cast<size_t>(PQnfields(result.get())));
    for (int column = 0; Row::Cell& cell : cells) cell = CellOf(result.get(), row, column++);
    rows.emplace_back(std::move(cells));
  }
  return rows;
}

int64_t PostgresConnection::Execute(std::string_view sql, Parameters parameters) {
  return ParseInteger(PQcmdTuples(Run(sql, parameters).get())).value_or(0);
}

// By the catalog's rows, since the session's own cache may not yet know of a table that another node has just made.
bool PostgresConnection::HasTable(std::string_view name) {
  return QueryOne("SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = encode($1, 'escape')",
                  {name})
      .has_value();
}

}  // namespace firn::db

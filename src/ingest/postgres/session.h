#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/integrations/connections.h"

struct pg_conn;

namespace firn::ingest::postgres {

// A position in PostgreSQL's log.
using Lsn = uint64_t;
Lsn ParseLsn(std::string_view text);
std::string PrintLsn(Lsn lsn);

std::string QuoteName(std::string_view name);

// One connection, for one thread at a time. Values are text in fixed formats, whatever the server's settings. Failures
// have PostgreSQL's message.
class Session {
 public:
  enum class Mode { kQueries, kReplication };
  // A null is an empty text.
  using Rows = std::vector<std::vector<std::string>>;

  // `goes_on` is called while it waits, and may throw.
  Session(const Login& login, const std::string& ca_bundle, Mode mode, std::function<void()> goes_on);

  int version() const;
  bool PublishesGeneratedColumns() const { return version() >= 18; }
  // For a command that begins a copy, it returns once that has begun.
  Rows Run(const std::string& sql);

  // During a copy: the next row or message, which lasts until the next call. It is empty if none came within the wait,
  // and absent at the end.
  std::optional<std::string_view> Receive(Millis wait);
  void Send(std::string_view message);

 private:
  [[noreturn]] void FailWithLastError() const;
  bool Await(short events, Millis wait) const;
  Rows Collect();

  std::function<void()> goes_on_;
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
  std::unique_ptr<char, void (*)(void*)> received_;
};

}  // namespace firn::ingest::postgres

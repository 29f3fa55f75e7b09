#pragma once

#include <stop_token>

#include "sql/executions/history.h"
#include "sql/executions/prepared_statements.h"
#include "sql/syntax/statement.h"
#include "sql/trino/binding.h"

namespace firn::sql {

struct Services;

// A statement that has been accepted.
struct Task {
  Execution execution;
  access::Caller caller;
  Statement statement;
  std::vector<std::string> parameters;
  std::optional<std::string> prepared_text;  // What an EXECUTE named when it was submitted.
  const trino::Binding* trino = nullptr;     // Of its workgroup.
  std::chrono::steady_clock::time_point deadline;
  std::stop_source stop;
  std::atomic<bool> cancelled = false;  // By a client. Any other stop is the server's.
};

// Runs the task on this thread, unless it has been stopped, and records how it ended.
void Perform(Task& task, const Services& services, PreparedStatements& prepared, History& history);

}  // namespace firn::sql

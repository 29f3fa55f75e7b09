#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/endpoint.h"
#include "platform/base/json.h"

namespace firn::client {

struct QueryContext {
  std::string workgroup;
  std::optional<std::string> catalog;
  std::optional<std::string> database;
};

struct QueryStatus {
  std::string state;
  std::string reason;
  bool has_header = false;  // Its first row holds the columns' names.
  bool is_listing = false;  // As of SHOW, DESCRIBE and EXPLAIN.
  int64_t bytes_scanned = 0;

  bool Ended() const { return state != "QUEUED" && state != "RUNNING"; }
};

struct ResultColumn {
  std::string name;
  std::string type;
};

using ResultRow = std::vector<std::optional<std::string>>;

struct ResultPage {
  std::vector<ResultColumn> columns;
  std::vector<ResultRow> rows;
  std::optional<int64_t> update_count;
  std::optional<std::string> next_token;
};

// A client of the Athena API. A refusal fails with the server's message.
class Athena {
 public:
  // Reads the variables that Session does.
  explicit Athena(const StringMap& environment) : endpoint_(ReadSettings(environment)) {}

  // Returns the execution's id. The statement runs once, even if the request is repeated.
  std::string Start(std::string_view statement, const QueryContext& context) const;
  // The server waits a moment for the end.
  QueryStatus Poll(const std::string& id) const;
  void Stop(const std::string& id) const;
  ResultPage Results(const std::string& id, const std::optional<std::string>& token) const;
  // Fails if there is no such database.
  void CheckDatabase(const std::string& catalog, const std::string& database) const;

 private:
  JsonDocument Call(std::string_view operation, const std::string& body) const;

  Endpoint endpoint_;
};

}  // namespace firn::client

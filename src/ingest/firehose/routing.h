#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct jq_state;

namespace firn::ingest::firehose {

// What a stream's query says of one record.
struct Route {
  std::optional<std::string> database;
  std::optional<std::string> table;
  std::optional<std::string> operation;
};

// A MetadataExtractionQuery, run by libjq. For one thread.
class Router {
 public:
  // Fails with kInvalid, also for a query that could read the server's variables and files, or run without bound.
  explicit Router(const std::string& query);

  // Fails with kInvalid and the reason.
  Route RouteOf(std::string_view record) const;

 private:
  std::unique_ptr<jq_state, void (*)(jq_state*)> jq_;
};

}  // namespace firn::ingest::firehose

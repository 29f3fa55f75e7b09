#pragma once

#include <vector>

#include "ingest/ingestion.h"
#include "ingest/total_rows.h"

namespace firn::ingest {

// How an integration or a stream is doing.
struct Overview {
  std::string arn;
  std::string name;
  std::string status;
  std::string source;                      // An ARN. A stream has none.
  std::optional<std::string> role;         // As which it writes.
  std::vector<catalog::TableName> tables;  // Those that an integration owns, or a stream lists.
  std::optional<std::string> error;
  Totals totals;
  Millis lag{};  // The age of the oldest change that is known to wait.
};

// Each gives those of the caller's account and region that it may describe.
std::vector<Overview> OverviewOfIntegrations(const Ingestion& ingestion, const access::Caller& caller);
std::vector<Overview> OverviewOfStreams(const Ingestion& ingestion, const access::Caller& caller);

}  // namespace firn::ingest

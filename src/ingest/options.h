#pragma once

#include <string>
#include <vector>

#include "platform/aws/sigv4.h"

namespace firn::ingest {

// The operator's settings.
struct Options {
  std::string scratch;
  bool does_jobs = true;
  size_t max_integrations = 32;
  std::string ca_bundle;  // For the sources' certificates.

  // Each may hold {region}. Without the first there is no DynamoDB source.
  std::string dynamodb_endpoint;
  std::string streams_endpoint;
  aws::Credentials dynamodb_key;
  std::string dynamodb_session_token;

  std::vector<std::string> postgres_hosts;  // Each is HOST:PORT.

  int64_t firehose_buffer_bytes = int64_t{1} << 30;  // Of one stream.
};

}  // namespace firn::ingest

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "platform/aws/sigv4.h"
#include "platform/base/text.h"

namespace firn::replication {

// The operator's settings.
struct Options {
  StringMap peers;  // URLs by region. Any other region is this server's.
  std::optional<aws::Credentials> peer_key;
  std::string peer_ca_bundle;
  uint64_t bytes_per_second = 0;  // Zero is no limit.
  size_t workers = 8;             // For each server.
};

}  // namespace firn::replication

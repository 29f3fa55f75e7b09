#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/names.h"
#include "platform/base/clock.h"
#include "platform/base/json.h"

namespace firn::ingest::firehose {

inline constexpr std::string_view kServiceName = "firehose.amazonaws.com";

// A stream's IcebergDestinationConfiguration.
struct Destination {
  struct Table {
    std::string database;
    std::string name;
    std::vector<std::string> unique_keys;
    std::optional<std::string> error_prefix;
  };

  std::string role;
  catalog::BucketName catalog;
  std::vector<Table> tables;
  std::optional<std::string> query;
  bool append_only = false;
  int64_t buffer_bytes = 5 << 20;
  Millis buffer_time = std::chrono::seconds(300);
  Millis retry_time = std::chrono::seconds(300);

  std::string error_role;
  std::string error_bucket;
  std::string error_prefix;
  bool gzips_errors = false;

  // `stream_arn` gives the account and region. Fails, naming the member, if one is wrong or cannot be honoured.
  static Destination Parse(std::string_view configuration, const std::string& stream_arn);
};

// The start of the keys of error objects, with the prefix's expressions filled in. Fails with kInvalid for an unknown
// one.
std::string ErrorFolder(std::string_view prefix, Instant at);

}  // namespace firn::ingest::firehose

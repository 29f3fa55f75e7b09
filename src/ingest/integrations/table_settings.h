#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/base/json.h"
#include "platform/base/json_writer.h"

namespace firn::ingest {

// Glue's TargetTableConfig: how one source table is to look in one target.
struct TableSettings {
  struct Partition {
    std::string field;
    std::string function;
    std::optional<std::string> conversion;

    bool operator==(const Partition&) const = default;
  };

  std::optional<std::string> unnest;
  std::vector<Partition> partitions;
  std::optional<std::string> target_name;

  // Fails, naming the member, if one is wrong. IntegrationArn is left to the caller.
  static TableSettings Read(const Json& config);
  // Into an open object.
  void Write(JsonWriter& out) const;
  bool operator==(const TableSettings&) const = default;
};

}  // namespace firn::ingest

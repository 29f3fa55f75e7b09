#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/names.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"
#include "platform/db/database.h"

namespace firn::ingest {

inline constexpr std::string_view kGlueService = "glue.amazonaws.com";

// AWS's statuses.
namespace status {
inline constexpr std::string_view kCreating = "CREATING";
inline constexpr std::string_view kActive = "ACTIVE";
inline constexpr std::string_view kModifying = "MODIFYING";
inline constexpr std::string_view kSyncing = "SYNCING";
inline constexpr std::string_view kNeedsAttention = "NEEDS_ATTENTION";
inline constexpr std::string_view kFailed = "FAILED";
inline constexpr std::string_view kDeleting = "DELETING";
}  // namespace status

// A Glue database, or a table bucket's catalog, whose database is then empty.
struct Target {
  catalog::BucketName bucket;
  std::string database;

  // Fails with kInvalid.
  static Target Parse(std::string_view arn);
};

struct Integration {
  std::string arn;
  std::string name;
  std::string source_arn;
  std::string target_arn;
  std::optional<std::string> description;
  std::string data_filter;
  std::optional<std::string> refresh_interval;
  std::optional<bool> continuous;
  std::optional<std::string> target_namespace;
  Instant created_at;

  int64_t version = 1;  // Rises when a user changes it, which ends the run under way.
  std::string status{status::kCreating};
  std::optional<std::string> error;
  std::optional<std::string> position;
  std::optional<std::string> layout;
  std::optional<Instant> synced_at;  // When a run last caught up with the source.

  // Takes what CreateIntegration or ModifyIntegration gives of the changeable members. Fails, naming one that is wrong.
  void Merge(const Json& request);
  // Into an open object, in the API's shape.
  void WriteConfig(JsonWriter& out) const;

  // 32 hex digits.
  std::string Id() const;
  bool FromDynamoDb() const { return source_arn.starts_with("arn:aws:dynamodb:"); }
  std::optional<Millis> Interval() const;
  // Where its tables go.
  catalog::TableName Database() const;
};

// The statements on `integrations`.
namespace integration_rows {

std::optional<Integration> Find(db::Transaction& txn, const std::string& arn);
// Those whose ARNs begin so, in their order, without their positions and layouts.
std::vector<Integration> List(db::Transaction& txn, const std::string& scope);
// Inserts it, or replaces all but its position, layout and synced_at.
void Store(db::Transaction& txn, const Integration& integration);

}  // namespace integration_rows
}  // namespace firn::ingest

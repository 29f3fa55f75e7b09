#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/base/text.h"
#include "platform/db/database.h"

namespace firn::access::policy {

inline constexpr std::string_view kResourcePolicySchema = R"sql(
-- `holder` is an ARN. `pins` is a JSON object: the id that each user or role in the document had when it was put.
CREATE TABLE resource_policies (
  holder TEXT PRIMARY KEY,
  document TEXT NOT NULL,
  pins TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL
);
)sql";

struct ResourcePolicy {
  static constexpr size_t kMaxBytes = 20'480;

  std::string document;
  StringMap pins;
  Instant created_at;
  Instant updated_at;
};

// The statements on `resource_policies`, by the holder's ARN.
namespace resource_policy_rows {

std::optional<ResourcePolicy> Find(db::Transaction& txn, std::string_view holder);
// The same, but the document names each user or role as it is called now, or by its id if it has been deleted.
std::optional<ResourcePolicy> FindToShow(db::Transaction& txn, std::string_view holder);

// Fails with kOutOfRange or kMalformedPolicy.
void Put(db::Transaction& txn, std::string_view holder, std::string_view document, Instant now);
// Also part of the transaction that deletes a holder.
void Remove(db::Transaction& txn, std::string_view holder);

}  // namespace resource_policy_rows
}  // namespace firn::access::policy

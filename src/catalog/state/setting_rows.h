#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/base/text.h"
#include "platform/db/database.h"

// What has been configured on a bucket or table, by its id. What is absent has its default.
namespace firn::catalog::setting_rows {

// A table has these for good: its own, or else its bucket's at the time when it was created.
inline constexpr std::string_view kStorageClass = "storage-class";
inline constexpr std::string_view kEncryption = "encryption";

std::optional<std::string> Find(db::Transaction& txn, const std::string& resource_id, std::string_view name);
void Put(db::Transaction& txn, const std::string& resource_id, std::string_view name, std::string_view value);
// Returns whether it was there.
bool Remove(db::Transaction& txn, const std::string& resource_id, std::string_view name);

void SetUpTable(db::Transaction& txn, const std::string& table_id, const std::string& bucket_id, const StringMap& own);

}  // namespace firn::catalog::setting_rows

#include "catalog/state/tag_rows.h"

#include "platform/base/error.h"

namespace firn::catalog::tag_rows {
namespace {

constexpr size_t kMaxTags = 50;
constexpr size_t kMaxKeyLength = 128;
constexpr size_t kMaxValueLength = 256;

void CheckKey(const std::string& key) {
  if (key.empty() || CountCodePoints(key) > kMaxKeyLength) {
    Fail(Code::kOutOfRange, "a tag's key must have 1 to {} characters", kMaxKeyLength);
  }
  if (AsciiLower(key).starts_with("aws:")) Fail(Code::kInvalid, "the tag key {} has the reserved prefix aws:", key);
}

void CheckCount(size_t tags) {
  if (tags > kMaxTags) Fail(Code::kInvalid, "a resource can have at most {} tags", kMaxTags);
}

}  // namespace

StringMap Read(db::Transaction& txn, const std::string& resource_id) {
  StringMap tags;
  for (db::Row& row : txn.Query("SELECT key, value FROM tags WHERE resource_id = $1", {resource_id})) {
    tags.insert({row.Text(), row.Text()});
  }
  return tags;
}

void Merge(db::Transaction& txn, const std::string& resource_id, const StringMap& tags) {
  if (tags.empty()) return;
  CheckCount(tags.size());
  for (const auto& [key, value] : tags) {
    CheckKey(key);
    if (CountCodePoints(value) > kMaxValueLength) {
      Fail(Code::kOutOfRange, "the value of the tag {} has over {} characters", key, kMaxValueLength);
    }
    txn.Execute("INSERT INTO tags VALUES ($1, $2, $3) ON CONFLICT (resource_id, key) DO UPDATE SET value = $3",
                {resource_id, key, value});
  }
  CheckCount(Read(txn, resource_id).size());
}

void Remove(db::Transaction& txn, const std::string& resource_id, const std::string& key) {
  CheckKey(key);
  txn.Execute("DELETE FROM tags WHERE resource_id = $1 AND key = $2", {resource_id, key});
}

}  // namespace firn::catalog::tag_rows

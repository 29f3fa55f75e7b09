#include "platform/objects/object.h"

#include "platform/base/error.h"

namespace firn::objects {

std::optional<ObjectPath> ObjectPath::FromUri(std::string_view uri) {
  if (!ConsumePrefix(uri, "s3://") && !ConsumePrefix(uri, "s3a://") && !ConsumePrefix(uri, "s3n://"))
    return std::nullopt;
  const auto [bucket, key] = SplitOnce(uri, '/');
  if (bucket.empty()) return std::nullopt;
  return ObjectPath{std::string(bucket), std::string(key)};
}

void CheckKey(std::string_view key) {
  if (key.size() > kMaxKeyBytes)
    Fail(Code::kKeyTooLong, "a key has {} bytes; the limit is {}", key.size(), kMaxKeyBytes);
  if (key.empty() || !IsUtf8(key)) Fail(Code::kInvalid, "a key must be UTF-8 and not empty");
}

void Precondition::Check(const ObjectPath& path, const std::optional<Object>& current) const {
  if (must_be_absent && current) Fail(Code::kPreconditionFailed, "{} exists already", path.Uri());
  if (!must_match) return;
  if (!current) Fail(Code::kNoSuchObject, "{} does not exist", path.Uri());
  if (*must_match != "*" && *must_match != current->info.etag) {
    Fail(Code::kPreconditionFailed, "the ETag of {} is not the one given", path.Uri());
  }
}

}  // namespace firn::objects

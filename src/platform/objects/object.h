#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/aws/checksum.h"
#include "platform/base/clock.h"
#include "platform/base/stream.h"
#include "platform/base/text.h"
#include "platform/objects/encryption.h"

// The values of an object store, which are S3's.
namespace firn::objects {

inline constexpr size_t kMaxKeyBytes = 1024;
inline constexpr int kMaxParts = 10'000;
inline constexpr uint64_t kMinPartBytes = uint64_t{5} << 20;
inline constexpr uint64_t kMaxPutBytes = uint64_t{5} << 30;  // For one request: an object or a part.

struct ObjectPath {
  std::string bucket;
  std::string key;

  // Reads s3://bucket/key, and Hadoop's s3a and s3n. The key is taken as it is, never percent-decoded.
  static std::optional<ObjectPath> FromUri(std::string_view uri);
  std::string Uri() const { return key.empty() ? "s3://" + bucket : "s3://" + bucket + "/" + key; }
  bool operator==(const ObjectPath&) const = default;
};

// Fails unless the key is 1 to kMaxKeyBytes of UTF-8.
void CheckKey(std::string_view key);

struct ObjectInfo {
  uint64_t size = 0;
  Instant modified;
  std::string etag;  // Without quotes.
  std::optional<aws::Checksum> checksum;
  StringMap headers;                   // Content-Type, user metadata and the like, by lower-case name.
  std::string upload_id;               // Of the multipart upload that made it.
  std::optional<Placement> placement;  // Only on a draft, in place of its bucket's.
};

struct Object {
  ObjectInfo info;
  std::shared_ptr<const RandomAccess> bytes;
};

struct Precondition {
  bool must_be_absent = false;
  std::optional<std::string> must_match;  // An ETag, or "*" for any.

  // Fails with kPreconditionFailed, or with kNoSuchObject when there is nothing to match.
  void Check(const ObjectPath& path, const std::optional<Object>& current) const;
};

struct ListQuery {
  std::string bucket;
  std::string prefix;
  std::string delimiter;
  std::string after;  // Only keys and common prefixes that sort after this.
  size_t limit = 1000;
};

struct ListEntry {
  std::string key;
  std::optional<ObjectInfo> info;  // Absent for a common prefix.
};

struct Listing {
  std::vector<ListEntry> entries;  // In byte order.
  bool truncated = false;
};

struct Upload {
  std::string id;
  ObjectPath path;
  Instant initiated;
  StringMap headers;
  std::optional<Algorithm> checksum_algorithm;
  bool composite_checksum = false;
};

struct Part {
  int number = 0;
  ObjectInfo info;
};

// A part as the client names it to complete an upload.
struct PartClaim {
  int number = 0;
  std::string etag;
  std::optional<aws::Checksum> checksum;
};

struct Completion {
  std::vector<PartClaim> parts;
  std::optional<aws::Checksum> checksum;
  std::optional<uint64_t> size;
};

}  // namespace firn::objects

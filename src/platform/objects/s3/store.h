#pragma once

#include "platform/db/database.h"
#include "platform/objects/object_store.h"
#include "platform/objects/s3/cache.h"
#include "platform/objects/s3/description.h"
#include "platform/objects/s3/draft.h"
#include "platform/objects/s3/multipart.h"
#include "platform/objects/s3/nesting.h"

namespace firn::objects {

struct S3Options {
  RemoteOptions remote;
  std::string folder;  // For drafts and the cache.
  uint64_t cache_bytes = uint64_t{8} << 30;
  uint64_t part_bytes = 64 << 20;  // A larger object is sent in parts.
  std::function<Placement(const std::string& bucket)> placement_of = [](const std::string&) { return Placement(); };
};

// Objects in an S3-compatible store, which any number of nodes may share. Reading one that has been replaced or
// deleted since it was opened fails, and never gives other bytes.
class S3Store final : public ObjectStore {
 public:
  // Fails with the reason unless the store can be written, and honours conditions.
  S3Store(S3Options options, db::Database& database, const Clock& clock);

  // These two make one try.
  void CheckReachable() const;
  void CheckEncryption(const Encryption& encryption) const;

  const Remote& remote() const { return remote_; }
  // The request that would write the object, or a part, with no content yet.
  http::Request ForWrite(const ObjectPath& path) const;
  http::Request ForPart(const Upload& upload, int number) const { return Find(upload).ForPart(number); }

  std::optional<Object> Open(const ObjectPath& path) override;
  std::unique_ptr<Draft> Create(const ObjectPath& path) override;
  void Delete(const ObjectPath& path, const Precondition& precondition) override;
  Listing List(const ListQuery& query) override;

  Upload BeginUpload(Upload upload) override;
  Upload GetUpload(const ObjectPath& path, const std::string& id) override;
  std::unique_ptr<Draft> CreatePart(const Upload& upload, int number) override;
  std::vector<Part> ListParts(const Upload& upload) override;
  void AbortUpload(const Upload& upload) override;
  ObjectInfo CompleteUpload(const ObjectPath& path, const std::string& id, const Completion& completion,
                            const Precondition& precondition) override;
  std::vector<Upload> ListUploads(const std::string& bucket) override;

  // No client's bucket can have this name.
  static constexpr const char* kOwnBucket = "_firn";

 private:
  std::optional<Description> Describe(const ObjectPath& path, std::string* first_bytes = nullptr) const;
  http::Fields ConditionsOf(const ObjectPath& path, const Precondition& precondition) const;
  void Put(const ObjectPath& path, const Content& content, ObjectInfo& info, const Precondition& precondition) const;
  std::string PutInParts(const Multipart& upload, std::string_view bytes, const http::Fields& conditions) const;
  void CheckWasOwn(const ObjectPath& path, const std::string& write, const std::string& refusal) const;
  Multipart Find(const Upload& upload) const;

  const S3Options options_;
  db::Database& database_;
  const Clock& clock_;
  const Remote remote_;
  const File spool_;
  BlockCache cache_;
  mutable NestingGuard nesting_;
};

}  // namespace firn::objects

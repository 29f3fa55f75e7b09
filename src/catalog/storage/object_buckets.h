#pragma once

#include <mutex>
#include <shared_mutex>
#include <string>

#include "catalog/context.h"
#include "catalog/paging.h"

namespace firn::catalog {

struct ObjectBucket {
  std::string name;
  std::string region;
  Instant created_at;
};

// Ordinary S3 buckets. Their names are unique across accounts and regions.
class ObjectBuckets {
 public:
  explicit ObjectBuckets(const Context& context) : context_(context) {}

  // Returns false if the caller's account has it already.
  bool Create(const access::Caller& caller, const std::string& name, const std::string& region) const;
  // It must hold no objects. Open uploads are aborted.
  void Delete(const access::Caller& caller, const std::string& name);
  Page<ObjectBucket> List(const access::Caller& caller, const std::optional<std::string>& region,
                          const PageRequest& page) const;

  // The bucket is not deleted while this is held, so an object is never published into one that has gone.
  auto HoldOffDeletion(const std::string& name) {
    KeyedMutex::Guard elsewhere = context_.database.LockNodes("bucket " + name, true);
    return std::pair(std::move(elsewhere), std::shared_lock(deletion_));
  }
  // Returns once the writes that had found the bucket before the call are published. Others wait while it is held.
  auto AwaitWrites(const std::string& name) {
    KeyedMutex::Guard elsewhere = context_.database.LockNodes("bucket " + name, false);
    return std::pair(std::move(elsewhere), std::unique_lock(deletion_));
  }

 private:
  Context context_;
  std::shared_mutex deletion_;
};

}  // namespace firn::catalog

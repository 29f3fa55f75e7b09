#pragma once

#include <atomic>
#include <mutex>

#include "platform/base/keyed_mutex.h"
#include "platform/objects/object_store.h"

namespace firn::objects {

// Fails with the reason if the store has sent objects to a cold store. For a start without one.
void CheckNothingIsCold(ObjectStore& hot);

// The cold store, and which buckets have anything in it. Each of those has a mark in the hot store that names the cold
// one, so that its absence is noticed at the start. Other buckets never touch it. Thread-safe.
class ColdSide {
 public:
  // Fails with the reason if the marks name another store.
  ColdSide(ObjectStore& hot, ObjectStore& cold);

  bool Holds(const std::string& bucket) const;
  std::optional<Object> Open(const ObjectPath& path) const;
  Listing List(const ListQuery& query) const;

  std::unique_ptr<Draft> Create(const ObjectPath& path) const { return cold_.Create(path); }
  void Publish(const ObjectPath& path, Draft& draft);
  void Delete(const ObjectPath& path);

  // Rises before each deletion.
  uint64_t deletions() const { return deletions_; }
  // While this is held, nothing in the bucket is published or deleted.
  KeyedMutex::Guard Freeze(const std::string& bucket) { return bucket_locks_.Lock(bucket); }

 private:
  void UnmarkIfEmpty(const std::string& bucket);

  ObjectStore& hot_;
  ObjectStore& cold_;
  std::string id_;
  KeyedMutex bucket_locks_;
  std::atomic<uint64_t> deletions_ = 0;

  mutable std::mutex mutex_;
  // For each marked bucket, a key that shows it is not empty, if one is known. That spares most deletions a listing.
  StringMap witnesses_;
};

}  // namespace firn::objects

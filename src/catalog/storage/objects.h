#pragma once

#include <memory>
#include <vector>

#include "catalog/storage/bucket_resolver.h"
#include "catalog/storage/object_buckets.h"
#include "catalog/storage/warehouse_objects.h"

namespace firn::catalog {

// Follows what clients do in warehouses. It is called on their threads, so it must be quick.
class WarehouseWatcher {
 public:
  virtual ~WarehouseWatcher() = default;
  virtual void OnRead(const TableRecord& table, const objects::ObjectPath& path, const objects::Object& object,
                      uint64_t bytes) = 0;
  virtual void OnWrite(const TableRecord& table, uint64_t bytes) = 0;
  virtual std::string_view StorageClassOf(const TableRecord& table) = 0;
};

inline constexpr std::string_view kStandardClass = "STANDARD";

struct Download {
  objects::ObjectPath path;
  objects::Object object;
  std::optional<TableRecord> table;
  std::string_view storage_class = kStandardClass;
};

struct ClassedListing : objects::Listing {
  std::string_view storage_class = kStandardClass;
};

// The object store as clients see it: ObjectStore's operations, authorised, over ordinary buckets and warehouses.
class Objects {
 public:
  Objects(const Context& context, const BucketResolver& resolver, ObjectBuckets& buckets, WarehouseObjects& warehouses)
      : store_(context.store),
        store_is_remote_(context.store_is_remote),
        resolver_(resolver),
        buckets_(buckets),
        warehouses_(warehouses) {}

  // Only while no request runs.
  void Watch(WarehouseWatcher* watcher) { watcher_ = watcher; }

  // Both fail with kNoSuchObject. Neither counts as a read of the content.
  objects::Object Open(const access::Caller& caller, const objects::ObjectPath& path) const;
  Download BeginRead(const access::Caller& caller, const objects::ObjectPath& path) const;
  // The client takes that many of the bytes.
  void CountRead(const Download& download, uint64_t bytes) const;
  // The same for a file that the server reads for a client, as in a query.
  void ReportRead(const TableRecord& table, std::string_view location, uint64_t bytes) const;

  ClassedListing List(const access::Caller& caller, const objects::ListQuery& query) const;

  // `fill` appends the content and may add to what Seal returns. It runs only if the caller may write.
  using Fill = std::function<void(objects::Draft&)>;
  objects::ObjectInfo Put(const access::Caller& caller, const objects::ObjectPath& path,
                          const objects::Precondition& precondition, const Fill& fill);

  // Sets each deletion's failure, if it has one.
  void Delete(const access::Caller& caller, const std::string& bucket, std::vector<Deletion>& deletions);

  objects::Upload BeginUpload(const access::Caller& caller, objects::Upload upload) const;
  objects::ObjectInfo PutPart(const access::Caller& caller, const objects::ObjectPath& path,
                              const std::string& upload_id, int number,
                              const std::function<void(const objects::Upload&, objects::Draft&)>& fill) const;
  std::vector<objects::Part> ListParts(const access::Caller& caller, const objects::ObjectPath& path,
                                       const std::string& upload_id) const;
  void AbortUpload(const access::Caller& caller, const objects::ObjectPath& path, const std::string& upload_id) const;
  objects::ObjectInfo CompleteUpload(const access::Caller& caller, const objects::ObjectPath& path,
                                     const std::string& upload_id, const objects::Completion& completion,
                                     const objects::Precondition& precondition);
  std::vector<objects::Upload> ListUploads(const access::Caller& caller, const std::string& bucket) const;

 private:
  objects::ObjectInfo Write(const access::Caller& caller, const objects::ObjectPath& path,
                            const objects::Precondition& precondition, const Publish& publish);
  std::string_view StorageClassOf(const std::optional<TableRecord>& table) const;

  objects::ObjectStore& store_;
  const bool store_is_remote_;
  const BucketResolver& resolver_;
  ObjectBuckets& buckets_;
  WarehouseObjects& warehouses_;
  WarehouseWatcher* watcher_ = nullptr;
};

}  // namespace firn::catalog

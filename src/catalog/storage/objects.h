#pragma once

#include <memory>
#include <vector>

#include "catalog/storage/bucket_resolver.h"
#include "catalog/storage/object_buckets.h"
#include "catalog/storage/warehouse_objects.h"

namespace firn::catalog {

// The object store as clients see it: ObjectStore's operations, authorised, over ordinary buckets and warehouses.
class Objects {
 public:
  Objects(const Context& context, const BucketResolver& resolver, ObjectBuckets& buckets, WarehouseObjects& warehouses)
      : store_(context.store), resolver_(resolver), buckets_(buckets), warehouses_(warehouses) {}

  // Fails with kNoSuchObject.
  objects::Object Open(const access::Caller& caller, const objects::ObjectPath& path) const;
  objects::Listing List(const access::Caller& caller, const objects::ListQuery& query) const;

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

  objects::ObjectStore& store_;
  const BucketResolver& resolver_;
  ObjectBuckets& buckets_;
  WarehouseObjects& warehouses_;
};

}  // namespace firn::catalog

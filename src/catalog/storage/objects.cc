#include "catalog/storage/objects.h"

#include "access/audit/trail.h"
#include "catalog/warehouse.h"

namespace firn::catalog {

using objects::ObjectInfo;
using objects::ObjectPath;
using objects::Precondition;

std::string_view Objects::StorageClassOf(const std::optional<TableRecord>& table) const {
  return table && watcher_ != nullptr ? watcher_->StorageClassOf(*table) : kStandardClass;
}

objects::Object Objects::Open(const access::Caller& caller, const ObjectPath& path) const {
  return BeginRead(caller, path).object;
}

Download Objects::BeginRead(const access::Caller& caller, const ObjectPath& path) const {
  std::optional<TableRecord> table = resolver_.Resolve(caller, path, ObjectUse::kRead).table;
  std::optional<objects::Object> object = table ? warehouses_.Open(*table, path) : store_.Open(path);
  if (!object) Fail(Code::kNoSuchObject, "{} does not exist", path.Uri());
  const std::string_view storage_class = StorageClassOf(table);
  return {path, std::move(*object), std::move(table), storage_class};
}

void Objects::CountRead(const Download& download, uint64_t bytes) const {
  if (download.table && watcher_ != nullptr) watcher_->OnRead(*download.table, download.path, download.object, bytes);
}

void Objects::ReportRead(const TableRecord& table, std::string_view location, uint64_t bytes) const {
  if (watcher_ == nullptr || !HasOwnBucket(table.warehouse) || !IsInWarehouse(table.warehouse, location)) return;
  const ObjectPath path = ParseLocation(location);
  // Only Firn's own tiers need the object, and a remote store would charge a request for it.
  if (const auto object = store_is_remote_ ? objects::Object() : store_.Open(path))
    watcher_->OnRead(table, path, *object, bytes);
}

ClassedListing Objects::List(const access::Caller& caller, const objects::ListQuery& query) const {
  const std::optional<TableRecord> table = resolver_.Resolve(caller, {query.bucket}, ObjectUse::kList).table;
  return {table ? warehouses_.List(*table, query) : store_.List(query), StorageClassOf(table)};
}

ObjectInfo Objects::Put(const access::Caller& caller, const ObjectPath& path, const Precondition& precondition,
                        const Fill& fill) {
  resolver_.Resolve(caller, path, ObjectUse::kWrite);
  const std::unique_ptr<objects::Draft> draft = store_.Create(path);
  fill(*draft);
  return Write(caller, path, precondition, [&](const Precondition& checked) { return draft->Publish(checked); });
}

// The bucket is looked up here, at the end, because an upload can take long.
ObjectInfo Objects::Write(const access::Caller& caller, const ObjectPath& path, const Precondition& precondition,
                          const Publish& publish) {
  const auto bucket_stays = buckets_.HoldOffDeletion(path.bucket);
  const std::optional<TableRecord> table = resolver_.Resolve(caller, path, ObjectUse::kWrite).table;
  if (!table) return publish(precondition);
  ObjectInfo info = warehouses_.Write(*table, path, precondition, publish);
  if (watcher_ != nullptr) watcher_->OnWrite(*table, info.size);
  return info;
}

void Objects::Delete(const access::Caller& caller, const std::string& bucket, std::vector<Deletion>& deletions) {
  const auto audit = [&](const Deletion& deletion) {
    if (caller.trail) caller.trail->EndItem(deletion.key, deletion.failure ? &*deletion.failure : nullptr);
  };
  std::optional<TableRecord> table;
  for (Deletion& deletion : deletions) {
    try {
      const ObjectPath path{bucket, deletion.key};
      // In a warehouse one check covers every key.
      if (!table) table = resolver_.Resolve(caller, path, ObjectUse::kDelete).table;
      if (!table) store_.Delete(path, deletion.precondition);
    } catch (const Error& error) {
      if (error.code() == Code::kNoSuchBucket) throw;
      deletion.failure = error;
    }
    if (!table) audit(deletion);
  }
  if (!table) return;
  warehouses_.Delete(*table, bucket, deletions);
  for (const Deletion& deletion : deletions) audit(deletion);
}

objects::Upload Objects::BeginUpload(const access::Caller& caller, objects::Upload upload) const {
  const std::optional<TableRecord> table = resolver_.Resolve(caller, upload.path, ObjectUse::kWrite).table;
  upload = store_.BeginUpload(std::move(upload));
  if (table) warehouses_.NoteChange(*table);  // It may be abandoned.
  return upload;
}

ObjectInfo Objects::PutPart(const access::Caller& caller, const ObjectPath& path, const std::string& upload_id,
                            int number,
                            const std::function<void(const objects::Upload&, objects::Draft&)>& fill) const {
  resolver_.Resolve(caller, path, ObjectUse::kWrite);
  const objects::Upload upload = store_.GetUpload(path, upload_id);
  const std::unique_ptr<objects::Draft> draft = store_.CreatePart(upload, number);
  fill(upload, *draft);
  return draft->Publish({});
}

std::vector<objects::Part> Objects::ListParts(const access::Caller& caller, const ObjectPath& path,
                                              const std::string& upload_id) const {
  resolver_.Resolve(caller, path, ObjectUse::kListParts);
  return store_.ListParts(store_.GetUpload(path, upload_id));
}

void Objects::AbortUpload(const access::Caller& caller, const ObjectPath& path, const std::string& upload_id) const {
  resolver_.Resolve(caller, path, ObjectUse::kAbortUpload);
  store_.AbortUpload(store_.GetUpload(path, upload_id));
}

ObjectInfo Objects::CompleteUpload(const access::Caller& caller, const ObjectPath& path, const std::string& upload_id,
                                   const objects::Completion& completion, const Precondition& precondition) {
  return Write(caller, path, precondition, [&](const Precondition& checked) {
    return store_.CompleteUpload(path, upload_id, completion, checked);
  });
}

std::vector<objects::Upload> Objects::ListUploads(const access::Caller& caller, const std::string& bucket) const {
  resolver_.Resolve(caller, {bucket}, ObjectUse::kListUploads);
  return store_.ListUploads(bucket);
}

}  // namespace firn::catalog

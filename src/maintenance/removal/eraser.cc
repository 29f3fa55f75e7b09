#include "maintenance/removal/eraser.h"

#include "catalog/state/backup_holds.h"
#include "catalog/state/hidden_objects.h"
#include "catalog/state/reference_rows.h"
#include "catalog/warehouse.h"
#include "platform/base/parallel.h"

namespace firn::maintenance {
namespace {

// Deleting is mostly waiting for syncs, which the file system merges when they come together.
constexpr size_t kErasingThreads = 8;
constexpr size_t kObjectsPerPage = 4096;

}  // namespace

objects::ObjectPath PrefixOf(const catalog::TableRecord& table) {
  objects::ObjectPath prefix = catalog::ParseLocation(table.warehouse);
  if (!prefix.key.empty()) prefix.key += '/';
  return prefix;
}

std::optional<objects::ObjectInfo> InspectOwn(objects::ObjectStore& store, const objects::ObjectPath& prefix,
                                              const std::string& key) {
  if (!key.starts_with(prefix.key) || key.empty() || key.size() > objects::kMaxKeyBytes || !IsUtf8(key))
    return std::nullopt;
  const std::optional<objects::Object> object = store.Open({prefix.bucket, key});
  return object ? std::optional(object->info) : std::nullopt;
}

void EraseCondemned(const Subject& subject, const std::vector<std::string>& keys) {
  if (keys.empty()) return;
  const catalog::Context& context = subject.catalog.context;
  catalog::backup_holds::CheckNone(context);
  const std::string bucket = PrefixOf(subject.table).bucket;
  const bool own_bucket = catalog::HasOwnBucket(subject.table.warehouse);
  const auto erase = [&](size_t i) {
    const objects::ObjectPath path{bucket, keys[i]};
    const auto frozen = subject.catalog.warehouses.Freeze(path);
    const auto hiding =
        context.database.Read([&](db::Transaction& txn) { return catalog::hidden_objects::Find(txn, path); });
    if (!hiding || !hiding->erasing) return;
    if (own_bucket) return context.store.Delete(path, {});
    // In an ordinary bucket a client's write takes no lock, and leaves the row.
    const std::optional<objects::Object> object = context.store.Open(path);
    if (object && object->info.modified <= hiding->at) context.store.Delete(path, {.must_match = object->info.etag});
  };
  ParallelFor(keys.size(), erase, kErasingThreads);
  context.database.Write([&](db::Transaction& txn) {
    for (const std::string& key : keys) {
      const objects::ObjectPath path{bucket, key};
      if (!catalog::hidden_objects::ForgetErased(txn, path)) continue;
      catalog::reference_rows::Forget(txn, subject.table.id, key, path.Uri());
    }
  });
}

void VisitObjects(const Subject& subject, const std::function<void(const std::vector<objects::ListEntry>&)>& visit) {
  objects::ListQuery query{.bucket = PrefixOf(subject.table).bucket, .limit = kObjectsPerPage};
  for (size_t done = 0;;) {
    const objects::Listing page = subject.catalog.context.store.List(query);
    subject.report("files", done, done + page.entries.size());
    visit(page.entries);
    if (!page.truncated) return;
    done += page.entries.size();
    query.after = page.entries.back().key;
  }
}

void VisitKeys(const Subject& subject, KeyQuery query, const std::function<void(std::vector<std::string>&)>& visit) {
  std::string after;
  for (size_t done = 0;;) {
    std::vector<std::string> keys = subject.catalog.context.database.Read(
        [&](db::Transaction& txn) { return query(txn, subject.table.id, after, kFilesPerBatch); });
    if (keys.empty()) return;
    subject.report("files", done, done + keys.size());
    done += keys.size();
    after = keys.back();
    visit(keys);
  }
}

std::vector<std::string> OldMetadataKeys(const Subject& subject, int64_t spared) {
  std::vector<std::string> keys = subject.catalog.context.database.Read(
      [&](db::Transaction& txn) { return catalog::reference_rows::OldMetadataFiles(txn, subject.table.id, spared); });
  for (std::string& location : keys) location = catalog::ParseLocation(location).key;
  return keys;
}

catalog::IndexProgress SnapshotProgress(const Subject& subject) {
  return [&subject](size_t done, size_t all) { subject.report("snapshots", done, all); };
}

std::optional<Instant> LastActivity(objects::ObjectStore& store, const objects::Upload& upload) {
  Instant last = upload.initiated;
  try {
    for (const objects::Part& part : store.ListParts(upload)) last = std::max(last, part.info.modified);
  } catch (const Error& error) {
    if (error.code() != Code::kNoSuchUpload) throw;
    return std::nullopt;
  }
  return last;
}

void AbortUnlessEnded(objects::ObjectStore& store, const objects::Upload& upload) {
  try {
    store.AbortUpload(upload);
  } catch (const Error& error) {
    if (error.code() != Code::kNoSuchUpload) throw;
  }
}

}  // namespace firn::maintenance

#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "catalog/followers.h"
#include "catalog/metadata/store_writer.h"
#include "catalog/references/pins.h"
#include "catalog/references/references.h"

namespace firn::catalog {

// One key of a batch delete, and how it went.
struct Deletion {
  std::string key;
  objects::Precondition precondition;
  std::optional<Error> failure;
};

using Publish = std::function<objects::ObjectInfo(const objects::Precondition&)>;

// How a warehouse's bucket differs from an ordinary one: journalled metadata files are there before they are written,
// deleted objects are only hidden, and the files that the table needs cannot be changed.
class WarehouseObjects {
 public:
  WarehouseObjects(const Context& context, StoreWriter& writer, References& references, const Pins& pins,
                   const Followers& followers)
      : context_(context), writer_(writer), references_(references), pins_(pins), followers_(followers) {}

  std::optional<objects::Object> Open(const TableRecord& table, const objects::ObjectPath& path) const;
  objects::Listing List(const TableRecord& table, const objects::ListQuery& query) const;
  objects::ObjectInfo Write(const TableRecord& table, const objects::ObjectPath& path,
                            const objects::Precondition& precondition, const Publish& publish);
  // Skips the deletions that have failed already.
  void Delete(const TableRecord& table, const std::string& bucket, std::vector<Deletion>& deletions);

  // Whether the store's own answer about the object is the one that a client should get.
  bool IsAsStored(const objects::ObjectPath& path) const;

  // Tells the followers of kFilesChanged, unless they have been told since ExpectChanges. It never fails.
  void NoteChange(const TableRecord& table) const;
  // For whoever is about to look at all the table's files.
  void ExpectChanges(const TableId& table);

  // While this is held, no client changes or deletes the object. The table's lock comes before it.
  KeyedMutex::Guard Freeze(const objects::ObjectPath& path) { return context_.database.Lock(path.Uri()); }

 private:
  bool IsHidden(const objects::ObjectPath& path) const;
  bool IsDeleted(const TableRecord& table, const objects::ObjectPath& path) const;
  std::optional<objects::Object> OpenEvenIfHidden(const TableRecord& table, const objects::ObjectPath& path) const;
  Needs Settle(const TableRecord& table) const;
  objects::ObjectInfo Replace(const TableRecord& table, const objects::ObjectPath& path,
                              const objects::Precondition& precondition, const Publish& publish);
  void Hide(const Needs& needs, const std::string& bucket, std::vector<Deletion>& deletions);
  objects::Listing ListVisible(objects::ListQuery query) const;

  Context context_;
  StoreWriter& writer_;
  References& references_;
  const Pins& pins_;
  const Followers& followers_;
  mutable std::mutex told_mutex_;
  mutable std::unordered_map<TableId, Instant> told_;
};

}  // namespace firn::catalog

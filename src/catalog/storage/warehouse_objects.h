#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "catalog/metadata/store_writer.h"

namespace firn::catalog {

// One key of a batch delete, and how it went.
struct Deletion {
  std::string key;
  objects::Precondition precondition;
  std::optional<Error> failure;
};

using Publish = std::function<objects::ObjectInfo(const objects::Precondition&)>;

// How a warehouse's bucket differs from an ordinary one: journalled metadata files are there before they are written,
// deleted objects are only hidden, and the files that the catalog stands on cannot be changed.
class WarehouseObjects {
 public:
  WarehouseObjects(const Context& context, StoreWriter& writer) : context_(context), writer_(writer) {}

  std::optional<objects::Object> Open(const TableRecord& table, const objects::ObjectPath& path) const;
  objects::Listing List(const TableRecord& table, const objects::ListQuery& query) const;
  objects::ObjectInfo Write(const TableRecord& table, const objects::ObjectPath& path,
                            const objects::Precondition& precondition, const Publish& publish);
  // Skips the deletions that have failed already.
  void Delete(const TableRecord& table, const std::string& bucket, std::vector<Deletion>& deletions);

  // While this is held, no client changes or deletes the object.
  KeyedMutex::Guard Freeze(const objects::ObjectPath& path) { return key_locks_.Lock(path.Uri()); }

 private:
  bool IsHidden(const objects::ObjectPath& path) const;
  bool IsStoodOn(const std::string& warehouse, const objects::ObjectPath& path) const;
  objects::Listing ListVisible(objects::ListQuery query) const;

  Context context_;
  StoreWriter& writer_;
  KeyedMutex key_locks_;
};

}  // namespace firn::catalog

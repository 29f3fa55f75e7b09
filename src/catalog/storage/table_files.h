#pragma once

#include "catalog/state/table_rows.h"
#include "iceberg/model/file_io.h"
#include "platform/base/error.h"
#include "platform/objects/object_store.h"

namespace firn::catalog {

// A table's files for the server's own work. It reaches only that table's warehouse, whatever the table's manifests
// name, so that nobody gets at other files through it. Anything else fails with kAccessDenied.
// Hidden objects can be read, so that work on an expired snapshot goes on.
class TableFiles final : public iceberg::FileIo {
 public:
  TableFiles(objects::ObjectStore& store, const TableRecord& table) : store_(store), table_(table) {}

  std::shared_ptr<const RandomAccess> Open(const std::string& location) override;
  std::unique_ptr<iceberg::OutputFile> Create(const std::string& location) override;
  void Discard(const std::string& location) override;

 private:
  objects::ObjectPath Confine(const std::string& location) const;

  objects::ObjectStore& store_;
  const TableRecord& table_;
};

// Whether reading failed because of the file, so that another try would fail too.
bool IsUnreadableFile(const Error& error);

}  // namespace firn::catalog

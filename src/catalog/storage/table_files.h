#pragma once

#include "catalog/storage/warehouse_objects.h"
#include "iceberg/model/file_io.h"

namespace firn::catalog {

// A table's files for the server's own work. It reaches only that table's warehouse, whatever the table's manifests
// name, so that nobody gets at other files through it. Anything else fails with kAccessDenied.
class TableFiles final : public iceberg::FileIo {
 public:
  TableFiles(objects::ObjectStore& store, const WarehouseObjects& warehouses, const TableRecord& table)
      : store_(store), warehouses_(warehouses), table_(table) {}

  std::shared_ptr<const RandomAccess> Open(const std::string& location) override;
  std::unique_ptr<iceberg::OutputFile> Create(const std::string& location) override;
  void Discard(const std::string& location) override;

 private:
  objects::ObjectPath Confine(const std::string& location) const;

  objects::ObjectStore& store_;
  const WarehouseObjects& warehouses_;
  const TableRecord& table_;
};

}  // namespace firn::catalog

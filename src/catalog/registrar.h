#pragma once

#include <string>

#include "catalog/committer.h"
#include "catalog/locations.h"
#include "catalog/storage/bucket_resolver.h"
#include "catalog/storage/warehouse_objects.h"

namespace firn::catalog {

// Points tables and views at metadata files that a client wrote. Each file is read and checked first.
class Registrar {
 public:
  Registrar(const Context& context, Finder& finder, Versions& versions, const BucketResolver& resolver,
            const Locations& locations, WarehouseObjects& warehouses, StoreWriter& writer, WriteBehind& write_behind,
            const Committer& committer)
      : context_(context),
        finder_(finder),
        versions_(versions),
        resolver_(resolver),
        locations_(locations),
        warehouses_(warehouses),
        writer_(writer),
        write_behind_(write_behind),
        committer_(committer) {}

  // The file must be in the table's warehouse, and describe this table.
  TableRecord UpdateLocation(const access::Caller& caller, const TableName& name, const std::string& location,
                             const std::string& version_token) const;

  // The file may be in the warehouse of a dropped table, which the new one then owns and saves from a purge, or in an
  // ordinary bucket. With `overwrite`, what holds the name is dropped, unless the file is its own.
  // The receipt holds the id.
  TableRecord Register(const access::Caller& caller, const TableName& name, Kind kind, const std::string& location,
                       bool overwrite, const StringMap& settings = {}) const;

  struct Move {
    bool same_uuid = true;
    StringMap settings;
    bool skips_archive = false;
  };
  // For a table or view that has been found with the right actions. The file must be in its warehouse.
  TableRecord Repoint(const access::Caller& caller, const LockedTable& table, const std::string& location,
                      const Move& move) const;

 private:
  struct Described;

  Described Describe(Kind kind, const objects::ObjectPath& path) const;
  void CompareRoots(Landing& landing) const;

  Context context_;
  Finder& finder_;
  Versions& versions_;
  const BucketResolver& resolver_;
  const Locations& locations_;
  WarehouseObjects& warehouses_;
  StoreWriter& writer_;
  WriteBehind& write_behind_;
  const Committer& committer_;
};

}  // namespace firn::catalog

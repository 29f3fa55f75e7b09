#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/references/references.h"

namespace firn::catalog {

// Places the default catalog's new tables in ordinary buckets. No two rows' warehouses overlap, so a new table
// displaces the dropped ones that were there.
class Locations {
 public:
  Locations(const Context& context, References& references) : context_(context), references_(references) {}

  // The warehouse for a new table: the location that was asked for, or else a folder in its database's. The caller must
  // be allowed to read and write there. Fails with kAlreadyExists if a live table's lies in or around it.
  std::string Choose(const access::Caller& caller, const TableName& name,
                     const std::optional<std::string>& wanted) const;

  // The dropped tables that must go for this new one. It inherits their `has_erased`.
  std::vector<TableRecord> Vacate(TableRecord& newcomer) const;

 private:
  std::string ChooseInDatabase(const TableName& name) const;

  Context context_;
  References& references_;
};

// Inserts the row in place of those that Vacate gave, or fails with kConflict if they are no longer all. The files of
// one that awaited its purge become the newcomer's garbage, which is erased only once it is proven not to need them.
void InsertInPlaceOf(db::Transaction& txn, const TableRecord& newcomer, const std::vector<TableRecord>& displaced);

}  // namespace firn::catalog

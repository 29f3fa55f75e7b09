#pragma once

#include <map>

#include "catalog/catalog.h"
#include "maintenance/outcome.h"

namespace firn::maintenance {

// What a table's files are like, and what they are kept for.
struct Usage {
  // Of the current snapshot.
  std::map<int64_t, Amount> data_files;  // By the power of four that their sizes are below.
  int64_t delete_files = 0;
  int64_t rows = 0;  // Deleted ones too.
  int64_t position_deletes = 0;
  int64_t equality_deletes = 0;
  // Of all that is in the warehouse.
  Amount live;          // The current snapshot and metadata file need it.
  Amount historical;    // Only other snapshots or the metadata log do.
  Amount unreferenced;  // It awaits clean-up, or its commit.
};

// Reads the current manifests, and lists the warehouse.
Usage MeasureUsage(catalog::Catalog& catalog, const access::Caller& caller, const catalog::TableName& name);

}  // namespace firn::maintenance

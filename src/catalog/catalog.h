#pragma once

#include "catalog/buckets.h"
#include "catalog/dropped_tables.h"
#include "catalog/namespaces.h"
#include "catalog/receipts.h"
#include "catalog/references/pins.h"
#include "catalog/registrar.h"
#include "catalog/storage/objects.h"
#include "catalog/tables.h"
#include "catalog/tags.h"
#include "catalog/views.h"

namespace firn::catalog {

struct CatalogOptions {
  size_t cache_bytes = 256 << 20;
  Millis write_delay{500};  // From a commit to the writing of its metadata file.
};

// The catalog's parts, wired together. The database must have been migrated. All operations are thread-safe.
struct Catalog {
  explicit Catalog(const Context& world, const CatalogOptions& settings = {}) : context(world), options(settings) {}

  const Context context;
  const CatalogOptions options;

  Followers followers;
  VersionCache cache{options.cache_bytes};
  Versions versions{context, cache};
  StoreWriter writer{context, versions, cache};
  WriteBehind write_behind{context.database, writer, options.write_delay};
  Finder finder{context};
  BucketResolver resolver{context};
  References references{context, finder, versions};
  Pins pins{context, versions};
  WarehouseObjects warehouses{context, writer, references, pins, followers};
  Locations locations{context, references};
  Committer committer{context, cache, write_behind, followers};

  // The operations, each of which takes its caller.
  Buckets buckets{context, finder};
  Namespaces namespaces{context, finder};
  Tags tags{context, finder};
  Tables tables{context, finder, versions, write_behind, followers};
  DroppedTables dropped{context, finder, followers, write_behind};
  Commits commits{context, finder, versions, locations, committer, followers};
  Views views{context, finder, committer};
  Registrar registrar{context, finder, versions, resolver, locations, warehouses, writer, write_behind, committer};
  Receipts receipts{context};
  ObjectBuckets object_buckets{context};
  Objects objects{context, resolver, object_buckets, warehouses};
};

}  // namespace firn::catalog

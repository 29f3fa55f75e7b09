#pragma once

#include "catalog/catalog.h"
#include "catalog/hosted_table.h"
#include "iceberg/data/inventory.h"
#include "maintenance/outcome.h"

namespace firn::maintenance {

// The table that a step works on. No other step works on it meanwhile, unless this one has lost its lease.
struct Subject {
  catalog::Catalog& catalog;
  catalog::TableRecord table;  // As of the step's start.
  // Goes first in each transaction that changes anything. It fails once the job's lease is lost.
  db::Database::Work fence;
  // To be called often. It throws once the step should stop.
  iceberg::ProgressReport report;
  bool dry_run = false;

  Instant Now() const { return catalog.context.clock.Now(); }
  // For commits, which are fenced.
  catalog::HostedTable Host() const {
    return {catalog, table, {.account = table.name.bucket.account, .arn = "maintenance.s3tables.amazonaws.com"}, fence};
  }
};

}  // namespace firn::maintenance

#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "catalog/catalog.h"
#include "platform/jobs/runner.h"
#include "replication/source/link_rows.h"
#include "replication/source/shipment.h"

namespace firn::replication {

// What a round leaves for its link's next, which then costs only what is new. Losing it costs time alone.
struct Recollection {
  std::optional<Replica> replica;  // With its holdings.
  iceberg::SnapshotId last_sent;
  KnownManifests manifests;  // That one's.
};

// The way to a link's destination.
struct Route {
  Road& road;
  bool leaves_server = false;
  std::function<std::shared_ptr<Destination>(const access::Caller& role)> connect;
};

// Takes the link's replica one step on: to the oldest version that is held for it, or else to the present one. Records
// that in the link, and returns whether more is left. Safe to repeat from any point.
bool RunRound(catalog::Catalog& catalog, const jobs::Attempt& attempt, const Link& link, const Route& route,
              Recollection& recollection);

}  // namespace firn::replication

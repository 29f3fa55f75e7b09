#pragma once

#include <functional>
#include <optional>

#include "ingest/postgres/targets.h"
#include "ingest/postgres/wal_stream.h"

namespace firn::ingest::postgres {

// Applies a slot's changes from a position on, and commits only between the source's transactions. It returns once all
// up to `until` is committed, if that is given. `describe` gives the source's present layout.
void Follow(Feed& feed, Targets& targets, WalStream& stream, Lsn from, std::optional<Lsn> until,
            const std::function<Layout()>& describe);

}  // namespace firn::ingest::postgres

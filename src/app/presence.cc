#include "app/presence.h"

namespace firn::app {
namespace {

// Returns whether a node was found to have gone.
bool Renew(catalog::Catalog& catalog) {
  const db::Membership& membership = catalog.context.database.membership();
  return catalog.context.database.Write([&](db::Transaction& txn) {
    const Instant now = catalog.context.clock.Now();
    const std::string& node = membership.node;
    const bool was_alive =
        txn.QueryOne("SELECT 1 FROM nodes WHERE id = $1 AND alive_until > $2", {node, now}).has_value();
    txn.Execute("INSERT INTO nodes VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET alive_until = $2",
                {node, now + membership.lease});
    // After an outage of the database, the others get a turn to come back too.
    const bool any_gone = was_alive && txn.Execute("DELETE FROM nodes WHERE alive_until <= $1", {now}) > 0;
    catalog.pins.RemoveStale(txn);
    return any_gone;
  });
}

}  // namespace

void Presence::Announce(catalog::Catalog& catalog) {
  if (catalog.context.database.membership().shared()) Renew(catalog);
}

Presence::Presence(catalog::Catalog& catalog, sql::Executions& executions) {
  const db::Membership& membership = catalog.context.database.membership();
  if (!membership.shared()) return;
  chore_.emplace("cannot tell the other nodes that this one lives", membership.lease / 4, [&](const std::stop_token&) {
    if (Renew(catalog)) catalog.write_behind.Resume();
    executions.FailInterrupted();
  });
}

}  // namespace firn::app

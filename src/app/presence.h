#pragma once

#include <optional>

#include "catalog/catalog.h"
#include "platform/jobs/chore.h"
#include "sql/executions/executions.h"

namespace firn::app {

// Tells the other nodes that this one lives, and ends what those that have gone left open. A node that is alone does
// neither.
class Presence {
 public:
  // Once before the node holds anything.
  static void Announce(catalog::Catalog& catalog);

  Presence(catalog::Catalog& catalog, sql::Executions& executions);

 private:
  std::optional<jobs::Chore> chore_;
};

}  // namespace firn::app

#pragma once

#include <string>
#include <vector>

#include "ingest/integrations/feed.h"

namespace firn::ingest {

// One kind of database that integrations read. Thread-safe.
class SourceKind {
 public:
  virtual ~SourceKind() = default;

  // The names of the tables that the integration would own. Fails with the reason if it could not work.
  virtual std::vector<std::string> Survey(const Integration& integration) const = 0;
  // Copies everything if there is no position, and then the changes. It returns once it has caught up, unless the feed
  // follows and the source can be followed.
  virtual void Run(Feed& feed) const = 0;
  // Removes what the integration has made at the source. Safe to repeat.
  virtual void Leave(const Integration& integration) const = 0;
};

}  // namespace firn::ingest

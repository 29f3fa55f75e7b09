#pragma once

#include "access/authorizer.h"
#include "platform/base/clock.h"
#include "platform/db/database.h"
#include "platform/objects/object_store.h"

namespace firn::catalog {

// The world that the catalog works in.
struct Context {
  db::Database& database;
  objects::ObjectStore& store;
  const access::Authorizer& authorizer;
  const Clock& clock;
};

}  // namespace firn::catalog

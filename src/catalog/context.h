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
  // Others read the store itself, so a metadata file is written before its commit, and none is journalled.
  bool store_is_remote = false;
};

}  // namespace firn::catalog

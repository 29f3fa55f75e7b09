#pragma once

#include <memory>
#include <string>

#include "platform/db/database.h"

namespace firn::db {

struct PostgresOptions {
  std::string url;  // As libpq takes it.
  Membership membership;
  size_t readers = 16;  // Connections, beside the one that writes.
};

// Connects to a database of version 14 or later, which several nodes may share. Their writes take turns, and those that
// arrive together at one node share a transaction. While it cannot be reached, everything fails with kBusy.
std::unique_ptr<Database> OpenPostgres(const PostgresOptions& options);

}  // namespace firn::db

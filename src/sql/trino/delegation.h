#pragma once

#include "sql/statements/statements.h"
#include "sql/trino/binding.h"

namespace firn::sql::trino {

// A statement that the caller may run, as Trino is to get it.
struct Delegation {
  std::string text;
  bool writes = false;
  Report report;  // Of the rehearsal.
};

// Checks the statement and the caller's rights as if it were to run here, and fails as that would. Nothing if it must
// run here, because Trino would not know one of its names or would not apply a filter.
std::optional<Delegation> Delegate(const Binding& binding, const Services& services, const Session& session,
                                   const Statement& statement, const std::string& text);

}  // namespace firn::sql::trino

#pragma once

#include <optional>
#include <string>

#include "ingest/postgres/layout.h"

namespace firn::ingest::postgres {

// An integration's replication slot and publication, which have one name.
class Slot {
 public:
  // The session is one for queries, and must outlive this.
  Slot(Session& session, const std::string& integration_id) : session_(session), name_("firn_" + integration_id) {}

  // Ends any connection that still holds it, as one of a server that crashed may.
  void Free() const;
  // Why changes after that position can no longer be had, if so.
  std::optional<std::string> GapAfter(Lsn position, const Layout& layout) const;
  void Drop() const;

  // Makes both anew. The replication session is left in a transaction that sees all before the position returned.
  Lsn Create(Session& replication, const Layout& layout) const;
  void Start(Session& replication, Lsn position) const;

 private:
  Session& session_;
  const std::string name_;
};

}  // namespace firn::ingest::postgres

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "client/session.h"

// What the commands on dropped tables share.
namespace firn::cli {

struct DroppedTable {
  std::string id;
  std::string description;  // When it was dropped, and how long it stays.
};

Option DroppedIdOption();

// Those that last had the name, the latest first, or the one with the id. Fails with kNoSuchTable if there is none.
std::vector<DroppedTable> FindDropped(client::Session& session, const client::TablePath& table,
                                      const std::optional<std::string>& id);

}  // namespace firn::cli

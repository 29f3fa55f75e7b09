#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replication/destination.h"

namespace firn::replication {

// How far one destination has got with one table.
struct Link {
  std::string id;
  catalog::TableId table;
  catalog::BucketName destination;
  int64_t commits_behind = 0;
  std::optional<Instant> behind_since;
  std::optional<int64_t> offered_revision;  // The replica cannot have a later one, unless this server has forgotten it.
  std::optional<std::string> replica;       // Its ARN.
  std::optional<Position> copied;
  int64_t copied_revision = 0;  // Past `copied` if a version could not be read.
  std::optional<Instant> copied_at;
  Instant checked_at;
  Trouble trouble = Trouble::kNone;
  int64_t failures = 0;  // In a row.
  std::optional<std::string> message;
  bool measured = true;

  // One of AWS's: pending, completed or failed.
  std::string_view Status() const;
};

// The statements on `links`.
namespace link_rows {

std::optional<Link> Find(db::Transaction& txn, const std::string& id);
std::vector<Link> Of(db::Transaction& txn, const catalog::TableId& table);
// Those with work to do.
std::vector<Link> Unfinished(db::Transaction& txn);
// Those for /metrics, the furthest behind first.
std::vector<Link> Measured(db::Transaction& txn, int limit);

// Inserts it, or replaces all that can change.
void Store(db::Transaction& txn, const Link& link);
void Delete(db::Transaction& txn, const std::string& id);

}  // namespace link_rows
}  // namespace firn::replication

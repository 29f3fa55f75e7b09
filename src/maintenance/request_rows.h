#pragma once

#include <vector>

#include "catalog/names.h"
#include "iceberg/model/expression.h"
#include "maintenance/run.h"
#include "platform/db/database.h"

namespace firn::maintenance {

// What somebody asks of maintenance, beside running now.
struct Wishes {
  bool dry_run = false;
  bool purge = false;                       // Of a table that has been dropped, in place of all else.
  std::optional<Millis> expire_older_than;  // In place of the table's setting. It also erases what expiry frees.

  // SQL's OPTIMIZE and VACUUM each ask for a part.
  enum class Part { kAll, kCompaction, kCleanUp };
  Part part = Part::kAll;
  iceberg::Expression filter;                // Compaction takes only files that may hold such rows.
  std::optional<int64_t> target_file_bytes;  // In place of the table's setting.

  std::string Print() const;
  // Only what Firn's own API takes.
  static Wishes Read(const Json& json);
};

struct Request {
  std::string id;
  catalog::TableArn table;
  Wishes wishes;
  std::string progress;   // For people. Empty until it has begun.
  std::vector<Run> runs;  // Those that have ended.
  bool ended = false;
};

// The statements on `maintenance_requests`.
namespace request_rows {

inline constexpr int64_t kMaxWaiting = 16;  // For each table.

// Fails with kBusy past the limit. Forgets the requests that ended over a day ago.
void Insert(db::Transaction& txn, const Request& request, Instant now);
std::optional<Request> Find(db::Transaction& txn, const std::string& id);
std::optional<Request> OldestWaiting(db::Transaction& txn, const catalog::TableId& table);
// A request that has ended stays as it is.
void Update(db::Transaction& txn, const Request& request, Instant now);

}  // namespace request_rows
}  // namespace firn::maintenance

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/state/table_rows.h"
#include "platform/base/json.h"

namespace firn::replication {

inline constexpr size_t kMaxDestinations = 20;

struct Target {
  catalog::BucketName bucket;
  std::optional<bool> measured;  // Whether its lag is on /metrics, as it is unless the rule says otherwise.
};

// A bucket's or table's replication configuration. It is read, stored and printed in the shape of AWS's API.
struct Rule {
  std::string role;
  std::vector<Target> targets;
  std::string token;
  bool of_bucket = false;

  // Fails, naming the member, if one is wrong.
  static Rule Read(const Json& configuration);
  std::string Print() const;
};

// Rules are among the settings, by the id of a bucket or table.
namespace rule_rows {

std::optional<Rule> Find(db::Transaction& txn, const std::string& resource_id);
void Put(db::Transaction& txn, const std::string& resource_id, const Rule& rule);
void Remove(db::Transaction& txn, const std::string& resource_id);

// The table's own or else its bucket's. None is in force for a replica, a view or a table that is not live.
std::optional<Rule> InForce(db::Transaction& txn, const catalog::TableRecord& table);
// Whether this server's bucket rules lead from one bucket to the other, in any number of steps.
bool Leads(db::Transaction& txn, const catalog::BucketName& from, const catalog::BucketName& to);

}  // namespace rule_rows
}  // namespace firn::replication

#pragma once

#include <set>
#include <string>

#include "catalog/committer.h"
#include "platform/jobs/queue.h"
#include "replication/source/link_rows.h"

namespace firn::replication {

// Keeps a table's links in step with its rule and its commits, inside the transactions that change those.
class Links {
 public:
  Links(const Clock& clock, std::set<std::string> peer_regions)
      : clock_(clock), peer_regions_(std::move(peer_regions)) {}

  // Each peer's jobs are of a kind of their own, so that one which stalls holds up no other.
  std::string JobKind(const std::string& region) const;

  // Returns whether the table has any link.
  bool FollowCommit(db::Transaction& txn, const catalog::TableRecord& table) const;
  // After the rule has changed, or the table was dropped.
  void FollowRule(db::Transaction& txn, const catalog::TableRecord& table) const;
  // Holds the old version, if the commit removes what a destination has yet to get.
  static void FollowRemoval(db::Transaction& txn, const catalog::Landing& landing);
  // Lets go of the versions that no destination waits for.
  static void ReleaseVersions(db::Transaction& txn, const catalog::TableId& table);

  // Has the link run now, even if it is backing off.
  void Wake(db::Transaction& txn, const Link& link) const;

 private:
  std::vector<Link> Match(db::Transaction& txn, const catalog::TableRecord& table) const;

  const Clock& clock_;
  const std::set<std::string> peer_regions_;
};

}  // namespace firn::replication

#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "platform/base/metrics.h"
#include "replication/destination/failover.h"
#include "replication/destination/inbox.h"
#include "replication/destination/receiver.h"
#include "replication/options.h"
#include "replication/rules.h"
#include "replication/source/throttle.h"

namespace firn::replication {

// Replication's parts, wired together. Each operation takes its caller. Thread-safe.
class Replication {
 public:
  // Before the catalog is in use. Nothing is sent before Start.
  Replication(catalog::Catalog& catalog, Options options);
  ~Replication();

  // Its jobs commit, so all of the catalog's followers must have been added.
  void Start();
  // For good. The work under way stays queued.
  void Stop();

  const Rules& rules() const { return rules_; }
  const Receiver& receiver() const { return receiver_; }
  const Inbox& inbox() const { return inbox_; }
  const Failover& failover() const { return failover_; }

  // The table's links, in the order of its rule. Asking has those that have been quiet look at their replicas again.
  std::vector<Link> Status(const access::Caller& caller, const catalog::TableArn& arn);
  std::vector<Metrics::Family> Scrape() const;

 private:
  struct Lane;

  void Follow(db::Transaction& txn, const catalog::TableRecord& table, catalog::Event event);
  void Resume() const;
  void Poke();

  catalog::Catalog& catalog_;
  const Options options_;
  const Links links_;
  const Rules rules_{catalog_, links_, [this] { Poke(); }};
  const Receiver receiver_{catalog_};
  const Inbox inbox_{catalog_};
  const Failover failover_{catalog_};
  Throttle throttle_{options_.bytes_per_second};
  std::atomic<bool> in_use_ = false;  // Until a commit meets a link, none pays for a poke.
  std::atomic<bool> started_ = false;
  std::map<std::string, std::unique_ptr<Lane>> lanes_;  // By a peer's region, and this server's by none.
};

}  // namespace firn::replication

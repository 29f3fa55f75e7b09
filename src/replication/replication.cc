#include "replication/replication.h"

#include "platform/base/log.h"
#include "replication/lag_metrics.h"
#include "replication/source/local_destination.h"
#include "replication/source/peer.h"
#include "replication/source/sender.h"

namespace firn::replication {
namespace {

// An idle link costs nothing, so a promotion on another server is noticed at the next commit or question.
constexpr Millis kTrustedFor = std::chrono::seconds(2);

std::set<std::string> RegionsOf(const StringMap& peers) {
  std::set<std::string> regions;
  for (const auto& [region, url] : peers) regions.insert(region);
  return regions;
}

}  // namespace

struct Replication::Lane {
  explicit Lane(Throttle& throttle) : road{throttle} {}

  Road road;
  std::shared_ptr<Peer> peer;
  std::optional<Sender> sender;
};

Replication::Replication(catalog::Catalog& catalog, Options options)
    : catalog_(catalog), options_(std::move(options)), links_(catalog.context.clock, RegionsOf(options_.peers)) {
  lanes_[""] = std::make_unique<Lane>(throttle_);
  for (const auto& [region, url] : options_.peers) {
    Lane& lane = *(lanes_[region] = std::make_unique<Lane>(throttle_));
    lane.peer =
        std::make_shared<Peer>(url, options_.peer_ca_bundle, aws::Signer{options_.peer_key.value(), "", region});
  }
  catalog.followers.AddKeeper(Links::FollowRemoval);
  catalog.followers.Add([this](db::Transaction& txn, const catalog::TableRecord& table, catalog::Event event) {
    Follow(txn, table, event);
  });
  catalog.followers.AddListener([this](const catalog::TableRecord& /*table*/) {
    if (in_use_) Poke();
  });
}

Replication::~Replication() { Stop(); }

void Replication::Follow(db::Transaction& txn, const catalog::TableRecord& table, catalog::Event event) {
  if (event == catalog::Event::kDropped) links_.FollowRule(txn, table);
  if (event == catalog::Event::kCommitted && links_.FollowCommit(txn, table)) in_use_ = true;
}

// The peers may have changed since the jobs were queued, and an outage may be over.
void Replication::Resume() const {
  db::Database& database = catalog_.context.database;
  try {
    if (database.Read(link_rows::Unfinished).empty()) return;
    database.Write([&](db::Transaction& txn) {
      for (const Link& link : link_rows::Unfinished(txn)) {
        txn.Execute("DELETE FROM jobs WHERE subject = $1 AND attempt IS NULL", {link.id});
        links_.Wake(txn, link);
      }
    });
  } catch (const Error& error) {
    Log(LogLevel::kWarning, "replication will resume when its jobs are due").With("error", error.what());
  }
}

void Replication::Start() {
  Resume();
  for (const auto& [region, lane] : lanes_) {
    const auto connect = [this, peer = lane->peer](const access::Caller& role) -> std::shared_ptr<Destination> {
      if (peer) return peer;
      return std::make_shared<LocalDestination>(receiver_, inbox_, role);
    };
    lane->sender.emplace(catalog_, links_.JobKind(region), Route{lane->road, lane->peer != nullptr, connect},
                         options_.workers);
  }
  started_ = true;
}

void Replication::Stop() {
  for (const auto& [region, lane] : lanes_) {
    if (lane->peer) lane->peer->Abandon();
  }
  for (const auto& [region, lane] : lanes_) {
    if (lane->sender) lane->sender->runner().Stop();
  }
}

void Replication::Poke() {
  if (!started_) return;
  for (const auto& [region, lane] : lanes_) lane->sender.value().runner().Poke();
}

std::vector<Link> Replication::Status(const access::Caller& caller, const catalog::TableArn& arn) {
  const catalog::TableRecord table = catalog_.finder.Table(caller, arn, {"s3tables:GetTableReplicationStatus"});
  catalog::CheckWritable(table);
  db::Database& database = catalog_.context.database;
  const std::vector<Link> links = database.Read([&](db::Transaction& txn) {
    const std::vector<Link> stored = link_rows::Of(txn, table.id);
    std::vector<Link> ordered;
    for (const Target& target : rule_rows::InForce(txn, table).value_or(Rule()).targets) {
      std::ranges::copy_if(stored, std::back_inserter(ordered),
                           [&](const Link& link) { return link.destination == target.bucket; });
    }
    return ordered;
  });
  if (links.empty()) Fail(Code::kNoSuchEntity, "no replication configuration covers {}", arn.ToString());

  const Instant stale_before = catalog_.context.clock.Now() - kTrustedFor;
  for (const Link& link : links) {
    const bool at_work = link.commits_behind > 0 && link.failures == 0;
    if (at_work || link.checked_at > stale_before) continue;
    database.Write([&](db::Transaction& txn) { links_.Wake(txn, link); });
    Poke();
  }
  return links;
}

std::vector<Metrics::Family> Replication::Scrape() const {
  std::vector<Metrics::Family> families = ScrapeLag(catalog_.context.database, catalog_.context.clock.Now());
  Metrics::Family files{"firn_replication_sent_files_total", "Files sent to replicas."};
  Metrics::Family bytes{"firn_replication_sent_bytes_total", "Bytes of files sent to replicas."};
  for (const auto& [region, lane] : lanes_) {
    const Metrics::Labels labels = {{"peer", region.empty() ? "local" : region}};
    files.samples.emplace_back(labels, static_cast<double>(lane->road.files_sent));
    bytes.samples.emplace_back(labels, static_cast<double>(lane->road.bytes_sent));
  }
  families.insert(families.end(), {files, bytes});
  return families;
}

}  // namespace firn::replication

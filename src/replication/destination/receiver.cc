#include "replication/destination/receiver.h"

#include <unordered_set>

#include "catalog/references/late_commits.h"
#include "catalog/state/bucket_rows.h"
#include "catalog/state/namespace_rows.h"
#include "catalog/storage/table_files.h"
#include "catalog/warehouse.h"
#include "iceberg/codec/metadata_file.h"
#include "iceberg/codec/mirror_json.h"
#include "maintenance/settings.h"
#include "replication/destination/divergence.h"
#include "replication/destination/fences.h"
#include "replication/destination/id_clashes.h"
#include "replication/rule.h"

namespace firn::replication {
namespace {

using catalog::TableRecord;
using iceberg::SnapshotId;
using iceberg::TableMetadata;

void Decline(db::Transaction& txn, const catalog::TableId& table, SnapshotId snapshot) {
  txn.Execute("INSERT INTO declined_snapshots VALUES ($1, $2) ON CONFLICT DO NOTHING", {table, snapshot});
}

void DeclineExpired(db::Transaction& txn, const catalog::Landing& landing) {
  if (!landing.record.replica_of) return;
  std::unordered_set<SnapshotId> kept;
  for (const iceberg::Snapshot& snapshot : landing.table_version->metadata.snapshots) kept.insert(snapshot.id);
  for (const iceberg::Snapshot& snapshot : landing.old_version->metadata.snapshots) {
    if (!kept.contains(snapshot.id)) Decline(txn, landing.record.id, snapshot.id);
  }
}

Holdings HoldingsOf(db::Transaction& txn, const catalog::TableId& id, const TableMetadata& table) {
  Holdings holdings;
  for (db::Row& row : txn.Query("SELECT snapshot_id FROM declined_snapshots WHERE table_id = $1", {id})) {
    holdings.declined.emplace(row.Integer());
  }
  for (const iceberg::Snapshot& snapshot : table.snapshots) holdings.snapshots.insert(snapshot.id);
  for (const auto* files : {&table.statistics, &table.partition_statistics}) {
    for (const iceberg::StatisticsFile& file : *files) holdings.statistics.emplace(file.path, file.snapshot_id);
  }
  if (!table.snapshot_log.empty()) holdings.last_logged = table.snapshot_log.back();
  return holdings;
}

void CheckMayCreate(db::Transaction& txn, const catalog::BucketId& bucket, const Offer& offer) {
  const catalog::BucketName& here = offer.name.bucket;
  if (fences::Stands(txn, bucket, offer.source.bucket)) {
    Fail(kFencedCode, "this source is fenced: {} has been promoted, and takes no new replicas from it", here.Arn());
  }
  if (rule_rows::Leads(txn, here, offer.source.bucket)) {
    Fail(Code::kInvalid, "that would be a cycle: {} replicates to {}", here.Arn(), offer.source.bucket.Arn());
  }
  if (catalog::table_rows::FindByName(txn, offer.name)) {
    Fail(Code::kAlreadyExists, "{} already has {}, which is not a replica of this table; rename or delete it there",
         here.Arn(), offer.name.ToString());
  }
}

std::string CheckedRetention(const Offer& offer) {
  const JsonDocument document(offer.retention);
  maintenance::SnapshotSettings settings;
  Merge(document.root(), settings);
  return Print(settings);
}

std::vector<catalog::Root> RootsAddedBy(const iceberg::MirrorStep& step, const TableRecord& table) {
  std::vector<catalog::Root> roots = catalog::RootsOf(step.head);
  for (const catalog::Root& root : roots) {
    if (catalog::IsInWarehouse(table.warehouse, root.location)) continue;
    Fail(Code::kInvalid, "{} is outside the replica's warehouse", Excerpt(root.location));
  }
  return roots;
}

}  // namespace

// What the next step builds on.
struct Receiver::Basis {
  Lineage lineage;
  catalog::TableVersionPtr version;  // Null before the first step.
  TableMetadata metadata;
  bool follows = true;   // The table has its source's history already.
  bool altered = false;  // `metadata` is not the version's.
};

Receiver::Receiver(catalog::Catalog& catalog) : catalog_(catalog), database_(catalog.context.database) {
  catalog.followers.AddKeeper(DeclineExpired);
}

void Receiver::AdmitPeer(const access::Caller& caller, const catalog::BucketName& bucket) const {
  catalog_.finder.Authorize(caller, bucket, {"firn:ReceiveReplication"});
}

void Receiver::CreateNamespaces(const access::Caller& caller, const catalog::BucketName& bucket,
                                const std::string& space) const {
  const auto exists = [&](db::Transaction& txn) {
    return catalog::namespace_rows::Find(txn, catalog::bucket_rows::Get(txn, bucket).id, space).has_value();
  };
  if (space.empty() || database_.Read(exists)) return;
  CreateNamespaces(caller, bucket, catalog::ParentNamespace(space));
  try {
    catalog_.namespaces.Create(caller, bucket, space, {});
  } catch (const Error& error) {
    if (error.code() != Code::kAlreadyExists) throw;
  }
}

TableRecord Receiver::FindOrCreate(const access::Caller& caller, const Offer& offer) const {
  const catalog::BucketName& bucket = offer.name.bucket;
  const auto find = [&](db::Transaction& txn) {
    const auto record = catalog::bucket_rows::Find(txn, bucket);
    return record ? lineage_rows::FindMember(txn, record->id, offer.lineage) : std::nullopt;
  };
  if (const auto member = database_.Read(find))
    return catalog_.finder.Table(caller, member->Arn(), catalog::kCommitActions);

  catalog_.finder.Authorize(caller, offer.name, kCreateReplicaActions);
  catalog_.finder.Authorize(caller, offer.name, catalog::kCommitActions);
  catalog::CheckNamespaceName(bucket, offer.name.space);
  const auto check = [&](db::Transaction& txn) {
    if (find(txn)) Fail(Code::kConflict, "the replica was created meanwhile");
    CheckMayCreate(txn, catalog::bucket_rows::Get(txn, bucket).id, offer);
  };
  database_.Read(check);
  CreateNamespaces(caller, bucket, offer.name.space);

  TableRecord table = catalog_.finder.Candidate(caller, offer.name, catalog::Kind::kTable, {});
  table.replica_of = offer.source.ToString();
  const StringMap settings = {{std::string(maintenance::SnapshotSettings::kName), CheckedRetention(offer)}};
  return catalog_.committer.Land(caller, {.record = table, .is_new = true, .settings = settings},
                                 [&](db::Transaction& txn) {
                                   check(txn);
                                   lineage_rows::Store(txn, table.id, {offer.lineage, offer.history});
                                 });
}

// The caller holds the table's lock.
Receiver::Basis Receiver::Judge(const TableRecord& table, const Offer& offer) const {
  Basis basis{database_.Read([&](db::Transaction& txn) { return lineage_rows::Of(txn, table.id); })};
  const Lineage& lineage = basis.lineage;
  const std::string arn = table.Arn().ToString();
  if (lineage.id != offer.lineage) Fail(Code::kInvalid, "{} is not a replica of this source", arn);
  const auto [standing, fork] = Relate(lineage.history, offer.history);
  if (standing == Standing::kNewer) {
    Fail(kFencedCode, "this source is fenced: {} {} promoted at {}, with the commits up to {}", arn,
         table.replica_of ? "follows a replica that was" : "was",
         FormatIso8601(lineage.history[offer.history.size()].at), fork.metadata_location);
  }
  if (standing == Standing::kSame && !table.replica_of) {
    Fail(Code::kInvalid, "{} is writable, and neither it nor this source has been promoted", arn);
  }
  basis.follows = standing == Standing::kSame;
  if (!table.metadata_location) return basis;
  basis.version = catalog_.versions.Current(table);
  basis.metadata = basis.version->metadata;
  const bool within_fork = table.replica_of && lineage.position && lineage.position->revision <= fork.revision;
  if (basis.follows || (standing == Standing::kOlder && within_fork)) return basis;

  const std::vector<std::string> losses = ChangesSince(basis.metadata, fork);
  const bool claimed = lineage.claim && Relate(lineage.claim->history, offer.history).standing == Standing::kSame;
  if (!losses.empty() && !(claimed && lineage.claim->confirmed)) {
    basis.lineage.claim = {offer.source.ToString(), offer.history};
    if (!claimed) database_.Write([&](db::Transaction& txn) { lineage_rows::Store(txn, table.id, lineage); });
    Fail(Code::kInvalid,
         "the histories have diverged, and {} would lose: {}. To go on, run there: firn demote {}.{} --discard", arn,
         Join(losses, "; "), table.name.bucket.name, table.name.ToString());
  }
  basis.metadata = Rewind(std::move(basis.metadata), fork);
  basis.altered = true;
  return basis;
}

Replica Receiver::Open(const access::Caller& caller, const Offer& offer, const std::optional<Replica>& known) const {
  const catalog::LockedTable locked = catalog_.finder.Lock(FindOrCreate(caller, offer));
  const TableRecord& table = locked.record;
  const Basis basis = Judge(table, offer);
  Replica replica{table.Arn(), table.warehouse, table.revision};
  if (basis.follows && known && known->arn.id == table.id && known->revision == table.revision) return replica;
  replica.holdings = database_.Read([&](db::Transaction& txn) { return HoldingsOf(txn, table.id, basis.metadata); });
  if (basis.follows) replica.holdings->position = basis.lineage.position;
  return replica;
}

catalog::Landing Receiver::Plan(const TableRecord& table, Basis& basis, const iceberg::MirrorStep& step,
                                Instant now) const {
  catalog::TableFiles files(catalog_.context.store, table);
  CheckSpecs(files, basis.metadata, step.head);
  if (RenumberSchemas(basis.metadata, step.head)) basis.altered = true;
  TableMetadata next = iceberg::ApplyMirror(basis.metadata, step, {EpochMillis(now), table.metadata_location});
  catalog::CheckStaysInWarehouse(table.warehouse, next.location, next.properties);
  const std::vector<catalog::Root> added = RootsAddedBy(step, table);
  if (table.has_erased) catalog::CheckNothingIsErased(catalog_.context, table, basis.metadata, next, added);

  catalog::Landing landing{
      .record = table,
      .location = catalog::NextMetadataLocation(next.location, next.properties, table.metadata_location),
      .uuid = next.uuid,
      .old_version = basis.version};
  const bool sets_statistics =
      !step.unset_statistics.empty() || !step.head.statistics.empty() || !step.head.partition_statistics.empty();
  if (basis.version && (basis.altered || sets_statistics)) {
    landing.removed_roots = catalog::RootsOnlyIn(basis.version->metadata, next);
  }
  landing.table_version = catalog::MakeTableVersion(*landing.location, std::move(next));
  if (landing.table_version->json.size() > iceberg::kMaxMetadataBytes) {
    Fail(Code::kInvalid, "the replica's metadata would pass {} bytes; shorten its retention",
         iceberg::kMaxMetadataBytes);
  }
  if (basis.version && !basis.altered && catalog::Journals(catalog_.context, table)) {
    landing.updates = iceberg::PrintMirrorStep(step);
  } else {
    // The new file becomes the base, so the journal must be empty.
    if (table.HasJournal()) catalog_.writer.CatchUpFully(table.id);
    landing.file_content = landing.table_version->json;
  }
  return landing;
}

int64_t Receiver::Advance(const access::Caller& caller, const Offer& offer, const Ticket& ticket,
                          const Delivery& delivery) const {
  const catalog::LockedTable locked =
      catalog_.finder.Lock(catalog_.finder.Table(caller, ticket.replica, catalog::kCommitActions));
  const TableRecord& table = locked.record;
  Basis basis = Judge(table, offer);
  const std::optional<Position>& held = basis.lineage.position;
  if (table.revision != delivery.revision || (basis.follows && held && delivery.position.revision < held->revision)) {
    Fail(Code::kConflict, "the replica has changed meanwhile");
  }

  const Instant now = catalog_.context.clock.Now();
  std::vector<catalog::Landing> landings;
  landings.push_back(Plan(table, basis, delivery.step, now));
  TableRecord& record = landings.front().record;
  catalog_.committer.Land(caller, landings, now, [&](db::Transaction& txn) {
    if (record.replica_of != offer.source.ToString()) {
      record.replica_of = offer.source.ToString();
      catalog::table_rows::SetRole(txn, record);
      fences::Lift(txn, record.bucket_id, offer.source.bucket);
    }
    lineage_rows::Store(txn, table.id, {offer.lineage, offer.history, delivery.position});
    for (const SnapshotId id : delivery.declined) Decline(txn, table.id, id);
    for (const SnapshotId id : delivery.undeclined) {
      txn.Execute("DELETE FROM declined_snapshots WHERE table_id = $1 AND snapshot_id = $2", {table.id, id});
    }
  });
  return record.revision;
}

}  // namespace firn::replication

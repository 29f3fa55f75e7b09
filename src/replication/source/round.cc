#include "replication/source/round.h"

#include "catalog/state/held_versions.h"
#include "iceberg/codec/table_json.h"
#include "iceberg/model/properties.h"
#include "maintenance/configuration.h"
#include "platform/base/log.h"
#include "replication/source/difference.h"
#include "replication/source/lag_rows.h"
#include "replication/source/links.h"
#include "replication/source/role.h"

namespace firn::replication {
namespace {

using iceberg::Snapshot;
using iceberg::StatisticsFile;

// A replica begins with the retention that its source has in effect.
std::string RetentionOf(maintenance::SnapshotSettings settings, const StringMap& properties) {
  const auto number = [&](std::string_view name) {
    return ParseInteger(iceberg::property::Text(properties, name)).value_or(0);
  };
  const auto bounded = [](int64_t value) { return static_cast<int32_t>(std::min<int64_t>(value, INT32_MAX)); };
  if (const int64_t count = number("history.expire.min-snapshots-to-keep"); count > 0)
    settings.min_snapshots = bounded(count);
  if (const int64_t age_ms = number("history.expire.max-snapshot-age-ms"); age_ms > 0) {
    settings.max_age_hours = bounded(((age_ms - 1) / 3'600'000) + 1);
  }
  return Print(settings);
}

class Round {
 public:
  Round(catalog::Catalog& catalog, const jobs::Attempt& attempt, Link link, const Route& route,
        Recollection& recollection)
      : catalog_(catalog),
        database_(catalog.context.database),
        attempt_(attempt),
        link_(std::move(link)),
        route_(route),
        memory_(recollection) {}

  bool Run() {
    if (!Begin()) return false;
    const access::Caller role = AssumeRole(catalog_, rule_, pin_.table);
    if (route_.leaves_server) CheckRoleForPeer(catalog_.context.authorizer, role, link_, offer_.name);
    destination_ = route_.connect(role);
    Open();
    if (!pin_.version) return Record(std::nullopt, pin_.table.revision, false);

    const std::optional<Position>& at = holdings().position;
    if (at && at->metadata_location == pin_.version->location) return Record(at, pin_.table.revision, false);
    const int64_t passed = std::max(link_.copied_revision, at ? at->revision : 0);
    const auto held = database_.Read(
        [&](db::Transaction& txn) { return catalog::held_versions::FirstAfter(txn, link_.table, passed); });
    if (held && held->revision < pin_.table.revision) return CopyHeld(*held);
    Copy(pin_.version->metadata, Position::Of(*pin_.version, pin_.table.revision));
    return Record(holdings().position, pin_.table.revision, false);
  }

 private:
  Replica& replica() const { return memory_.replica.value(); }
  Holdings& holdings() const { return replica().holdings.value(); }

  // Under the table's lock, the version is the very one of the row, and the link has counted just its commits.
  bool Begin() {
    const KeyedMutex::Guard lock = catalog_.finder.LockInAnyState(link_.table);
    began_at_ = catalog_.context.clock.Now();
    maintenance::SnapshotSettings retention;
    const bool stands = database_.Read([&](db::Transaction& txn) {
      const std::optional<Link> link = link_rows::Find(txn, link_.id);
      if (!link) return false;
      link_ = *link;
      pin_.table = catalog::table_rows::FindById(txn, link_.table).value();
      const std::optional<Rule> rule = rule_rows::InForce(txn, pin_.table);
      if (!rule) return false;
      rule_ = *rule;
      Lineage lineage = lineage_rows::Of(txn, link_.table);
      const catalog::TableName& name = pin_.table.name;
      offer_ = {pin_.table.Arn(), {link_.destination, name.space, name.name}, lineage.id, std::move(lineage.history)};
      retention = maintenance::ReadSettings<maintenance::SnapshotSettings>(txn, link_.table.value);
      return true;
    });
    if (!stands) return false;
    if (pin_.table.metadata_location) pin_ = catalog_.pins.Hold(pin_.table);
    offer_.retention = RetentionOf(retention, pin_.version ? pin_.version->metadata.properties : StringMap());
    return true;
  }

  void Open() {
    std::optional<Replica> known;
    if (memory_.replica) known = Replica{replica().arn, replica().warehouse, replica().revision};
    Replica opened = destination_->Open(offer_, known);
    if (opened.holdings) {
      const bool same_table = known && known->arn.id == opened.arn.id;
      if (!same_table || !opened.holdings->snapshots.contains(memory_.last_sent)) memory_.manifests.clear();
      memory_.replica = std::move(opened);
    }
    const std::optional<Position>& at = holdings().position;
    if (at && at->revision > link_.offered_revision.value_or(pin_.table.revision)) {
      Fail(Code::kInvalid,
           "the replica {} has commits that this source has no record of, as after restoring a backup; promote the "
           "replica, or delete it",
           replica().arn.ToString());
    }
  }

  // The link is read again, since commits go on. Fails if it has been deleted.
  void Update(const std::function<void(db::Transaction&, Link&)>& change) {
    database_.Write([&](db::Transaction& txn) {
      jobs::Fence(txn, attempt_.lease);
      Link link = StoredLink(txn);
      link.replica = replica().arn.ToString();
      change(txn, link);
      link_rows::Store(txn, link);
      Links::ReleaseVersions(txn, link.table);
    });
  }

  Link StoredLink(db::Transaction& txn) const {
    std::optional<Link> link = link_rows::Find(txn, link_.id);
    if (!link) Fail(Code::kNoSuchEntity, "the rule has been deleted");
    return std::move(*link);
  }

  bool Record(const std::optional<Position>& copied, int64_t through_revision, bool more) {
    const Instant now = catalog_.context.clock.Now();
    pin_.hold.reset();  // Whoever sees the status may clean up at once.
    Update([&](db::Transaction& txn, Link& link) {
      if (copied && (!link.copied || link.copied->metadata_location != copied->metadata_location)) link.copied_at = now;
      link.copied = copied;
      link.copied_revision = through_revision;
      if (!more) {
        if (link.behind_since) lag_rows::Note(txn, link.id, {now, now - *link.behind_since});
        link.commits_behind = std::max<int64_t>(link.commits_behind - link_.commits_behind, 0);
        link.behind_since = link.commits_behind > 0 ? std::optional(began_at_) : std::nullopt;
      }
      link.checked_at = now;
      link.trouble = Trouble::kNone;
      link.failures = 0;
      link.message.reset();
      more = link.commits_behind > 0;
    });
    return more;
  }

  bool CopyHeld(const catalog::held_versions::Held& held) {
    const JsonDocument document(held.metadata);
    try {
      Copy(iceberg::ReadTableMetadata(document.root()), Position::Parse(held.position));
    } catch (const SourceFault& fault) {
      // The table has moved on, and only so can the replica.
      WarnOfOmission(fault);
    }
    return Record(holdings().position, held.revision, true);
  }

  void WarnOfOmission(const Error& fault) const {
    Log line(LogLevel::kWarning, "replication leaves out what the source cannot read");
    line.With("table", offer_.source.ToString()).With("error", fault.what());
  }

  void Copy(const iceberg::TableMetadata& source, const Position& position) {
    Update([&](db::Transaction& /*txn*/, Link& link) {
      link.offered_revision = pin_.table.revision;
      // The replica was deleted, or has been restored from a backup.
      if (link_.commits_behind == 0 && link.commits_behind++ == 0) link.behind_since = began_at_;
    });
    link_.commits_behind = std::max<int64_t>(link_.commits_behind, 1);

    const iceberg::Relocation paths(pin_.table.warehouse, replica().warehouse);
    const Ticket ticket{replica().arn, offer_.lineage, std::ssize(offer_.history)};
    const Carrier carrier(*destination_, ticket, route_.road, [this] {
      attempt_.CheckGoesOn();
      database_.Read([this](db::Transaction& txn) { StoredLink(txn); });
    });
    Difference difference = Compare(source, position, holdings(), paths);
    Shipment shipment(catalog_.context.store, pin_.table, source, paths, carrier, memory_.manifests);
    for (const Snapshot* base : difference.bases) {
      if (base->id != memory_.last_sent || memory_.manifests.empty()) shipment.BuildOn(*base);
    }
    std::vector<const StatisticsFile*> statistics = difference.statistics;
    statistics.insert(statistics.end(), difference.partition_statistics.begin(), difference.partition_statistics.end());
    shipment.Send(difference.snapshots, statistics);

    Delivery& delivery = difference.delivery;
    const Snapshot* last = AddSnapshots(shipment, difference.snapshots, delivery);
    delivery.step.head.statistics = CopiesOf(shipment, difference.statistics, delivery);
    delivery.step.head.partition_statistics = CopiesOf(shipment, difference.partition_statistics, delivery);
    delivery.revision = replica().revision;
    replica().revision = destination_->Advance(offer_, ticket, delivery);
    NoteDelivery(holdings(), delivery);
    if (last == nullptr) return;
    memory_.manifests = shipment.ManifestsOf(*last);
    memory_.last_sent = last->id;
  }

  // Returns the last that it added. An unreadable one is left out, unless a ref points to it.
  const Snapshot* AddSnapshots(const Shipment& shipment, const std::vector<const Snapshot*>& snapshots,
                               Delivery& delivery) const {
    iceberg::TableMetadata& head = delivery.step.head;
    const Snapshot* last = nullptr;
    for (const Snapshot* snapshot : snapshots) {
      try {
        head.snapshots.Append(shipment.CopyOf(*snapshot));
        last = snapshot;
      } catch (const SourceFault& fault) {
        if (std::ranges::any_of(head.refs, [&](const auto& ref) { return ref.second.snapshot_id == snapshot->id; }))
          throw;
        WarnOfOmission(fault);
        delivery.declined.push_back(snapshot->id);
      }
    }
    return last;
  }

  iceberg::SharedList<StatisticsFile> CopiesOf(const Shipment& shipment,
                                               const std::vector<const StatisticsFile*>& files,
                                               const Delivery& delivery) const {
    iceberg::SharedList<StatisticsFile> copies;
    for (const StatisticsFile* file : files) {
      if (std::ranges::count(delivery.declined, file->snapshot_id) > 0) continue;
      try {
        copies.Append(shipment.CopyOf(*file));
      } catch (const SourceFault& fault) {
        WarnOfOmission(fault);
      }
    }
    return copies;
  }

  catalog::Catalog& catalog_;
  db::Database& database_;
  const jobs::Attempt& attempt_;
  Link link_;  // As of the pin.
  const Route& route_;
  Recollection& memory_;

  Instant began_at_;
  catalog::Pin pin_;
  Rule rule_;
  Offer offer_;
  std::shared_ptr<Destination> destination_;
};

}  // namespace

bool RunRound(catalog::Catalog& catalog, const jobs::Attempt& attempt, const Link& link, const Route& route,
              Recollection& recollection) {
  return Round(catalog, attempt, link, route, recollection).Run();
}

}  // namespace firn::replication

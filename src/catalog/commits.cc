#include "catalog/commits.h"

#include <map>
#include <set>

#include "catalog/default_catalog.h"
#include "catalog/grants/holdings.h"
#include "catalog/receipts.h"
#include "catalog/references/late_commits.h"
#include "catalog/storage/table_files.h"
#include "catalog/warehouse.h"
#include "iceberg/codec/change_json.h"
#include "iceberg/codec/metadata_file.h"
#include "iceberg/model/properties.h"
#include "iceberg/ops/rebase.h"
#include "platform/base/random.h"

namespace firn::catalog {
namespace {

using iceberg::TableMetadata;
using iceberg::Update;

constexpr ptrdiff_t kMaxUpdates = 10'000;

template <typename Wanted>
const Wanted* FindUpdate(const std::vector<Update>& updates) {
  for (const Update& update : updates) {
    if (const auto* wanted = std::get_if<Wanted>(&update)) return wanted;
  }
  return nullptr;
}

TableMetadata FirstMetadata(const TableRecord& record, const std::vector<Update>& updates, Instant now) {
  TableMetadata table = iceberg::Apply({}, updates, {EpochMillis(now)});
  if (table.uuid.empty()) table.uuid = NewUuid();
  if (!IsInWarehouse(record.warehouse, table.location)) {
    // The reply tells the client where the table really is, which is too late if it has written files elsewhere.
    if (!table.location.empty() && !table.snapshots.empty()) {
      Fail(Code::kInvalid, "the location {} is not one that a staged create gave out", Excerpt(table.location));
    }
    table.location = record.warehouse;
  }
  CheckStaysInWarehouse(record.warehouse, table.location, table.properties);
  return table;
}

void SetVersion(Landing& landing, TableMetadata table) {
  iceberg::property::Flag(table.properties, iceberg::kRebaseAppendsProperty, false);  // Refuses any other value.
  landing.location = NextMetadataLocation(table.location, table.properties, landing.record.metadata_location);
  landing.uuid = table.uuid;
  landing.table_version = MakeTableVersion(*landing.location, std::move(table));
  if (landing.table_version->json.size() > iceberg::kMaxMetadataBytes) {
    Fail(Code::kInvalid, "the table's metadata would pass {} bytes; expire snapshots", iceberg::kMaxMetadataBytes);
  }
}

void SetFirstVersion(Landing& landing, const std::vector<Update>& updates, Instant now) {
  SetVersion(landing, FirstMetadata(landing.record, updates, now));
  landing.file_content = landing.table_version->json;
}

bool Expires(const Update& update) { return std::holds_alternative<iceberg::RemoveSnapshots>(update); }

// Most updates search one of the table's lists, under its lock. Removing snapshots does not, and Java sends one for
// each.
void CheckUpdateCount(const std::vector<Update>& updates) {
  if (std::ranges::count_if(updates, std::not_fn(Expires)) <= kMaxUpdates) return;
  Fail(Code::kInvalid, "a commit takes {} updates to a table, beside remove-snapshots", kMaxUpdates);
}

void CheckExtent(const std::vector<TableChange>& changes) {
  if (changes.empty() || changes.size() > Commits::kMaxTablesPerCommit) {
    Fail(Code::kInvalid, "a commit takes 1 to {} tables", Commits::kMaxTablesPerCommit);
  }
  std::set<std::string> seen;
  for (const TableChange& one : changes) {
    CheckUpdateCount(one.change.updates);
    if (seen.insert(one.name.bucket.Arn() + "/" + one.name.ToString()).second) continue;
    Fail(Code::kInvalid, "the commit names the table {} twice", one.name.ToString());
  }
}

}  // namespace

LoadedTable Commits::Create(const access::Caller& caller, const TableName& name,
                            std::optional<iceberg::TableDefinition> definition, const StringMap& tags,
                            const StringMap& settings, const std::optional<std::string>& location) const {
  if (definition) finder_.Authorize(caller, name, {"s3tables:PutTableData"});
  if (!tags.empty()) finder_.Authorize(caller, name, {"s3tables:TagResource"});
  Landing landing{.record = finder_.NewTable(caller, name, Kind::kTable, {"s3tables:CreateTable"}),
                  .is_new = true,
                  .tags = tags,
                  .settings = settings};
  Place(caller, landing.record, location);
  if (IsDefaultCatalog(name.bucket)) landing.displaces = locations_.Vacate(landing.record);
  if (definition) SetFirstVersion(landing, iceberg::CreationUpdates(std::move(*definition)), landing.record.created_at);
  TableVersionPtr version = landing.table_version;
  return {committer_.Land(caller, std::move(landing)), std::move(version)};
}

void Commits::Place(const access::Caller& caller, TableRecord& record,
                    const std::optional<std::string>& location) const {
  if (IsDefaultCatalog(record.name.bucket)) {
    record.warehouse = locations_.Choose(caller, record.name, location);
  } else if (location) {
    Fail(Code::kInvalid, "a table in a table bucket takes no location: it gets a warehouse of its own");
  }
}

LoadedTable Commits::Stage(const access::Caller& caller, const TableName& name, iceberg::TableDefinition definition,
                           const std::optional<std::string>& location) const {
  TableRecord record = finder_.NewTable(caller, name, Kind::kTable, kCreateActions);
  record.state = State::kStaged;
  Place(caller, record, location);
  TableVersionPtr version =
      MakeTableVersion("", FirstMetadata(record, iceberg::CreationUpdates(std::move(definition)), record.created_at));
  const Receipt receipt{.result = version->json.Flatten()};
  context_.database.Write([&](db::Transaction& txn) {
    if (HasOwnBucket(record.warehouse)) {
      table_rows::Insert(txn, record);
      grants::GiveCreator(txn, caller, record);
      followers_.Tell(txn, record, Event::kStaged);
    }
    LeaveReceipt(txn, caller, record.created_at, receipt);
  });
  return {std::move(record), std::move(version)};
}

std::vector<LoadedTable> Commits::Commit(const access::Caller& caller, const std::vector<TableChange>& changes) const {
  CheckExtent(changes);
  std::map<TableId, std::pair<size_t, TableRecord>> in_lock_order;
  for (size_t i = 0; i < changes.size(); ++i) {
    if (changes[i].change.CreatesTable()) continue;
    const TableRecord record = finder_.Table(caller, changes[i].name, Kind::kTable, kCommitActions);
    if (!in_lock_order.try_emplace(record.id, i, record).second) {
      Fail(Code::kConflict, "Table {} was renamed concurrently", record.name.ToString());
    }
  }
  std::vector<LockedTable> locked(changes.size());
  for (const auto& [id, found] : in_lock_order) locked[found.first] = finder_.Lock(found.second);
  for (const LockedTable& table : locked) CheckWritable(table.record);

  const Instant now = context_.clock.Now();
  std::vector<Landing> landings;
  landings.reserve(changes.size());
  for (size_t i = 0; i < changes.size(); ++i) {
    landings.push_back(locked[i].lock ? PlanUpdate(locked[i].record, changes[i].change, now)
                                      : PlanCreation(caller, changes[i], now));
  }
  committer_.Land(caller, landings, now);

  std::vector<LoadedTable> tables;
  tables.reserve(landings.size());
  for (Landing& landing : landings) tables.push_back({std::move(landing.record), std::move(landing.table_version)});
  return tables;
}

LoadedTable Commits::CommitAuthorized(const access::Caller& caller, const LockedTable& table, const Decide& decide,
                                      const db::Database::Work& also) const {
  const Instant now = context_.clock.Now();
  const iceberg::Change change = decide(versions_.Current(table.record)->metadata);
  // A replica has a retention of its own.
  if (!std::ranges::all_of(change.updates, Expires)) CheckWritable(table.record);
  std::vector<Landing> landings;
  landings.push_back(PlanUpdate(table.record, change, now));
  committer_.Land(caller, landings, now, also);
  return {std::move(landings.front().record), std::move(landings.front().table_version)};
}

void Commits::CommitTogether(const access::Caller& caller, const std::vector<Decided>& changes,
                             const db::Database::Work& also) const {
  const Instant now = context_.clock.Now();
  std::vector<Landing> landings;
  landings.reserve(changes.size());
  for (const auto& [table, change] : changes) {
    CheckWritable(table.record);
    landings.push_back(PlanUpdate(table.record, change, now));
  }
  committer_.Land(caller, landings, now, also);
}

Landing Commits::PlanCreation(const access::Caller& caller, const TableChange& request, Instant now) const {
  const iceberg::Change& change = request.change;
  Landing landing{.record = finder_.Candidate(caller, request.name, Kind::kTable, kCreateActions), .is_new = true};
  const auto* location = FindUpdate<iceberg::SetLocation>(change.updates);
  const auto path = location != nullptr ? objects::ObjectPath::FromUri(location->location) : std::nullopt;
  context_.database.Read([&](db::Transaction& txn) {
    if (const auto holder = table_rows::FindByName(txn, request.name); holder && holder->kind == Kind::kTable) {
      Fail(Code::kConflict, "Requirement failed: table already exists: {}", request.name.ToString());
    }
    if (path) landing.replaces = table_rows::FindByWarehouse(txn, "s3://" + path->bucket);
  });
  if (IsDefaultCatalog(request.name.bucket)) {
    landing.replaces.reset();
    Place(caller, landing.record, location != nullptr ? std::optional(location->location) : std::nullopt);
    landing.displaces = locations_.Vacate(landing.record);
  } else if (const auto& staged = landing.replaces) {
    if (staged->state != State::kStaged || staged->name != request.name) {
      Fail(Code::kInvalid, "the location {} belongs to another table", staged->warehouse);
    }
    landing.record.id = staged->id;
    landing.record.warehouse = staged->warehouse;
    landing.record.revision = staged->revision + 1;
  }
  for (const iceberg::Requirement& requirement : change.requirements) iceberg::Check(requirement, {});
  SetFirstVersion(landing, change.updates, now);
  return landing;
}

std::optional<iceberg::Change> Commits::Rebase(const TableRecord& record, const TableMetadata& table,
                                               const iceberg::Change& change) const {
  TableFiles files(context_.store, record);
  try {
    return iceberg::RebaseAppend(files, table, change);
  } catch (const Error& error) {
    // The head's files may be gone or elsewhere. The append is then merely stale.
    if (error.code() != Code::kNoSuchObject && error.code() != Code::kAccessDenied && error.code() != Code::kCorrupt)
      throw;
    throw error.Within("the append is stale and cannot be rebased", Code::kConflict);
  }
}

Landing Commits::PlanUpdate(const TableRecord& record, const iceberg::Change& asked, Instant now) const {
  const TableVersionPtr base = versions_.Current(record);
  const std::optional<iceberg::Change> rebased = Rebase(record, base->metadata, asked);
  const iceberg::Change& change = rebased ? *rebased : asked;
  for (const iceberg::Requirement& requirement : change.requirements) iceberg::Check(requirement, base->metadata);
  Landing landing{.record = record, .table_version = base, .old_version = base};
  if (change.updates.empty()) return landing;

  std::vector<Update> updates = change.updates;
  // Version 1 may lack a UUID, but a table that was upgraded without one could not be read again.
  if (base->metadata.uuid.empty() && FindUpdate<iceberg::AssignUuid>(updates) == nullptr) {
    updates.emplace_back(iceberg::AssignUuid{NewUuid()});
  }
  TableMetadata table = iceberg::Apply(base->metadata, updates, {EpochMillis(now), base->location});
  CheckStaysInWarehouse(record.warehouse, table.location, table.properties);
  if (record.has_erased) CheckNothingIsErased(context_, record, base->metadata, table, RootsAddedBy(updates));
  if (MayRemoveRoots(updates)) landing.removed_roots = RootsOnlyIn(base->metadata, table);
  SetVersion(landing, std::move(table));
  if (Journals(context_, record)) {
    landing.updates = iceberg::PrintUpdates(updates);
  } else {
    landing.file_content = landing.table_version->json;
  }
  return landing;
}

}  // namespace firn::catalog

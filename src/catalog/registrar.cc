#include "catalog/registrar.h"

#include "catalog/default_catalog.h"
#include "catalog/references/late_commits.h"
#include "catalog/state/hidden_objects.h"
#include "catalog/storage/folders.h"
#include "catalog/unless_gone.h"
#include "catalog/warehouse.h"
#include "iceberg/codec/metadata_file.h"
#include "iceberg/model/properties.h"

namespace firn::catalog {
namespace {

objects::ObjectPath ParseMetadataLocation(const std::string& location) {
  objects::ObjectPath path = ParseLocation(location);
  if (!iceberg::IsMetadataFileName(path.key)) {
    Fail(Code::kInvalid, "the metadata location must end in .metadata.json or .metadata.json.gz");
  }
  return path;
}

objects::ObjectPath ParseOwnLocation(const TableRecord& table, const std::string& location) {
  if (!IsInWarehouse(table.warehouse, location)) {
    Fail(Code::kInvalid, "the metadata location is outside the table's warehouse, {}", table.warehouse);
  }
  return ParseMetadataLocation(location);
}

void CheckNotDeleted(db::Transaction& txn, const objects::ObjectPath& path) {
  if (hidden_objects::WasHiddenBeforeDrop(txn, path))
    Fail(Code::kInvalid, "the metadata file {} does not exist", path.Uri());
}

std::string WarehouseOf(const objects::ObjectPath& file, const std::string& table_location) {
  if (IsWarehouseBucket(file.bucket)) return "s3://" + file.bucket;
  std::string warehouse = WarehouseAt(table_location);
  if (!IsInWarehouse(warehouse, file.Uri())) {
    Fail(Code::kInvalid, "the metadata file is outside the location that it names, {}", warehouse);
  }
  return warehouse;
}

[[noreturn]] void FailAsOwned(const std::string& warehouse, const TableRecord& owner) {
  Fail(Code::kAlreadyExists, "the files at {} already belong to {}, and cannot be shared", warehouse,
       owner.Arn().ToString());
}

// Fails unless `held` still has its name.
LockedTable LockHolder(Finder& finder, const access::Caller& caller, const TableRecord& held, Actions actions) {
  std::optional<LockedTable> holder;
  UnlessGone([&] { holder = finder.Lock(finder.Table(caller, held.name, held.kind, actions)); });
  if (!holder || holder->record.id != held.id) FailAsChanged(held);
  return std::move(*holder);
}

// Whoever takes a dropped table's warehouse ends its chance of being restored, and can then purge it.
void CheckMayTakeOver(const Finder& finder, const access::Caller& caller, const TableRecord& owner,
                      const BucketName& destination) {
  access::Caller in_any_region = caller;
  in_any_region.region.reset();
  const auto authorize = [&] { finder.TableEvenIfDropped(in_any_region, owner.id, {"s3tables:DeleteTable"}); };
  if (owner.state != State::kStaged && !UnlessGone(authorize)) {
    Fail(Code::kConflict, "the files at {} were registered or purged concurrently", owner.warehouse);
  }
  if (owner.name.bucket.account != destination.account) {
    Fail(Code::kInvalid, "the files at {} are another account's, and cannot be registered here", owner.warehouse);
  }
}

// `former` owned the warehouse when its files were checked.
void TakeOver(db::Transaction& txn, const std::string& warehouse, const std::optional<TableRecord>& former) {
  if (const auto other = table_rows::FindOverlapping(txn, warehouse)) FailAsOwned(warehouse, *other);
  const std::optional<TableRecord> last = table_rows::FindByWarehouse(txn, warehouse);
  if (!last && !former) return;
  if (!last || last->state == State::kErasing) Fail(Code::kInvalid, "the files at {} are being purged", warehouse);
  if (!former || last->id != former->id || last->revision != former->revision) FailAsOwned(warehouse, *last);
  table_rows::Erase(txn, *last);
}

}  // namespace

struct Registrar::Described {
  std::string uuid;
  std::string location;
  StringMap properties;
  TableVersionPtr table_version;  // Null for a view.

  Landing LandingFor(const TableRecord& record, const objects::ObjectPath& file) const {
    CheckStaysInWarehouse(record.warehouse, location, properties);
    // A value that no later commit could work with is refused now.
    iceberg::property::GzipsMetadata(properties);
    iceberg::property::PreviousVersionsKept(properties);
    return {.record = record, .location = file.Uri(), .uuid = uuid, .table_version = table_version};
  }
};

Registrar::Described Registrar::Describe(Kind kind, const objects::ObjectPath& path) const {
  if (kind == Kind::kView) {
    const iceberg::ViewMetadata view = ReadViewFile(context_.store, path.Uri(), Blame::kRequest).metadata;
    return {view.uuid, view.location, view.properties};
  }
  const TableVersionPtr table = ReadTableFile(context_.store, path.Uri(), Blame::kRequest);
  return {table->metadata.uuid, table->metadata.location, table->metadata.properties, table};
}

TableRecord Registrar::UpdateLocation(const access::Caller& caller, const TableName& name, const std::string& location,
                                      const std::string& version_token) const {
  const LockedTable table =
      finder_.Lock(finder_.Table(caller, name, Kind::kTable, {"s3tables:UpdateTableMetadataLocation"}));
  ParseOwnLocation(table.record, location);
  CheckVersionToken(table.record, version_token);
  return Repoint(caller, table, location, {});
}

TableRecord Registrar::Repoint(const access::Caller& caller, const LockedTable& table, const std::string& location,
                               const Move& move) const {
  const TableRecord& locked = table.record;
  CheckWritable(locked);
  const objects::ObjectPath path = ParseOwnLocation(locked, location);
  // The new file becomes the base, so the journal must be empty. The file may also be one of the journal's.
  if (locked.HasJournal()) writer_.CatchUpFully(locked.id);
  const auto file_stays = warehouses_.Freeze(path);
  const Described file = Describe(locked.kind, path);
  if (move.same_uuid && !locked.uuid.empty() && !EqualsIgnoringCase(file.uuid, locked.uuid)) {
    Fail(Code::kInvalid, "{} describes another table: its UUID is {}, not {}", path.Uri(), Excerpt(file.uuid),
         locked.uuid);
  }
  Landing landing = file.LandingFor(locked, path);
  landing.settings = move.settings;
  landing.skips_archive = move.skips_archive;
  if (landing.table_version) CompareRoots(landing);
  return committer_.Land(caller, std::move(landing), [&](db::Transaction& txn) { CheckNotDeleted(txn, path); });
}

void Registrar::CompareRoots(Landing& landing) const {
  try {
    if (landing.record.metadata_location) landing.old_version = versions_.Current(landing.record);
  } catch (const Error& error) {
    // Pointing a table elsewhere is how one whose metadata is damaged gets mended.
    if (error.code() != Code::kCorrupt) throw;
  }
  const iceberg::TableMetadata base = landing.old_version ? landing.old_version->metadata : iceberg::TableMetadata();
  const iceberg::TableMetadata& next = landing.table_version->metadata;
  if (landing.record.has_erased) CheckNothingIsErased(context_, landing.record, base, next, RootsOnlyIn(next, base));
  landing.removed_roots = RootsOnlyIn(base, next);
}

TableRecord Registrar::Register(const access::Caller& caller, const TableName& name, Kind kind,
                                const std::string& location, bool overwrite, const StringMap& settings) const {
  TableRecord record = overwrite ? finder_.Candidate(caller, name, kind, kCreateActions)
                                 : finder_.NewTable(caller, name, kind, kCreateActions);
  const objects::ObjectPath path = ParseMetadataLocation(location);

  std::optional<LockedTable> holder;
  const auto held = context_.database.Read([&](db::Transaction& txn) { return table_rows::FindByName(txn, name); });
  if (overwrite && held && held->kind == kind) {
    const bool own_file = IsInWarehouse(held->warehouse, location);
    holder = own_file ? LockHolder(finder_, caller, *held, kCommitActions)
                      : LockHolder(finder_, caller, *held, {"s3tables:DeleteTable"});
    if (own_file) return Repoint(caller, *holder, location, {.same_uuid = false});
  }

  // Registering gives the new table's users these files, so the caller must have them already.
  resolver_.Resolve(caller, path, ObjectUse::kWrite);
  std::optional<TableRecord> owner = resolver_.Resolve(caller, path, ObjectUse::kRead).table;
  if (owner && owner->state == State::kLive) FailAsOwned(owner->warehouse, *owner);
  if (owner) CheckMayTakeOver(finder_, caller, *owner, name.bucket);
  if (owner && owner->HasJournal()) writer_.CatchUpFully(owner->id);

  const auto file_stays = warehouses_.Freeze(path);
  const Described file = Describe(kind, path);
  record.warehouse = WarehouseOf(path, file.location);
  if (!owner) CheckMayHoldTable(context_, caller, record.warehouse, name.bucket.account);
  const auto former =
      context_.database.Read([&](db::Transaction& txn) { return table_rows::FindByWarehouse(txn, record.warehouse); });
  if (former && (former->state == State::kLive || (owner && former->id != owner->id))) {
    FailAsOwned(record.warehouse, *former);
  }
  record.has_erased = former && former->has_erased;
  Landing landing = file.LandingFor(record, path);
  landing.is_new = true;
  landing.settings = settings;
  if (IsDefaultCatalog(name.bucket) && (kind == Kind::kTable || !HasOwnBucket(record.warehouse))) {
    locations_.Choose(caller, name, record.warehouse);
    landing.displaces = locations_.Vacate(landing.record);
  }
  const bool takes_over = !landing.displaces;
  if (landing.table_version) CompareRoots(landing);
  TableRecord registered = committer_.Land(caller, std::move(landing), [&](db::Transaction& txn) {
    CheckNotDeleted(txn, path);
    if (holder) table_rows::Drop(txn, holder->record, State::kDropped, caller.arn, record.created_at);
    if (takes_over) TakeOver(txn, record.warehouse, former);
    hidden_objects::RevealThoseHiddenAfterDrop(txn, path.bucket);
  });
  if (holder) write_behind_.Notify(holder->record.id);
  return registered;
}

}  // namespace firn::catalog

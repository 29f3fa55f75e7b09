#include "catalog/glue/glue_writer.h"

#include <algorithm>

#include "access/audit/trail.h"
#include "catalog/default_catalog.h"
#include "catalog/glue/describer.h"
#include "catalog/state/setting_rows.h"
#include "catalog/unless_gone.h"
#include "catalog/warehouse.h"
#include "iceberg/model/properties.h"

namespace firn::catalog {
namespace {

StringMap AsSettings(const Annotations& annotations, const std::string& metadata_location) {
  return {{std::string(kAnnotationsSetting), PrintAnnotations(annotations, metadata_location)}};
}

std::string Parameter(const GlueUpdate& update, std::string_view name) {
  return std::string(iceberg::property::Text(update.annotations.parameters, name, ""));
}

// An SDK repeats a request whose reply was lost. After a conflict the client would delete the files it has committed.
bool HasLanded(db::Transaction& txn, const TableRecord& table, const GlueUpdate& update, const std::string& location) {
  if (!update.version || *update.version >= table.revision) return false;
  return txn.QueryOne("SELECT 1 FROM metadata_files WHERE table_id = $1 AND location = $2 AND revision = $3",
                      {table.id, location, *update.version + 1}) &&
         (location != table.metadata_location || setting_rows::Find(txn, table.id.value, kAnnotationsSetting) ==
                                                     PrintAnnotations(update.annotations, location));
}

void CheckBase(const TableRecord& table, const GlueUpdate& update, const std::string& location) {
  if (update.version) {
    if (*update.version == table.revision) return;
    Fail(Code::kConflict, "{} is at version {}, not {}", table.name.ToString(), table.revision, *update.version);
  }
  if (!table.metadata_location || location == table.metadata_location) return;
  if (Parameter(update, kPreviousMetadataParameter) == table.metadata_location) return;
  Fail(Code::kConflict, "{} may have changed: give its VersionId, or its current file as {}", table.name.ToString(),
       kPreviousMetadataParameter);
}

void CheckOnlyAnnotates(const GlueTable& present, const GlueUpdate& update) {
  if (update.view_text && update.view_text != present.view_text) {
    Fail(Code::kNotImplemented, "ViewOriginalText cannot be changed here: use CREATE OR REPLACE VIEW");
  }
  const std::vector<GlueColumn>& given = update.annotations.columns;
  const auto same = [](const GlueColumn& a, const GlueColumn& b) { return a.name == b.name && a.type == b.type; };
  if (given.empty() || std::ranges::equal(given, present.columns, same)) return;
  Fail(Code::kInvalid, "the Columns differ from those in the table's metadata: use ALTER TABLE, or an Iceberg client");
}

}  // namespace

void GlueWriter::CreateDatabase(const access::Caller& caller, const BucketName& bucket, const std::string& name,
                                const StringMap& properties) const {
  catalog_.finder.Authorize(caller, TableName{bucket, name}, {"glue:CreateDatabase"});
  catalog_.namespaces.Create(caller, bucket, name, properties);
}

void GlueWriter::UpdateDatabase(const access::Caller& caller, const BucketName& bucket, const std::string& name,
                                const StringMap& properties) const {
  catalog_.finder.Authorize(caller, TableName{bucket, name}, {"glue:UpdateDatabase"});
  const NamespaceRecord present =
      catalog_.context.database.Read([&](db::Transaction& txn) { return namespace_rows::Get(txn, bucket, name); });
  std::vector<std::string> removals;
  for (const auto& [key, value] : present.properties) {
    if (!properties.contains(key)) removals.push_back(key);
  }
  catalog_.namespaces.UpdateProperties(caller, bucket, name, properties, removals);
}

void GlueWriter::DeleteDatabase(const access::Caller& caller, const BucketName& bucket, const std::string& name) const {
  catalog_.finder.Authorize(caller, TableName{bucket, name}, {"glue:DeleteDatabase"});
  const auto list = [&](db::Transaction& txn) {
    return table_rows::List(txn, namespace_rows::Get(txn, bucket, name).bucket_id, name, std::nullopt, {}).items;
  };
  while (IsDefaultCatalog(bucket)) {
    const std::vector<TableRecord> tables = catalog_.context.database.Read(list);
    if (tables.empty()) break;
    for (const TableRecord& table : tables) {
      if (!UnlessGone([&] { DeleteTable(caller, table.name); })) continue;
      if (caller.trail) caller.trail->EndItem(table.name.ToString(), nullptr);
    }
  }
  catalog_.namespaces.Delete(caller, bucket, name);
}

void GlueWriter::CreateTable(const access::Caller& caller, const TableName& name,
                             std::optional<iceberg::TableDefinition> definition,
                             const std::optional<std::string>& location, const Annotations& annotations) const {
  catalog_.finder.Authorize(caller, name, {"glue:CreateTable"});
  catalog_.commits.Create(caller, name, std::move(definition), {}, AsSettings(annotations, ""), location);
}

void GlueWriter::RegisterTable(const access::Caller& caller, const TableName& name,
                               const std::string& metadata_location, const Annotations& annotations) const {
  catalog_.finder.Authorize(caller, name, {"glue:CreateTable"});
  bool is_second_name = false;
  UnlessGone([&] { is_second_name = GiveSecondName(caller, name, metadata_location); });
  if (is_second_name) return;
  catalog_.registrar.Register(caller, name, Kind::kTable, metadata_location, /*overwrite=*/false,
                              AsSettings(annotations, metadata_location));
}

bool GlueWriter::GiveSecondName(const access::Caller& caller, const TableName& name,
                                const std::string& metadata_location) const {
  const TableRecord place = catalog_.finder.NewTable(caller, name, Kind::kTable, kCreateActions);
  const std::string file = ParseLocation(metadata_location).Uri();
  const std::vector<TableRecord> owners = catalog_.context.database.Read(
      [&](db::Transaction& txn) { return table_rows::FindAllOverlapping(txn, file, 1); });
  if (owners.empty()) return false;
  const TableRecord& owner = owners.front();
  if (owner.state != State::kLive || owner.kind != Kind::kTable || owner.name.bucket != name.bucket) return false;

  const LockedTable table = catalog_.finder.Lock(catalog_.finder.TableEvenIfDropped(caller, owner.id, kCommitActions));
  if (table.record.metadata_location != file) return false;
  catalog_.context.database.Write([&](db::Transaction& txn) {
    table_rows::CheckNameIsFree(txn, place);
    if (const std::optional<TableName> second = second_names::Of(txn, table.record)) {
      Fail(Code::kAlreadyExists, "these files already go by the names {} and {}: delete one", owner.name.ToString(),
           second->ToString());
    }
    second_names::Add(txn, owner.id, place.namespace_id, name.name);
  });
  return true;
}

void GlueWriter::UpdateTable(const access::Caller& caller, const TableName& name, const GlueUpdate& update) const {
  catalog_.finder.Authorize(caller, name, {"glue:UpdateTable"});
  if (const std::optional<TableRecord> renamed = FindBySecondName(catalog_, name)) {
    Fail(Code::kInvalid, "{} shares the files of {}, and can be changed once that name is deleted", name.ToString(),
         renamed->name.ToString());
  }
  const LockedTable table =
      catalog_.finder.Lock(catalog_.finder.Table(caller, name, std::nullopt, {"s3tables:UpdateTableMetadataLocation"}));
  const TableRecord& record = table.record;
  const std::string given =
      record.kind == Kind::kView ? record.metadata_location.value() : Parameter(update, kMetadataParameter);
  if (given.empty()) Fail(Code::kInvalid, "an Iceberg table's Parameters must have {}", kMetadataParameter);
  const std::string location = ParseLocation(given).Uri();

  const auto has_landed = [&](db::Transaction& txn) { return HasLanded(txn, record, update, location); };
  if (catalog_.context.database.Read(has_landed)) return;
  CheckBase(record, update, location);
  if (location == record.metadata_location) CheckOnlyAnnotates(DescribeForGlue(catalog_, record), update);
  catalog_.registrar.Repoint(
      caller, table, location,
      {.settings = AsSettings(update.annotations, location), .skips_archive = update.skips_archive});
}

void GlueWriter::DeleteTable(const access::Caller& caller, const TableName& name) const {
  catalog_.finder.Authorize(caller, name, {"glue:DeleteTable"});
  const bool was_second_name = catalog_.context.database.Write([&](db::Transaction& txn) {
    const std::optional<TableId> renamed = second_names::Find(txn, name);
    if (renamed) second_names::Remove(txn, *renamed);
    return renamed.has_value();
  });
  if (was_second_name) return;
  // One lock for both steps, or a second name that came between them would go with the table.
  LockedTable table = catalog_.finder.Lock(catalog_.finder.Table(caller, name, std::nullopt, {"s3tables:DeleteTable"}));
  if (TakeSecondName(caller, table)) return;
  const bool leaves_files = IsDefaultCatalog(name.bucket) && !HasOwnBucket(table.record.warehouse);
  catalog_.tables.Drop(caller, table, leaves_files ? State::kDropped : State::kPurged);
}

bool GlueWriter::TakeSecondName(const access::Caller& caller, LockedTable& table) const {
  TableRecord& record = table.record;
  record.modified_at = catalog_.context.clock.Now();
  record.modified_by = caller.account;
  const bool renamed = catalog_.context.database.Write([&](db::Transaction& txn) {
    const std::optional<TableName> second = second_names::Of(txn, record);
    if (!second) return false;
    second_names::Remove(txn, record.id);
    record.name = *second;
    record.namespace_id = namespace_rows::Get(txn, second->bucket, second->space).id;
    table_rows::Rename(txn, record);
    return true;
  });
  if (renamed) catalog_.write_behind.Notify(record.id);
  return renamed;
}

void GlueWriter::DeleteVersion(const access::Caller& caller, const TableName& name, int64_t version,
                               std::string_view action) const {
  const TableRecord table = catalog_.finder.Table(caller, name, std::nullopt, {action});
  if (version == table.revision) Fail(Code::kInvalid, "the current version cannot be deleted");
  const auto remove = [&](db::Transaction& txn) { return version_rows::Remove(txn, table.id, version); };
  if (!catalog_.context.database.Write(remove)) {
    Fail(Code::kNoSuchObject, "{} has no version {}", name.ToString(), version);
  }
}

}  // namespace firn::catalog

#include "app/recovery.h"

#include "access/root_authorizer.h"
#include "app/deployment.h"
#include "app/stores.h"
#include "catalog/catalog.h"
#include "catalog/default_catalog.h"
#include "catalog/state/setting_rows.h"
#include "catalog/warehouse.h"
#include "iceberg/codec/metadata_file.h"
#include "maintenance/settings.h"
#include "platform/base/json.h"
#include "platform/base/random.h"

namespace firn::app {
namespace {

using catalog::TableRecord;

// Nothing for one that was dropped.
std::optional<TableRecord> ReadPointer(objects::ObjectStore& store, const std::string& key, Instant now) {
  const objects::Object file = store.Open({std::string(catalog::StoreWriter::kPointerBucket), key}).value();
  const JsonDocument document(ReadAll(*file.bytes, 1 << 20));
  const Json json = document.root();
  if (json.Get<bool>("dropped")) return std::nullopt;
  const catalog::TableArn arn = catalog::TableArn::Parse(json.Get<std::string_view>("arn"));
  return TableRecord{
      .id = arn.id,
      .kind = json.Get<std::string_view>("type") == "view" ? catalog::Kind::kView : catalog::Kind::kTable,
      .name = {arn.bucket, json.Get<std::string>("namespace"), json.Get<std::string>("name")},
      .warehouse = "s3://" + key.substr(0, key.rfind('.')),
      .metadata_location = json.Optional<std::string>("metadata-location"),
      .created_at = now,
      .created_by = arn.bucket.account};
}

// Makes the account, buckets and namespaces that the table was in.
void MakePlace(db::Transaction& txn, TableRecord& table) {
  const catalog::BucketName& bucket = table.name.bucket;
  txn.Execute("INSERT INTO accounts VALUES ($1, $1) ON CONFLICT DO NOTHING", {bucket.account});
  if (!catalog::HasOwnBucket(table.warehouse)) {
    txn.Execute("INSERT INTO object_buckets VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                {catalog::ParseLocation(table.warehouse).bucket, bucket.account, bucket.region, table.created_at});
  }
  const catalog::BucketRecord holder =
      catalog::bucket_rows::Find(txn, bucket)
          .value_or(catalog::BucketRecord{catalog::BucketId(NewUuid()), bucket, table.created_at});
  catalog::bucket_rows::InsertUnlessThere(txn, holder);
  std::string name;
  for (const std::string_view level : Split(table.name.space, '.')) {
    name.append(name.empty() ? "" : ".").append(level);
    if (catalog::namespace_rows::Find(txn, holder.id, name)) continue;
    catalog::namespace_rows::Insert(
        txn, {catalog::NamespaceId(NewUuid()), holder.id, name, {}, table.created_at, bucket.account});
  }
  table.bucket_id = holder.id;
  table.namespace_id = catalog::namespace_rows::Get(txn, bucket, name).id;
}

// A pointer follows its commit by up to a second. A later file may as well be that of a commit which was refused.
std::string LaterFile(objects::ObjectStore& store, const std::string& location) {
  const objects::ObjectPath path = catalog::ParseLocation(location);
  const std::string folder = path.key.substr(0, path.key.rfind('/') + 1);
  const auto number_of = [&](std::string_view key) {
    return ParseInteger(SplitOnce(key.substr(folder.size()), '-').first).value_or(-1);
  };
  std::string latest = path.key;
  objects::ListQuery query{.bucket = path.bucket, .prefix = folder, .after = path.key};
  for (bool more = true; more;) {
    const objects::Listing page = store.List(query);
    for (const objects::ListEntry& entry : page.entries) {
      query.after = entry.key;
      if (iceberg::IsMetadataFileName(entry.key) && number_of(entry.key) > number_of(latest)) latest = entry.key;
    }
    more = page.truncated;
  }
  return latest == path.key ? "" : objects::ObjectPath{path.bucket, latest}.Uri();
}

std::string Register(catalog::Catalog& catalog, TableRecord table) {
  db::Database& database = catalog.context.database;
  const std::string name = fmt::format("{} {}", table.name.bucket.Arn(), table.name.ToString());
  if (database.Read([&](db::Transaction& txn) { return catalog::table_rows::FindByWarehouse(txn, table.warehouse); }))
    return name + ": is there already";
  catalog::Landing landing{.is_new = true, .location = table.metadata_location};
  objects::ObjectStore& store = catalog.context.store;
  std::string later;
  if (landing.location) {
    if (table.kind == catalog::Kind::kTable)
      landing.table_version = catalog::ReadTableFile(store, *landing.location, catalog::Blame::kStore);
    landing.uuid = landing.table_version
                       ? landing.table_version->metadata.uuid
                       : catalog::ReadViewFile(store, *landing.location, catalog::Blame::kStore).metadata.uuid;
    later = LaterFile(store, *landing.location);
  }
  table.has_erased = true;  // Nobody knows any more.
  database.Write([&](db::Transaction& txn) {
    MakePlace(txn, table);
    // Until its owner has looked, the later commit's files must not pass for garbage.
    if (later.empty()) return;
    const maintenance::RemovalSettings off{.enabled = false};
    catalog::setting_rows::Put(txn, table.bucket_id.value, maintenance::RemovalSettings::kName, Print(off));
  });
  landing.record = table;
  const std::string& account = table.name.bucket.account;
  catalog.committer.Land({.account = account, .arn = access::RootArn(account)}, std::move(landing));
  if (later.empty()) return name + ": registered";
  return fmt::format("{}: registered, but {} may be a later commit; its bucket's file removal is now off", name, later);
}

}  // namespace

bool Recover(const Config& config, const std::function<void(const std::string& line)>& tell) {
  const DataFolder folder(config.data);
  const std::unique_ptr<db::Database> database = OpenDatabase(config, folder);
  CheckStoreFits(config, *database);
  const SystemClock clock;
  Stores stores(config, *database, clock);
  RecordStore(config, *database);
  const access::RootAuthorizer authorizer;
  catalog::Catalog catalog({*database, stores.all(), authorizer, clock, stores.remote() != nullptr});
  bool is_whole = true;
  objects::ListQuery query{.bucket = std::string(catalog::StoreWriter::kPointerBucket)};
  for (bool more = true; more;) {
    const objects::Listing page = stores.all().List(query);
    for (const objects::ListEntry& entry : page.entries) {
      query.after = entry.key;
      try {
        if (auto table = ReadPointer(stores.all(), entry.key, clock.Now())) tell(Register(catalog, std::move(*table)));
      } catch (const Error& error) {
        tell(fmt::format("{}: failed: {}", entry.key, error.what()));
        is_whole = false;
      }
    }
    more = page.truncated;
  }
  return is_whole;
}

}  // namespace firn::app

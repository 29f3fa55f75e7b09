#include "catalog/state/table_rows.h"

#include <algorithm>
#include <array>

#include "access/policy/resource_policy_rows.h"
#include "catalog/state/glue_rows.h"
#include "platform/base/digest.h"
#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::catalog {

std::string TableRecord::VersionToken() const { return Sha256Hex(metadata_location.value_or(warehouse)).substr(0, 20); }
std::string_view TableRecord::Noun() const { return NounOf(kind); }
std::string_view NounOf(Kind kind) { return kind == Kind::kTable ? "Table" : "View"; }

void FailAsChanged(const TableRecord& record) {
  Fail(Code::kConflict, "{} {} was changed concurrently", record.Noun(), record.name.ToString());
}

void CheckWritable(const TableRecord& table, Code code) {
  if (!table.replica_of) return;
  Fail(code, "{} is a read-only replica of {}; `firn promote` makes it writable", table.name.ToString(),
       *table.replica_of);
}

namespace table_rows {
namespace {

constexpr std::array<std::string_view, 5> kStateNames = {"staged", "live", "dropped", "purged", "erasing"};

std::string_view NameOf(State state) { return kStateNames.at(static_cast<size_t>(state)); }
std::string_view NameOf(Kind kind) { return kind == Kind::kTable ? "table" : "view"; }

TableRecord Read(db::Row& row) {
  return {.id = TableId(row.Text()),
          .kind = row.Text() == "table" ? Kind::kTable : Kind::kView,
          .state = static_cast<State>(std::ranges::find(kStateNames, row.Text()) - kStateNames.begin()),
          .bucket_id = BucketId(row.Text()),
          .namespace_id = NamespaceId(row.Text()),
          .name = {{row.Text(), row.Text(), row.Text()}, row.Text(), row.Text()},
          .warehouse = row.Text(),
          .uuid = row.Text(),
          .metadata_location = row.OptionalText(),
          .base_location = row.OptionalText(),
          .revision = row.Integer(),
          .created_at = row.Time(),
          .created_by = row.Text(),
          .modified_at = row.Time(),
          .modified_by = row.Text(),
          .dropped_at = row.OptionalTime(),
          .has_erased = row.Integer() != 0,
          .replica_of = row.OptionalText()};
}

std::vector<TableRecord> Select(db::Transaction& txn, std::string_view condition, db::Parameters parameters) {
  constexpr std::string_view kSelect =
      "SELECT t.id, t.kind, t.state, t.bucket_id, t.namespace_id, b.account, b.region, b.name, t.namespace, t.name, "
      "t.warehouse, t.uuid, t.metadata_location, t.base_location, t.revision, t.created_at, t.created_by, "
      "t.modified_at, t.modified_by, t.dropped_at, t.has_erased, t.replica_of "
      "FROM tables t JOIN table_buckets b ON b.id = t.bucket_id WHERE ";
  std::vector<TableRecord> records;
  for (db::Row& row : txn.Query(std::string(kSelect).append(condition), parameters)) records.push_back(Read(row));
  return records;
}

std::optional<TableRecord> SelectOne(db::Transaction& txn, std::string_view condition, db::Parameters parameters) {
  std::vector<TableRecord> records = Select(txn, condition, parameters);
  return records.empty() ? std::nullopt : std::optional(std::move(records.front()));
}

void CheckChanged(int64_t rows, const TableRecord& record) {
  if (rows != 1) FailAsChanged(record);
}

}  // namespace

std::optional<TableRecord> FindByName(db::Transaction& txn, const TableName& name) {
  return SelectOne(txn,
                   "b.account = $1 AND b.region = $2 AND b.name = $3 AND b.deleted_at IS NULL AND t.namespace = $4 "
                   "AND t.name = $5 AND t.state = 'live'",
                   {name.bucket.account, name.bucket.region, name.bucket.name, name.space, name.name});
}

Page<TableRecord> List(db::Transaction& txn, const BucketId& bucket, const std::optional<std::string>& space,
                       std::optional<Kind> kind, const PageRequest& page) {
  const std::string_view other_kind = !kind ? "" : NameOf(kind == Kind::kTable ? Kind::kView : Kind::kTable);
  if (space) {
    auto rows = Select(txn,
                       "t.bucket_id = $1 AND t.state = 'live' AND t.kind <> $2 AND t.namespace = $3 AND t.name >= $4 "
                       "AND t.name < $5 ORDER BY t.name LIMIT $6",
                       {bucket, other_kind, *space, page.Lowest(), page.Beyond(), page.limit + 1});
    return MakePage(std::move(rows), page, [](const TableRecord& record) { return record.name.name; });
  }
  const std::string after = page.After();
  const auto [last_space, last_name] = SplitOnce(after, '/');
  auto rows = Select(txn,
                     "t.bucket_id = $1 AND t.state = 'live' AND t.kind <> $2 AND (t.namespace, t.name) > ($3, $4) "
                     "AND t.name >= $5 AND t.name < $6 ORDER BY t.namespace, t.name LIMIT $7",
                     {bucket, other_kind, last_space, last_name, page.prefix, page.Beyond(), page.limit + 1});
  return MakePage(std::move(rows), page, [](const TableRecord& one) { return one.name.space + "/" + one.name.name; });
}

bool AnyIn(db::Transaction& txn, const BucketId& bucket, const std::string& space) {
  return SelectOne(txn, "t.bucket_id = $1 AND t.namespace = $2 AND t.state = 'live' LIMIT 1", {bucket, space})
      .has_value();
}

std::optional<TableRecord> FindById(db::Transaction& txn, const TableId& id) {
  return SelectOne(txn, "t.id = $1", {id});
}

std::optional<TableRecord> FindByWarehouse(db::Transaction& txn, const std::string& warehouse) {
  return SelectOne(txn, "t.warehouse = $1", {warehouse});
}

std::optional<TableRecord> FindOverlapping(db::Transaction& txn, const std::string& warehouse) {
  std::vector<TableRecord> records = FindAllOverlapping(txn, warehouse, 1);
  if (records.empty() || records.front().warehouse == warehouse) return std::nullopt;
  return std::move(records.front());
}

// No two rows overlap, so one that holds this warehouse is the only one.
std::vector<TableRecord> FindAllOverlapping(db::Transaction& txn, const std::string& warehouse, int limit) {
  if (auto same = FindByWarehouse(txn, warehouse)) return {std::move(*same)};
  const size_t after_scheme = std::string_view("s3://").size();
  for (size_t slash = warehouse.find('/', after_scheme); slash != std::string::npos;
       slash = warehouse.find('/', slash + 1)) {
    if (auto around = FindByWarehouse(txn, warehouse.substr(0, slash))) return {std::move(*around)};
  }
  // '0' is the character after '/'.
  return Select(txn, "t.warehouse >= $1 AND t.warehouse < $2 LIMIT $3", {warehouse + "/", warehouse + "0", limit});
}

std::vector<TableRecord> FindDropped(db::Transaction& txn, const TableName& name) {
  if (name.name.empty()) {
    return Select(txn,
                  "b.account = $1 AND b.region = $2 AND b.name = $3 AND t.dropped_at IS NOT NULL AND t.kind = 'table' "
                  "ORDER BY t.dropped_at DESC LIMIT 1000",
                  {name.bucket.account, name.bucket.region, name.bucket.name});
  }
  return Select(txn,
                "b.account = $1 AND b.region = $2 AND b.name = $3 AND t.namespace = $4 AND t.name = $5 AND "
                "t.dropped_at IS NOT NULL AND t.kind = 'table' ORDER BY t.dropped_at DESC LIMIT 1000",
                {name.bucket.account, name.bucket.region, name.bucket.name, name.space, name.name});
}

void CheckNameIsFree(db::Transaction& txn, const TableRecord& record) {
  if (!txn.QueryOne("SELECT 1 FROM namespaces WHERE id = $1", {record.namespace_id})) {
    Fail(Code::kNoSuchNamespace, "Namespace does not exist: {}", record.name.space);
  }
  if (const std::optional<TableRecord> holder = FindByName(txn, record.name)) {
    Fail(Code::kAlreadyExists, "{}{} already exists: {}", holder->Noun(),
         holder->kind == record.kind ? "" : " with same name", record.name.ToString());
  }
  if (second_names::Find(txn, record.name)) {
    Fail(Code::kAlreadyExists, "{} is the second name of a table that Glue is renaming", record.name.ToString());
  }
}

void Insert(db::Transaction& txn, const TableRecord& record) {
  CheckNameIsFree(txn, record);
  const int64_t stored_revision = record.state == State::kStaged ? record.revision : 0;
  txn.Execute(
      "INSERT INTO tables (id, kind, state, bucket_id, namespace_id, namespace, name, warehouse, uuid, "
      "metadata_location, base_location, revision, stored_revision, created_at, created_by, modified_at, modified_by, "
      "has_erased, replica_of) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $10, $11, $12, $13, $14, $13, $14, $15, $16)",
      {record.id, NameOf(record.kind), NameOf(record.state), record.bucket_id, record.namespace_id, record.name.space,
       record.name.name, record.warehouse, record.uuid, record.metadata_location, record.revision, stored_revision,
       record.created_at, record.created_by, record.has_erased, record.replica_of});
}

void Erase(db::Transaction& txn, const TableRecord& record) {
  CheckChanged(txn.Execute("DELETE FROM tables WHERE id = $1 AND revision = $2", {record.id, record.revision}), record);
  txn.Execute("DELETE FROM tags WHERE resource_id = $1", {record.id});
  txn.Execute("DELETE FROM settings WHERE resource_id = $1", {record.id});
  access::policy::resource_policy_rows::Remove(txn, record.Arn().ToString());
}

void SwapPointer(db::Transaction& txn, TableRecord& record, bool file_exists) {
  if (file_exists) record.base_location = record.metadata_location;
  CheckChanged(txn.Execute("UPDATE tables SET revision = revision + 1, metadata_location = $3, uuid = $4, "
                           "base_location = COALESCE($5, base_location), modified_at = $6, modified_by = $7 "
                           "WHERE id = $1 AND revision = $2",
                           {record.id, record.revision, record.metadata_location, record.uuid,
                            file_exists ? record.base_location : std::nullopt, record.modified_at, record.modified_by}),
               record);
  ++record.revision;
}

void Rename(db::Transaction& txn, TableRecord& record) {
  CheckChanged(txn.Execute("UPDATE tables SET revision = revision + 1, namespace_id = $3, namespace = $4, name = $5, "
                           "modified_at = $6, modified_by = $7 WHERE id = $1 AND revision = $2",
                           {record.id, record.revision, record.namespace_id, record.name.space, record.name.name,
                            record.modified_at, record.modified_by}),
               record);
  ++record.revision;
}

void Drop(db::Transaction& txn, TableRecord& record, State state, const std::string& by, Instant at) {
  CheckChanged(txn.Execute("UPDATE tables SET revision = revision + 1, state = $3, dropped_at = $4, dropped_by = $5 "
                           "WHERE id = $1 AND revision = $2",
                           {record.id, record.revision, NameOf(state), at, by}),
               record);
  second_names::Remove(txn, record.id);
  record.state = state;
  record.dropped_at = at;
  ++record.revision;
}

void MarkPurged(db::Transaction& txn, TableRecord& record, Instant at) {
  CheckChanged(txn.Execute("UPDATE tables SET state = 'purged', dropped_at = $3 WHERE id = $1 AND revision = $2",
                           {record.id, record.revision, at}),
               record);
  record.state = State::kPurged;
  record.dropped_at = at;
}

void BeginErasing(db::Transaction& txn, TableRecord& record) {
  CheckChanged(
      txn.Execute("UPDATE tables SET revision = revision + 1, state = 'erasing' WHERE id = $1 AND revision = $2",
                  {record.id, record.revision}),
      record);
  record.state = State::kErasing;
  ++record.revision;
}

void SetRole(db::Transaction& txn, TableRecord& record) {
  CheckChanged(txn.Execute("UPDATE tables SET revision = revision + 1, replica_of = $3 WHERE id = $1 AND revision = $2",
                           {record.id, record.revision, record.replica_of}),
               record);
  ++record.revision;
}

void NoteErasure(db::Transaction& txn, const TableId& id) {
  txn.Execute("UPDATE tables SET has_erased = 1 WHERE id = $1", {id});
}

void Restore(db::Transaction& txn, TableRecord& record) {
  CheckNameIsFree(txn, record);
  Rename(txn, record);
  txn.Execute("UPDATE tables SET state = 'live', bucket_id = $2, dropped_at = NULL, dropped_by = NULL WHERE id = $1",
              {record.id, record.bucket_id});
  record.state = State::kLive;
  record.dropped_at.reset();
}

}  // namespace table_rows
}  // namespace firn::catalog

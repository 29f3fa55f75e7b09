#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/names.h"
#include "catalog/paging.h"
#include "platform/base/error.h"
#include "platform/db/database.h"

namespace firn::catalog {

enum class Kind { kTable, kView };

enum class State {
  kStaged,  // Has a warehouse to write to, but no name until its first commit.
  kLive,
  kDropped,  // Its files stay for good.
  kPurged,   // Its files are to be erased.
  kErasing,  // That has begun, and nothing brings it back.
};

struct TableRecord {
  TableId id;
  Kind kind = Kind::kTable;
  State state = State::kLive;
  BucketId bucket_id;
  NamespaceId namespace_id;
  TableName name;
  std::string warehouse;  // s3://..., without a final slash.
  std::string uuid;       // Of the metadata; empty while there is none.
  std::optional<std::string> metadata_location;
  // The newest version that, with all before it, needs no more writing. The journal leads from it to the current one.
  std::optional<std::string> base_location;
  int64_t revision = 1;  // Rises with every change to the row.
  Instant created_at;
  std::string created_by;
  Instant modified_at;
  std::string modified_by;
  std::optional<Instant> dropped_at;
  bool has_erased = false;  // Whether the collector has ever erased a file that a commit could name.
  // Set for a replica, which only replication writes: its source's ARN.
  std::optional<std::string> replica_of;

  TableArn Arn() const { return {name.bucket, id}; }
  bool HasJournal() const { return metadata_location != base_location; }
  // As at AWS, it depends only on the metadata location.
  std::string VersionToken() const;
  // "Table" or "View".
  std::string_view Noun() const;
};

std::string_view NounOf(Kind kind);
// Fails with that code if the table is a replica.
void CheckWritable(const TableRecord& table, Code code = Code::kInvalid);
// With kConflict.
[[noreturn]] void FailAsChanged(const TableRecord& record);

// The statements on the table `tables`. Those that change a row fail with kConflict if its revision has moved on, and
// otherwise bring the record up to date.
namespace table_rows {

// Live ones only, of either kind.
std::optional<TableRecord> FindByName(db::Transaction& txn, const TableName& name);
Page<TableRecord> List(db::Transaction& txn, const BucketId& bucket, const std::optional<std::string>& space,
                       std::optional<Kind> kind, const PageRequest& page);
bool AnyIn(db::Transaction& txn, const BucketId& bucket, const std::string& space);

// In any state.
std::optional<TableRecord> FindById(db::Transaction& txn, const TableId& id);
std::optional<TableRecord> FindByWarehouse(db::Transaction& txn, const std::string& warehouse);
// One whose warehouse lies inside or around this one.
std::optional<TableRecord> FindOverlapping(db::Transaction& txn, const std::string& warehouse);
// Those, and one with this very warehouse.
std::vector<TableRecord> FindAllOverlapping(db::Transaction& txn, const std::string& warehouse, int limit);
// The tables that last had this name and still have their files, the latest first.
std::vector<TableRecord> FindDropped(db::Transaction& txn, const TableName& name);

// Fails with kAlreadyExists or kNoSuchNamespace.
void CheckNameIsFree(db::Transaction& txn, const TableRecord& record);
void Insert(db::Transaction& txn, const TableRecord& record);
void Erase(db::Transaction& txn, const TableRecord& record);

// Stores the record's metadata_location, uuid and modification. A version whose file exists becomes the base too.
void SwapPointer(db::Transaction& txn, TableRecord& record, bool file_exists);
// Stores the record's namespace, name and modification.
void Rename(db::Transaction& txn, TableRecord& record);
void Drop(db::Transaction& txn, TableRecord& record, State state, const std::string& by, Instant at);
// Turns a plain drop into a purging one. The revision stays, so that the client's further deletes do not conflict.
void MarkPurged(db::Transaction& txn, TableRecord& record, Instant at);
void BeginErasing(db::Transaction& txn, TableRecord& record);
// Stores the record's replica_of.
void SetRole(db::Transaction& txn, TableRecord& record);
void NoteErasure(db::Transaction& txn, const TableId& id);
// Makes a dropped table live, and stores what Rename does.
void Restore(db::Transaction& txn, TableRecord& record);

}  // namespace table_rows
}  // namespace firn::catalog

#pragma once

#include <initializer_list>
#include <string_view>

#include "catalog/context.h"
#include "catalog/state/table_rows.h"
#include "platform/base/keyed_mutex.h"

namespace firn::catalog {

using Actions = std::initializer_list<std::string_view>;

inline constexpr Actions kCreateActions = {"s3tables:CreateTable", "s3tables:PutTableData"};
inline constexpr Actions kLoadActions = {"s3tables:GetTableMetadataLocation", "s3tables:GetTableData"};
inline constexpr Actions kCommitActions = {"s3tables:UpdateTableMetadataLocation", "s3tables:PutTableData",
                                           "s3tables:GetTableData"};

// A live table whose row nobody else changes while the lock is held.
struct LockedTable {
  TableRecord record;
  KeyedMutex::Guard lock;
};

// How every operation begins: it finds what it is about, and checks its actions on that. The check comes before any
// "not found", so that a refusal says nothing about what exists. In the default catalog, each action of S3 Tables
// stands for one of Glue's, or of S3's on the table's files.
class Finder {
 public:
  explicit Finder(const Context& context) : context_(context) {}

  // Namespace actions and creating or listing tables are checked against the bucket.
  void Authorize(const access::Caller& caller, const BucketName& bucket, Actions actions) const;

  // Glue checks the database and table too. The name may lack its last parts.
  void Authorize(const access::Caller& caller, const TableName& name, Actions actions) const;

  // Each fails with kNoSuchTable, kNoSuchView or kNoSuchBucket. Without a kind it finds either.
  TableRecord Table(const access::Caller& caller, const TableName& name, std::optional<Kind> kind,
                    Actions actions) const;
  TableRecord Table(const access::Caller& caller, const TableArn& arn, Actions actions) const;
  // In any state.
  TableRecord TableEvenIfDropped(const access::Caller& caller, const TableId& id, Actions actions) const;

  // Waits for the table's turn and reads it again. Whoever locks several does so in the order of their ids.
  LockedTable Lock(const TableRecord& table);
  KeyedMutex::Guard LockInAnyState(const TableId& table) { return context_.database.Lock("table " + table.value); }

  // A record for a table that does not exist yet, with a warehouse of its own. Fails if the name is bad or taken.
  TableRecord NewTable(const access::Caller& caller, const TableName& name, Kind kind, Actions actions) const;
  // The same, but the name may be taken.
  TableRecord Candidate(const access::Caller& caller, const TableName& name, Kind kind, Actions actions) const;

 private:
  // `resource` is that of S3 Tables. `table` is null unless it exists.
  void Authorize(const access::Caller& caller, const TableName& name, const access::Resource& resource,
                 const TableRecord* table, Actions actions) const;

  Context context_;
};

// Fails with kConflict if a token is given and is not the table's.
void CheckVersionToken(const TableRecord& record, const std::optional<std::string>& token);

}  // namespace firn::catalog

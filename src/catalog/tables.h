#pragma once

#include <optional>
#include <string>

#include "catalog/commits.h"

namespace firn::catalog {

// Finding, listing, renaming and dropping, which tables and views share, and loading tables.
class Tables {
 public:
  Tables(const Context& context, Finder& finder, Versions& versions, WriteBehind& write_behind,
         const Followers& followers)
      : context_(context), finder_(finder), versions_(versions), write_behind_(write_behind), followers_(followers) {}

  TableRecord Get(const access::Caller& caller, const TableName& name, Kind kind) const;
  TableRecord Get(const access::Caller& caller, const TableArn& arn) const;
  TableRecord GetPointer(const access::Caller& caller, const TableName& name) const;
  // Without a namespace, those of the whole bucket. Without a kind, both.
  Page<TableRecord> List(const access::Caller& caller, const BucketName& bucket,
                         const std::optional<std::string>& space, std::optional<Kind> kind,
                         const PageRequest& page) const;

  LoadedTable Load(const access::Caller& caller, const TableName& name) const;
  // Even if it has been renamed or dropped since, for repeating a reply.
  LoadedTable LoadById(const access::Caller& caller, const TableId& id) const;

  void Rename(const access::Caller& caller, const TableName& from, const TableName& to, Kind kind,
              const std::optional<std::string>& version_token = {}) const;

  // No file is erased here: `state` says whether they are to be. The receipt holds the table's id.
  TableRecord Drop(const access::Caller& caller, const TableName& name, Kind kind, State state,
                   const std::optional<std::string>& version_token = {}) const;
  // For one who has found it with s3tables:DeleteTable, and decides under the same lock.
  void Drop(const access::Caller& caller, LockedTable& table, State state) const;

 private:
  Context context_;
  Finder& finder_;
  Versions& versions_;
  WriteBehind& write_behind_;
  const Followers& followers_;
};

}  // namespace firn::catalog

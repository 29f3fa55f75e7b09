#pragma once

#include <vector>

#include "catalog/committer.h"
#include "catalog/locations.h"
#include "iceberg/model/change.h"
#include "iceberg/model/new_table.h"

namespace firn::catalog {

struct TableChange {
  TableName name;
  iceberg::Change change;
};

struct LoadedTable {
  TableRecord record;
  TableVersionPtr version;  // Null for a table without metadata.
};

// Creating and changing tables by requirements and updates. Receipts hold the table's id, except where noted.
class Commits {
 public:
  static constexpr size_t kMaxTablesPerCommit = 100;

  Commits(const Context& context, Finder& finder, Versions& versions, const Locations& locations,
          const Committer& committer, const Followers& followers)
      : context_(context),
        finder_(finder),
        versions_(versions),
        locations_(locations),
        committer_(committer),
        followers_(followers) {}

  // Without a definition the table has no metadata until a client points it at a file. Only the default catalog
  // takes a location; see Locations::Choose.
  LoadedTable Create(const access::Caller& caller, const TableName& name,
                     std::optional<iceberg::TableDefinition> definition, const StringMap& tags = {},
                     const StringMap& settings = {}, const std::optional<std::string>& location = {}) const;

  // Opens a warehouse for a table that a later commit with assert-create and set-location may bring into being.
  // The receipt holds the metadata. In the default catalog nothing is reserved, and nothing cleans up after a failure.
  LoadedTable Stage(const access::Caller& caller, const TableName& name, iceberg::TableDefinition definition,
                    const std::optional<std::string>& location = {}) const;

  // Changes all the tables or none, and returns them in the same order. Commits to one table take turns, so one fails
  // with kConflict only where the change itself no longer fits.
  std::vector<LoadedTable> Commit(const access::Caller& caller, const std::vector<TableChange>& changes) const;
  // The same for the server's own work, which has checked the caller's rights. The table does not change between
  // `decide` and the commit. `also` runs in the transaction, first.
  using Decide = std::function<iceberg::Change(const iceberg::TableMetadata&)>;
  LoadedTable CommitAuthorized(const access::Caller& caller, const LockedTable& table, const Decide& decide,
                               const db::Database::Work& also) const;
  // Likewise for several tables, which are all changed or none. Their changes were worked out under the locks.
  struct Decided {
    LockedTable table;
    iceberg::Change change;
  };
  void CommitTogether(const access::Caller& caller, const std::vector<Decided>& changes,
                      const db::Database::Work& also) const;

 private:
  void Place(const access::Caller& caller, TableRecord& record, const std::optional<std::string>& location) const;
  Landing PlanCreation(const access::Caller& caller, const TableChange& request, Instant now) const;
  Landing PlanUpdate(const TableRecord& record, const iceberg::Change& asked, Instant now) const;
  std::optional<iceberg::Change> Rebase(const TableRecord& record, const iceberg::TableMetadata& table,
                                        const iceberg::Change& change) const;

  Context context_;
  Finder& finder_;
  Versions& versions_;
  const Locations& locations_;
  const Committer& committer_;
  const Followers& followers_;
};

}  // namespace firn::catalog

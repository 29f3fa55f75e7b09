#pragma once

#include "catalog/catalog.h"
#include "catalog/storage/table_files.h"
#include "iceberg/ops/table_handle.h"

namespace firn::catalog {

// A table for the server's own work, which has been authorised already. It follows the table through renames.
class HostedTable final : public iceberg::TableHandle {
 public:
  // `also` goes first in each commit's transaction.
  HostedTable(Catalog& catalog, TableRecord record, access::Caller caller, db::Database::Work also = {});

  iceberg::TableMetadata Load() override;
  iceberg::TableMetadata Commit(const iceberg::Change& change) override;
  iceberg::FileIo& files() override { return files_; }
  // While the result lives, only the thread that asked for it may use this table.
  std::shared_ptr<void> HoldOffWriters() override;

  // For a change that no requirement could guard: it is worked out while other commits wait.
  iceberg::TableMetadata CommitInTurn(const Commits::Decide& decide);

 private:
  TableRecord Present() const;

  Catalog& catalog_;
  const TableRecord record_;
  const access::Caller caller_;
  const db::Database::Work also_;
  TableFiles files_;
  std::weak_ptr<void> turn_;
};

}  // namespace firn::catalog

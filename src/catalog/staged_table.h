#pragma once

#include "catalog/catalog.h"
#include "catalog/storage/table_files.h"
#include "iceberg/ops/table_handle.h"

namespace firn::catalog {

// A table that its first commit brings into being, with the caller's rights.
class StagedTable final : public iceberg::TableHandle {
 public:
  StagedTable(Catalog& catalog, access::Caller caller, const TableName& name,
              const iceberg::TableDefinition& definition, const std::optional<std::string>& location = {});

  const iceberg::TableMetadata& metadata() const { return staged_.version->metadata; }

  iceberg::TableMetadata Load() override { return metadata(); }
  iceberg::FileIo& files() override { return files_; }
  // Fails with kAlreadyExists if its name or place has been taken.
  iceberg::TableMetadata Commit(const iceberg::Change& change) override;

 private:
  Catalog& catalog_;
  const access::Caller caller_;
  const std::vector<iceberg::Update> creation_;
  const LoadedTable staged_;
  TableFiles files_;
};

}  // namespace firn::catalog

#include "catalog/staged_table.h"

namespace firn::catalog {

StagedTable::StagedTable(Catalog& catalog, access::Caller caller, const TableName& name,
                         const iceberg::TableDefinition& definition, const std::optional<std::string>& location)
    : catalog_(catalog),
      caller_(std::move(caller)),
      creation_(CreationUpdates(definition)),
      staged_(catalog.commits.Stage(caller_, name, definition, location)),
      files_(catalog.context.store, staged_.record) {}

iceberg::TableMetadata StagedTable::Commit(const iceberg::Change& change) {
  iceberg::Change whole{{iceberg::AssertCreate{}}, creation_};
  whole.updates.emplace_back(iceberg::AssignUuid{metadata().uuid});
  whole.updates.emplace_back(iceberg::SetLocation{metadata().location});
  whole.updates.insert(whole.updates.end(), change.updates.begin(), change.updates.end());
  try {
    return catalog_.commits.Commit(caller_, {{staged_.record.name, whole}})[0].version->metadata;
  } catch (const Error& error) {
    // Another try would not change that.
    if (error.code() == Code::kConflict) throw Error(Code::kAlreadyExists, error.what());
    throw;
  }
}

}  // namespace firn::catalog

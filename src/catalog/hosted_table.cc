#include "catalog/hosted_table.h"

namespace firn::catalog {

HostedTable::HostedTable(Catalog& catalog, TableRecord record, access::Caller caller, db::Database::Work also)
    : catalog_(catalog),
      record_(std::move(record)),
      caller_(std::move(caller)),
      also_(std::move(also)),
      files_(catalog.context.store, record_) {}

TableRecord HostedTable::Present() const {
  auto record =
      catalog_.context.database.Read([&](db::Transaction& txn) { return table_rows::FindById(txn, record_.id); });
  if (!record || record->state != State::kLive) {
    Fail(Code::kNoSuchTable, "Table {} has been dropped", record_.name.ToString());
  }
  return std::move(*record);
}

iceberg::TableMetadata HostedTable::Load() { return catalog_.versions.Current(Present())->metadata; }

iceberg::TableMetadata HostedTable::Commit(const iceberg::Change& change) {
  return CommitInTurn([&](const iceberg::TableMetadata&) { return change; });
}

iceberg::TableMetadata HostedTable::CommitInTurn(const Commits::Decide& decide) {
  const std::shared_ptr<void> turn = HoldOffWriters();
  return catalog_.commits.CommitAuthorized(caller_, {Present(), turn}, decide, also_).version->metadata;
}

std::shared_ptr<void> HostedTable::HoldOffWriters() {
  std::shared_ptr<void> turn = turn_.lock();
  if (!turn) turn_ = turn = catalog_.finder.LockInAnyState(record_.id);
  return turn;
}

}  // namespace firn::catalog

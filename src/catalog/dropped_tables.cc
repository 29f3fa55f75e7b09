#include "catalog/dropped_tables.h"

#include "catalog/state/hidden_objects.h"
#include "catalog/warehouse.h"

namespace firn::catalog {

std::vector<TableRecord> DroppedTables::Find(const access::Caller& caller, const TableName& name) const {
  finder_.Authorize(caller, name, {"s3tables:ListTables"});
  return context_.database.Read([&](db::Transaction& txn) { return table_rows::FindDropped(txn, name); });
}

TableRecord DroppedTables::Restore(const access::Caller& caller, const TableId& id, const TableName& name) const {
  TableRecord record = finder_.TableEvenIfDropped(caller, id, kCommitActions);
  const bool is_dropped = record.state == State::kDropped || record.state == State::kPurged;
  if (!is_dropped || record.kind != Kind::kTable || record.name.bucket != name.bucket) {
    Fail(Code::kNoSuchTable, "{} is not a dropped table that can be restored in {}", record.Arn().ToString(),
         name.bucket.name);
  }
  const TableRecord place = finder_.NewTable(caller, name, Kind::kTable, {"s3tables:CreateTable"});
  record.bucket_id = place.bucket_id;
  record.namespace_id = place.namespace_id;
  record.name = name;
  record.modified_at = place.modified_at;
  record.modified_by = place.modified_by;
  context_.database.Write([&](db::Transaction& txn) {
    table_rows::Restore(txn, record);
    hidden_objects::RevealThoseHiddenAfterDrop(txn, ParseLocation(record.warehouse).bucket);
    followers_.Tell(txn, record, Event::kCommitted);
  });
  write_behind_.Notify(record.id);
  return record;
}

}  // namespace firn::catalog

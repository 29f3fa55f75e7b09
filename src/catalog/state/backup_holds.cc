#include "catalog/state/backup_holds.h"

#include "catalog/state/setting_rows.h"
#include "platform/base/error.h"

namespace firn::catalog::backup_holds {
namespace {

constexpr const char* kHolder = "backups";

}  // namespace

void Put(db::Transaction& txn, const std::string& id, Instant until) {
  setting_rows::Put(txn, kHolder, id, FormatIso8601(until));
}

void Remove(db::Transaction& txn, const std::string& id) { setting_rows::Remove(txn, kHolder, id); }

void RemoveAll(db::Transaction& txn) { txn.Execute("DELETE FROM settings WHERE resource_id = $1", {kHolder}); }

void CheckNone(const Context& context) {
  const std::string now = FormatIso8601(context.clock.Now());
  const bool is_held = context.database.Read([&](db::Transaction& txn) {
    return txn.QueryOne("SELECT 1 FROM settings WHERE resource_id = $1 AND value > $2", {kHolder, now}).has_value();
  });
  if (is_held) Fail(Code::kBusy, "no file is erased while a backup is being taken");
}

}  // namespace firn::catalog::backup_holds

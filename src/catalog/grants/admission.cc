#include "catalog/grants/admission.h"

#include "catalog/default_catalog.h"
#include "catalog/grants/holdings.h"
#include "catalog/grants/second_way.h"
#include "platform/base/error.h"

namespace firn::catalog::grants {
namespace {

using enum Permission;

bool Covers(const TableHolding& holding, Use use) {
  const Permissions held = holding.permissions;
  switch (use) {
    case Use::kDescribe:
      return !holding.empty();
    case Use::kSelect:
      return held.Covers(kSelect) || !holding.parts.empty();
    case Use::kInsert:
      return held.Covers(kInsert);
    case Use::kDelete:
      return held.Covers(Permissions::Of({kDelete, kSelect}));
    case Use::kUpdate:
      return held.Covers(Permissions::Of({kInsert, kDelete, kSelect}));
    case Use::kAlter:
      return held.Covers(kAlter);
  }
  return false;
}

// The table of that name, if the caller's grants cover the use.
std::optional<TableId> FindGranted(const Context& context, const access::Caller& caller, const TableName& name,
                                   std::optional<Kind> kind, Use use, std::string_view glue_action) {
  if (!GranteeOf(caller)) return std::nullopt;
  const auto found = context.database.Read([&](db::Transaction& txn) {
    const std::optional<TableRecord> table = table_rows::FindByName(txn, name);
    const bool covered = table && (!kind || table->kind == kind) && Covers(HeldOn(txn, caller, *table), use);
    return covered ? std::optional(table->id) : std::nullopt;
  });
  return found && MayUseGrants(context, caller, glue_action, name) ? found : std::nullopt;
}

// The holding is read again, to go with this very version of the record. If it is gone, no cells are left.
Admission ByGrants(const Context& context, const access::Caller& caller, TableRecord record, Use use) {
  TableHolding holding = context.database.Read([&](db::Transaction& txn) { return HeldOn(txn, caller, record); });
  Admission admission{.record = std::move(record), .reads_files = holding.permissions.Covers(kSelect)};
  if ((use == Use::kSelect && !admission.reads_files) || (use == Use::kDescribe && holding.permissions.empty())) {
    admission.cells = std::move(holding.parts);
  }
  return admission;
}

bool ReadsFiles(const Finder& finder, access::Caller caller, const TableRecord& table) {
  caller.trail.reset();
  try {
    finder.TableEvenIfDropped(caller, table.id, {"s3tables:GetTableData"});
    return true;
  } catch (const Error& error) {
    const Code code = error.code();
    if (code != Code::kAccessDenied && code != Code::kOtherAccount && code != Code::kNoSuchBucket) throw;
    return false;
  }
}

}  // namespace

Admission Admit(const Context& context, const Finder& finder, const access::Caller& caller, const TableName& name,
                std::optional<Kind> kind, Use use) {
  const bool writes = use != Use::kDescribe && use != Use::kSelect;
  const Actions actions = writes ? kCommitActions : kLoadActions;
  const auto granted = FindGranted(context, caller, name, kind, use, writes ? "glue:UpdateTable" : "glue:GetTable");
  if (!granted) return {finder.Table(caller, name, kind, actions)};
  const SecondWay way(context, [] { return true; });
  TableRecord record = Finder(way.context()).TableEvenIfDropped(caller, *granted, actions);
  return way.needed_to_read() ? ByGrants(context, caller, std::move(record), use) : Admission{std::move(record)};
}

Admission AdmitToGlue(const Context& context, const Finder& finder, const access::Caller& caller, const TableName& name,
                      std::string_view action) {
  if (IsDefaultCatalog(name.bucket)) {
    TableRecord record = finder.Table(caller, name, std::nullopt, {action});
    const auto hides = [&](db::Transaction& txn) { return grant_rows::AnyPartOf(txn, record.id); };
    if (!context.database.Read(hides) || ReadsFiles(finder, caller, record)) return {std::move(record)};
    return ByGrants(context, caller, std::move(record), Use::kDescribe);
  }
  const Actions actions = {action, "s3tables:GetTableMetadataLocation"};
  const auto granted = FindGranted(context, caller, name, std::nullopt, Use::kDescribe, action);
  if (!granted) return {finder.Table(caller, name, std::nullopt, actions)};
  const SecondWay way(context, [] { return true; });
  TableRecord record = Finder(way.context()).TableEvenIfDropped(caller, *granted, actions);
  return way.needed() ? ByGrants(context, caller, std::move(record), Use::kDescribe) : Admission{std::move(record)};
}

}  // namespace firn::catalog::grants

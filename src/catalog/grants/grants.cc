#include "catalog/grants/grants.h"

#include <algorithm>

#include "catalog/default_catalog.h"
#include "catalog/grants/authority.h"
#include "catalog/grants/sight.h"
#include "catalog/grants/subjects.h"
#include "catalog/state/bucket_rows.h"

namespace firn::catalog::grants {
namespace {

using iceberg::FieldId;
using Ids = std::vector<FieldId>;

bool Has(const Ids& ids, FieldId id) { return std::ranges::count(ids, id) > 0; }

void Add(Ids& ids, const Ids& more) {
  for (const FieldId id : more) {
    if (!Has(ids, id)) ids.push_back(id);
  }
}

// Whether the caller holds, with the grant option, all that the grant gives.
bool MayPassOn(db::Transaction& txn, const access::Caller& caller, const Grant& grant) {
  const std::optional<std::string> grantee = GranteeOf(caller);
  if (!grantee) return false;
  const Permissions wanted = grant.permissions.With(grant.grantable);
  std::optional<TableRecord> table;
  if (grant.subject.table_id) {
    table = table_rows::FindById(txn, *grant.subject.table_id);
    if (!table) return false;
    if (HeldOn(txn, caller, *table).grantable.Covers(wanted)) return true;
  }
  const std::optional<Grant> own = grant_rows::Find(txn, *grantee, grant.subject);
  if (!own || !own->grantable.Covers(wanted)) return false;
  if (grant.subject.level != Level::kColumns) return true;
  const Selection& mine = own->selection.value();
  return mine.Fits(table.value()) && std::ranges::all_of(grant.selection.value().cells.columns.value(),
                                                         [&](FieldId id) { return Has(mine.grantable_columns, id); });
}

void Merge(Grant& grant, const Grant& earlier) {
  if (grant.subject.level == Level::kColumns) {
    Selection& selection = grant.selection.value();
    const Selection& before = earlier.selection.value();
    if (!EqualsIgnoringCase(selection.table_uuid, before.table_uuid) && !before.table_uuid.empty()) return;
    Add(selection.cells.columns.value(), before.cells.columns.value());
    Add(selection.grantable_columns, before.grantable_columns);
  }
  grant.permissions = grant.permissions.With(earlier.permissions);
  grant.grantable = grant.grantable.With(earlier.grantable);
}

Permissions Less(Permissions held, Permissions taken) {
  if (taken.HasAll()) return {};
  if (held.HasAll() && !taken.empty()) Fail(Code::kInvalid, "No permissions revoked: the principal holds ALL");
  return held.Without(taken);
}

// Dropped columns, which time travel still shows, go too: nobody could name them.
void SubtractColumns(Grant& held, const Grant& taken, const iceberg::Schema& schema) {
  Selection& selection = held.selection.value();
  const auto goes = [&](FieldId id) { return taken.selection.value().cells.Shows(id) || schema.Find(id) == nullptr; };
  if (!taken.permissions.empty()) std::erase_if(selection.cells.columns.value(), goes);
  std::erase_if(selection.grantable_columns, goes);
  if (selection.cells.columns.value().empty()) held.permissions = {};
  if (selection.grantable_columns.empty()) held.grantable = {};
}

bool IsAbout(const Target& target, const GrantQuery& query) {
  if (!query.levels.empty() && std::ranges::count(query.levels, target.level) == 0) return false;
  if (!query.target) return IsDefaultCatalog(query.catalog) || target.name.bucket == query.catalog;
  const Target& wanted = *query.target;
  if (wanted.level != Level::kTable) {
    return target.level == wanted.level && target.name == wanted.name && target.filter == wanted.filter;
  }
  if (target.level == Level::kAllTables) {
    return query.principal && target.name == TableName{wanted.name.bucket, wanted.name.space};
  }
  return target.name == wanted.name && (target.level != Level::kFilter || query.with_filters);
}

}  // namespace

Grant Grants::Resolve(const Order& order) const {
  db::Database& database = catalog_.context.database;
  Grant grant{.subject = database.Read([&](db::Transaction& txn) { return FindSubject(txn, order.target); }),
              .target = order.target,
              .permissions = order.permissions,
              .grantable = order.grantable};
  if (order.target.level != Level::kColumns) return grant;
  const TableRecord table = database.Read([&](db::Transaction& txn) { return FindTable(txn, order.target.name); });
  grant.subject = {Level::kColumns, table.id.value, table.id};
  grant.selection = Selection::OfColumns(order.columns, SchemaOf(catalog_, table), table.uuid);
  if (!order.grantable.empty()) grant.selection->grantable_columns = grant.selection->cells.columns.value();
  return grant;
}

Grant Grants::Prepare(const access::Caller& caller, std::string_view action, const Order& order) const {
  const Context& context = catalog_.context;
  const bool administers = Enter(context, caller, action, order.target.name.bucket) == Office::kAdministrator;
  if (order.permissions.With(order.grantable).empty()) Fail(Code::kInvalid, "Permissions must not be empty");
  std::optional<Grant> grant;
  try {
    grant = Resolve(order);
  } catch (const Error& error) {
    // Others learn nothing of which tables and columns exist.
    if (administers || error.code() == Code::kInternal) throw;
  }
  if (!grant ||
      !(administers || context.database.Read([&](db::Transaction& txn) { return MayPassOn(txn, caller, *grant); }))) {
    RefuseWithoutAuthority(caller, action, order.target.name);
  }
  grant->updated_at = context.clock.Now();
  grant->updated_by = caller.arn;
  return std::move(*grant);
}

void Grants::Give(const access::Caller& caller, std::string_view action, const Order& order) const {
  const Grant asked = Prepare(caller, action, order);
  if (!order.permissions.Covers(order.grantable)) {
    Fail(Code::kInvalid, "PermissionsWithGrantOption must be a subset of Permissions");
  }
  const BucketName& bucket = order.target.name.bucket;
  catalog_.context.database.Write([&](db::Transaction& txn) {
    if (FindSubject(txn, order.target).id != asked.subject.id) {
      Fail(Code::kConflict, "{} was replaced concurrently", order.target.ToString());
    }
    if (IsDefaultCatalog(bucket)) {
      bucket_rows::InsertUnlessThere(txn, {bucket_rows::Get(txn, bucket).id, bucket, asked.updated_at});
    }
    Grant grant = asked;
    grant.principal_id = FindPrincipal(txn, bucket.account, order.principal).id;
    if (const std::optional<Grant> held = grant_rows::Find(txn, grant.principal_id, grant.subject)) Merge(grant, *held);
    grant_rows::Put(txn, grant);
  });
}

void Grants::Revoke(const access::Caller& caller, std::string_view action, const Order& order) const {
  const Grant taken = Prepare(caller, action, order);
  db::Database& database = catalog_.context.database;
  iceberg::Schema schema;
  if (taken.selection) {
    schema = SchemaOf(catalog_, database.Read([&](db::Transaction& txn) { return FindTable(txn, order.target.name); }));
  }
  database.Write([&](db::Transaction& txn) {
    const std::string principal_id = FindPrincipal(txn, caller.account, order.principal).id;
    const Grant held = grant_rows::Find(txn, principal_id, taken.subject).value_or(Grant());
    Grant left = held;
    if (taken.selection && held.selection) {
      // The ids of another table's metadata mean nothing now, so they all go.
      const bool fits = held.selection->Fits(FindTable(txn, order.target.name));
      SubtractColumns(left, taken, fits ? schema : iceberg::Schema());
    } else {
      left.permissions = Less(held.permissions, taken.permissions);
      left.grantable = Less(held.grantable, taken.permissions.With(taken.grantable));
    }
    if (left.permissions == held.permissions && left.grantable == held.grantable && left.selection == held.selection) {
      Fail(Code::kInvalid, "No permissions revoked: {} holds no such grant on {}", order.principal,
           order.target.ToString());
    }
    left.updated_at = taken.updated_at;
    left.updated_by = taken.updated_by;
    grant_rows::Put(txn, left);
  });
}

Page<ListedGrant> Grants::List(const access::Caller& caller, const GrantQuery& query, const PageRequest& page) const {
  db::Database& database = catalog_.context.database;
  const BucketName& lake = query.target ? query.target->name.bucket : query.catalog;
  const bool sees_all = Enter(catalog_.context, caller, "lakeformation:ListPermissions", lake) != Office::kNone;
  Page<Grant> grants = database.Read([&](db::Transaction& txn) {
    if (query.target && sees_all) FindSubject(txn, *query.target);
    // Tools ask what IAM_ALLOWED_PRINCIPALS holds.
    if (query.principal == kIamAllowedPrincipals) return Page<Grant>();
    const std::string principal_id = query.principal ? FindPrincipal(txn, lake.account, *query.principal).id : "";
    const std::string space = query.target ? query.target->name.space : "";
    return FilteredPage(
        page, [&](const PageRequest& next) { return grant_rows::List(txn, lake, space, next); },
        [&](const Grant& grant) {
          return (!query.principal || grant.principal_id == principal_id) && IsAbout(grant.target, query) &&
                 (sees_all || grant.principal_id == GranteeOf(caller) || MayPassOn(txn, caller, grant));
        },
        [](const Grant& grant) { return grant.Key(); });
  });

  Page<ListedGrant> listed{.next_token = grants.next_token};
  for (Grant& grant : grants.items) {
    const auto [principal, table] = database.Read([&](db::Transaction& txn) {
      const bool on_columns = grant.subject.level == Level::kColumns;
      return std::pair(access::iam::FindEntityById(txn, grant.principal_id),
                       on_columns ? table_rows::FindById(txn, grant.subject.table_id.value()) : std::nullopt);
    });
    if (!principal) continue;
    ColumnNames columns{.excluded = false};
    if (table) {
      Selection& selection = grant.selection.value();
      // An exclusion would name the hidden columns.
      selection.by_exclusion = selection.by_exclusion && sees_all;
      const iceberg::Schema schema = SchemaToShow(catalog_, *table, selection);
      columns = selection.NamesIn(schema);
    }
    listed.items.push_back({principal->Arn(), std::move(grant), std::move(columns)});
  }
  return listed;
}

}  // namespace firn::catalog::grants

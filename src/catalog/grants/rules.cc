#include "catalog/grants/rules.h"

#include <algorithm>
#include <array>

#include "access/identity.h"
#include "catalog/default_catalog.h"
#include "catalog/grants/holdings.h"
#include "catalog/grants/second_way.h"
#include "catalog/state/bucket_rows.h"

namespace firn::catalog::grants {
namespace {

using enum Permission;

// Spark purges a table by reading and deleting its files after the drop. Later, grants that nobody can name any more,
// and so nobody could revoke, must not count.
constexpr std::chrono::hours kAfterDrop{1};

struct Rule {
  std::string_view action;
  std::string_view glue_action;
  Level level;
  Permission permission;  // Above a table, kDescribe is met by any grant within.
};

constexpr Rule kCreateTableRule = {"s3tables:CreateTable", "glue:CreateTable", Level::kDatabase, kCreateTable};

constexpr auto kRules = std::to_array<Rule>({
    {"s3tables:ListTableBuckets", "glue:GetCatalogs", Level::kCatalog, kDescribe},
    {"s3tables:GetTableBucket", "glue:GetCatalog", Level::kCatalog, kDescribe},
    {"s3tables:ListNamespaces", "glue:GetDatabases", Level::kCatalog, kDescribe},
    {"s3tables:CreateNamespace", "glue:CreateDatabase", Level::kCatalog, kCreateDatabase},
    {"s3tables:GetNamespace", "glue:GetDatabase", Level::kDatabase, kDescribe},
    {"s3tables:ListTables", "glue:GetTables", Level::kDatabase, kDescribe},
    {kUpdateNamespace, "glue:UpdateDatabase", Level::kDatabase, kAlter},
    {"s3tables:DeleteNamespace", "glue:DeleteDatabase", Level::kDatabase, kDrop},
    kCreateTableRule,
    {"s3tables:GetTable", "glue:GetTable", Level::kTable, kSelect},
    {"s3tables:GetTableMetadataLocation", "glue:GetTable", Level::kTable, kSelect},
    {"s3tables:GetTableData", "glue:GetTable", Level::kTable, kSelect},
    {"s3tables:PutTableData", "glue:UpdateTable", Level::kTable, kAll},
    {"s3tables:UpdateTableMetadataLocation", "glue:UpdateTable", Level::kTable, kAll},
    {"s3tables:RenameTable", "glue:UpdateTable", Level::kTable, kAlter},
    {"s3tables:DeleteTable", "glue:DeleteTable", Level::kTable, kDrop},
});

// `space` is "*" in a listing of all databases' tables, and the bucket's name in a listing of buckets.
bool Sees(db::Transaction& txn, const access::Caller& caller, const Rule& rule, const TableName& name) {
  const Sight sight(txn, caller, name.bucket);
  if (name.bucket.name == "*") return sight.SeesAnything();
  if (rule.level == Level::kCatalog || name.space == "*") return sight.Sees({name.bucket});
  if (name.space.empty()) return false;
  if (sight.Sees({name.bucket, name.space})) return true;
  // Whoever may create a database may learn that its name is free.
  const std::optional<BucketRecord> bucket = bucket_rows::Find(txn, name.bucket);
  return bucket && !namespace_rows::Find(txn, bucket->id, name.space) &&
         HeldOn(txn, caller, {Level::kCatalog, bucket->id.value}).Covers(kCreateDatabase);
}

Permissions HeldAbove(db::Transaction& txn, const access::Caller& caller, Level level, const TableName& name) {
  const std::optional<BucketRecord> bucket = bucket_rows::Find(txn, name.bucket);
  if (!bucket) return {};
  if (level == Level::kCatalog) return HeldOn(txn, caller, {level, bucket->id.value});
  const std::optional<NamespaceRecord> database = namespace_rows::Find(txn, bucket->id, name.space);
  return database ? HeldOn(txn, caller, {level, database->id.value}) : Permissions();
}

bool HoldsOnTable(db::Transaction& txn, const access::Caller& caller, Permission permission, const TableRecord& table,
                  Instant now) {
  const Permissions held = HeldOn(txn, caller, table).permissions;
  if (table.dropped_at && (now > *table.dropped_at + kAfterDrop || !held.Covers(kDrop))) return false;
  return held.Covers(permission);
}

bool Holds(db::Transaction& txn, const access::Caller& caller, const Rule& rule, const TableName& name,
           const TableRecord* table, Instant now) {
  if (rule.level != Level::kTable) {
    if (rule.permission == kDescribe) return Sees(txn, caller, rule, name);
    return HeldAbove(txn, caller, rule.level, name).Covers(rule.permission);
  }
  if (table != nullptr) return HoldsOnTable(txn, caller, rule.permission, *table, now);
  // Engines try a name as a view and as a table, and must be told which it is not.
  if (const std::optional<TableRecord> other = table_rows::FindByName(txn, name)) {
    return HoldsOnTable(txn, caller, rule.permission, *other, now);
  }
  return HeldAbove(txn, caller, Level::kDatabase, name).Covers(kCreateTable) ||
         !HeldAbove(txn, caller, Level::kAllTables, name).empty();
}

}  // namespace

bool OpensAction(const Context& context, const access::Caller& caller, std::string_view action, const TableName& name,
                 const TableRecord* table) {
  const auto* found = std::ranges::find(kRules, action, &Rule::action);
  if (found == kRules.end() || !GranteeOf(caller)) return false;
  const Rule& rule = action == "s3tables:PutTableData" && table == nullptr ? kCreateTableRule : *found;
  const Instant now = context.clock.Now();
  if (!context.database.Read([&](db::Transaction& txn) { return Holds(txn, caller, rule, name, table, now); })) {
    return false;
  }
  if (name.bucket.name == "*") {
    return MayUseGrants(context, caller, rule.glue_action,
                        {{name.bucket.account, name.bucket.region, std::string(kDefaultCatalog)}});
  }
  const bool is_staged = table != nullptr && table->state == State::kStaged;
  return MayUseGrants(context, caller, is_staged ? kCreateTableRule.glue_action : rule.glue_action, name);
}

bool OpensObject(const Context& context, const access::Caller& caller, ObjectUse use, const TableRecord* owner) {
  if (!GranteeOf(caller)) return false;
  const bool writes = use == ObjectUse::kWrite || use == ObjectUse::kDelete || use == ObjectUse::kAbortUpload;
  const std::string_view action = writes ? "s3tables:PutTableData" : "s3tables:GetTableData";
  const std::optional<std::string>& scope = caller.identity->warehouse;
  if (!scope) return owner != nullptr && OpensAction(context, caller, action, owner->name, owner);

  // Outside their warehouse, vended keys have met an explicit deny.
  const auto table =
      context.database.Read([&](db::Transaction& txn) { return table_rows::FindByWarehouse(txn, *scope); });
  // Vended keys themselves are allowed nothing of Glue's.
  access::Identity parent = *caller.identity;
  parent.warehouse.reset();
  access::Caller unconfined = caller;
  unconfined.identity = std::make_shared<const access::Identity>(std::move(parent));
  return table && OpensAction(context, unconfined, action, table->name, &*table);
}

bool GuardsPointer(const Context& context, std::string_view action, const TableRecord& table) {
  if (action != "s3tables:GetTable" && action != "s3tables:GetTableMetadataLocation") return false;
  return context.database.Read([&](db::Transaction& txn) { return grant_rows::AnyPartOf(txn, table.id); });
}

}  // namespace firn::catalog::grants

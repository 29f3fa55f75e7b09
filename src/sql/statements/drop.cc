#include "catalog/purge_rights.h"
#include "catalog/unless_gone.h"
#include "sql/statements/handlers.h"

namespace firn::sql::statements {
namespace {

using catalog::Kind;

constexpr catalog::Actions kDropActions = {"s3tables:DeleteTable"};

void Purge(const Context& context, const catalog::TableRecord& record) {
  context.catalog.tables.Drop(context.caller, record.name, record.kind, catalog::State::kPurged);
}

void Drop(const Context& context, const Name& name, Kind kind, bool if_exists) {
  if (!if_exists) return Purge(context, context.Get(name, kind, kDropActions));
  if (const auto record = context.Find(name, kind, kDropActions)) catalog::UnlessGone([&] { Purge(context, *record); });
}

// What could stop it half way is checked first.
void DropContents(const Context& context, const catalog::BucketName& bucket, const std::string& database, Position at) {
  context.catalog.finder.Authorize(context.caller, catalog::TableName{bucket, database}, {"s3tables:DeleteNamespace"});
  if (!context.catalog.namespaces.List(context.caller, bucket, database, {.limit = 1}).items.empty()) {
    Refuse("SCHEMA_NOT_EMPTY", at, "Schema '{}' holds other namespaces", database);
  }
  const std::vector<catalog::TableRecord> records = context.List(bucket, database, std::nullopt);
  for (const catalog::TableRecord& record : records) {
    catalog::UnlessGone([&] {
      context.catalog.finder.TableEvenIfDropped(context.caller, record.id, kDropActions);
      CheckMayPurge(context.catalog.context, context.caller, record);
    });
  }
  for (const catalog::TableRecord& record : records) {
    context.CheckGoesOn();
    catalog::UnlessGone([&] { Purge(context, record); });
  }
}

}  // namespace

void Run(Context& context, const DropTable& drop) { Drop(context, drop.name, Kind::kTable, drop.if_exists); }
void Run(Context& context, const DropView& drop) { Drop(context, drop.name, Kind::kView, drop.if_exists); }

void Run(Context& context, const DropDatabase& drop) {
  const auto [bucket, database] = context.DatabaseOf(drop.name);
  try {
    if (drop.cascade) DropContents(context, bucket, database, drop.name.at);
    context.catalog.namespaces.Delete(context.caller, bucket, database);
  } catch (const Error& error) {
    if (!drop.if_exists || error.code() != Code::kNoSuchNamespace) throw;
  }
}

}  // namespace firn::sql::statements

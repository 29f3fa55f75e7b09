#include "catalog/grants/grant_rows.h"

#include "access/iam/revision.h"
#include "catalog/default_catalog.h"
#include "platform/base/error.h"

namespace firn::catalog::grants {

std::string Target::ToString() const {
  if (level == Level::kAllTables) return GlueArn({name.bucket, name.space, "*"});
  return level == Level::kFilter ? fmt::format("the filter {} of {}", filter, GlueArn(name)) : GlueArn(name);
}

std::string Grant::Key() const {
  return fmt::format("{}/{}/{}", principal_id, subject.id, static_cast<int>(subject.level));
}

namespace grant_rows {
namespace {

constexpr std::string_view kSelect =
    "SELECT g.principal_id, g.level, g.subject_id, g.table_id, b.account, b.region, b.name, "
    "COALESCE(t.namespace, n.name, ''), COALESCE(t.name, ''), COALESCE(f.name, ''), g.permissions, g.grantable, "
    "COALESCE(f.selection, g.selection), g.updated_at, g.updated_by FROM grants g "
    "LEFT JOIN tables t ON t.id = g.table_id LEFT JOIN namespaces n ON n.id = g.namespace_id "
    "LEFT JOIN data_filters f ON f.id = g.filter_id "
    "JOIN table_buckets b ON b.id = COALESCE(t.bucket_id, n.bucket_id, g.bucket_id) WHERE ";
constexpr std::string_view kLiveInLake =
    "b.account = $1 AND b.region = $2 AND b.deleted_at IS NULL AND COALESCE(t.state, 'live') = 'live'";

Grant Read(db::Row& row) {
  Grant grant{.principal_id = row.Text(), .subject = {static_cast<Level>(row.Integer()), row.Text()}};
  if (std::optional<std::string> table = row.OptionalText()) grant.subject.table_id.emplace(std::move(*table));
  grant.target = {grant.subject.level, {{row.Text(), row.Text(), row.Text()}, row.Text(), row.Text()}, row.Text()};
  grant.permissions = {row.Integer()};
  grant.grantable = {row.Integer()};
  if (const std::optional<std::string> json = row.OptionalText()) grant.selection = Selection::Parse(*json);
  grant.updated_at = row.Time();
  grant.updated_by = row.Text();
  return grant;
}

std::vector<Grant> Select(db::Transaction& txn, std::string_view condition, db::Parameters parameters) {
  std::vector<Grant> grants;
  for (db::Row& row : txn.Query(std::string(kSelect).append(condition), parameters)) grants.push_back(Read(row));
  return grants;
}

}  // namespace

std::optional<Grant> Find(db::Transaction& txn, const std::string& principal_id, const Subject& subject) {
  std::vector<Grant> found = Select(txn, "g.principal_id = $1 AND g.subject_id = $2 AND g.level = $3",
                                    {principal_id, subject.id, static_cast<int>(subject.level)});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<Grant> OnTable(db::Transaction& txn, const std::string& principal_id, const TableRecord& table) {
  std::vector<Grant> grants = Select(txn, "g.principal_id = $1 AND g.table_id = $2", {principal_id, table.id});
  if (auto on_all = Find(txn, principal_id, {Level::kAllTables, table.namespace_id.value})) {
    grants.push_back(std::move(*on_all));
  }
  return grants;
}

bool AnyPartOf(db::Transaction& txn, const TableId& table) {
  return txn
      .QueryOne(
          "SELECT 1 FROM data_filters WHERE table_id = $1 UNION ALL "
          "SELECT 1 FROM grants WHERE table_id = $1 AND selection IS NOT NULL LIMIT 1",
          {table})
      .has_value();
}

std::vector<Grant> OfPrincipal(db::Transaction& txn, const std::string& principal_id, const BucketName& lake) {
  return Select(txn, fmt::format("{} AND g.principal_id = $3", kLiveInLake), {lake.account, lake.region, principal_id});
}

Page<Grant> List(db::Transaction& txn, const BucketName& lake, const std::string& database, const PageRequest& page) {
  const std::string after = page.After();
  const auto [principal, rest] = SplitOnce(after, '/');
  // The id of a default catalog is its ARN, which has no slash.
  const auto [subject, level] = SplitOnce(rest, '/');
  auto grants = Select(
      txn,
      fmt::format("{} AND ($3 = '' OR COALESCE(t.namespace, n.name) = $3) AND "
                  "(g.principal_id, g.subject_id, g.level) > ($4, $5, $6) "
                  "ORDER BY g.principal_id, g.subject_id, g.level LIMIT $7",
                  kLiveInLake),
      {lake.account, lake.region, database, principal, subject, ParseInteger(level).value_or(0), page.limit + 1});
  return MakePage(std::move(grants), page, [](const Grant& grant) { return grant.Key(); });
}

void Put(db::Transaction& txn, const Grant& grant) {
  const Subject& subject = grant.subject;
  const int level = static_cast<int>(subject.level);
  access::iam::RaiseRevision(txn);
  txn.Execute("DELETE FROM grants WHERE principal_id = $1 AND subject_id = $2 AND level = $3",
              {grant.principal_id, subject.id, level});
  if (grant.permissions.empty()) return;
  const auto id_if = [&](bool applies) { return applies ? std::optional(subject.id) : std::nullopt; };
  const std::optional<std::string> selection =
      subject.level == Level::kColumns ? std::optional(grant.selection.value().Print()) : std::nullopt;
  txn.Execute("INSERT INTO grants VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
              {grant.principal_id, subject.id, level, id_if(subject.level == Level::kCatalog),
               id_if(subject.level == Level::kDatabase || subject.level == Level::kAllTables), subject.table_id,
               id_if(subject.level == Level::kFilter), grant.permissions.bits, grant.grantable.bits, selection,
               grant.updated_at, grant.updated_by});
}

}  // namespace grant_rows
}  // namespace firn::catalog::grants

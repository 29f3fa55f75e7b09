#include "catalog/grants/filter_rows.h"

#include "access/iam/revision.h"
#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::catalog::grants::filter_rows {
namespace {

std::vector<FilterRecord> Select(db::Transaction& txn, const std::string& rest, db::Parameters parameters) {
  std::vector<FilterRecord> filters;
  for (db::Row& row :
       txn.Query("SELECT f.id, f.table_id, f.name, f.version, f.selection FROM data_filters f " + rest, parameters)) {
    filters.push_back({row.Text(), TableId(row.Text()), row.Text(), row.Integer(), Selection::Parse(row.Text())});
  }
  return filters;
}

}  // namespace

std::optional<FilterRecord> Find(db::Transaction& txn, const TableId& table, const std::string& name) {
  std::vector<FilterRecord> found = Select(txn, "WHERE f.table_id = $1 AND f.name = $2", {table, name});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

FilterRecord Get(db::Transaction& txn, const TableRecord& table, const std::string& name) {
  std::optional<FilterRecord> filter = Find(txn, table.id, name);
  if (!filter) Fail(Code::kNoSuchEntity, "{} has no data filter {}", table.name.ToString(), Excerpt(name));
  return std::move(*filter);
}

int64_t Count(db::Transaction& txn, const TableId& table) {
  return txn.Query("SELECT COUNT(*) FROM data_filters WHERE table_id = $1", {table}).at(0).Integer();
}

Page<FilterRecord> List(db::Transaction& txn, const BucketName& lake, const std::optional<TableId>& table,
                        const PageRequest& page) {
  const std::string after = page.After();
  const auto [last_table, last_name] = SplitOnce(after, '/');
  auto filters =
      Select(txn,
             "JOIN tables t ON t.id = f.table_id JOIN table_buckets b ON b.id = t.bucket_id WHERE b.account = $1 AND "
             "b.region = $2 AND t.state = 'live' AND f.table_id = COALESCE($3, f.table_id) AND "
             "(f.table_id, f.name) > ($4, $5) ORDER BY f.table_id, f.name LIMIT $6",
             {lake.account, lake.region, table, last_table, last_name, page.limit + 1});
  return MakePage(std::move(filters), page, [](const FilterRecord& filter) { return filter.Key(); });
}

void Put(db::Transaction& txn, const FilterRecord& filter) {
  access::iam::RaiseRevision(txn);
  txn.Execute(
      "INSERT INTO data_filters VALUES ($1, $2, $3, $4, $5) ON CONFLICT (id) DO UPDATE SET version = $4, "
      "selection = $5",
      {filter.id, filter.table_id, filter.name, filter.version, filter.selection.Print()});
}

void Delete(db::Transaction& txn, const FilterRecord& filter) {
  access::iam::RaiseRevision(txn);
  txn.Execute("DELETE FROM data_filters WHERE id = $1", {filter.id});
}

}  // namespace firn::catalog::grants::filter_rows

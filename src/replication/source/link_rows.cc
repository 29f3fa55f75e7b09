#include "replication/source/link_rows.h"

namespace firn::replication {

std::string_view Link::Status() const {
  if (trouble == Trouble::kRefused || trouble == Trouble::kFenced) return "failed";
  return commits_behind > 0 ? "pending" : "completed";
}

namespace link_rows {
namespace {

std::optional<Position> ReadPosition(const std::optional<std::string>& text) {
  return text ? std::optional(Position::Parse(*text)) : std::nullopt;
}

Link Read(db::Row& row) {
  Link link{.id = row.Text(),
            .table = catalog::TableId(row.Text()),
            .destination = catalog::BucketName::FromArn(row.Text()),
            .commits_behind = row.Integer(),
            .behind_since = row.OptionalTime(),
            .offered_revision = row.Integer(),
            .replica = row.OptionalText(),
            .copied = ReadPosition(row.OptionalText()),
            .copied_revision = row.Integer(),
            .copied_at = row.OptionalTime(),
            .checked_at = row.Time(),
            .trouble = static_cast<Trouble>(row.Integer()),
            .failures = row.Integer(),
            .message = row.OptionalText(),
            .measured = row.Integer() != 0};
  if (link.offered_revision == 0) link.offered_revision.reset();
  return link;
}

std::vector<Link> Select(db::Transaction& txn, std::string_view condition, db::Parameters parameters) {
  constexpr std::string_view kSelect =
      "SELECT id, table_id, destination, commits_behind, behind_since, COALESCE(offered_revision, 0), replica, copied, "
      "copied_revision, copied_at, checked_at, trouble, failures, message, measured FROM links WHERE ";
  std::vector<Link> links;
  for (db::Row& row : txn.Query(std::string(kSelect).append(condition), parameters)) links.push_back(Read(row));
  return links;
}

}  // namespace

std::optional<Link> Find(db::Transaction& txn, const std::string& id) {
  std::vector<Link> links = Select(txn, "id = $1", {id});
  return links.empty() ? std::nullopt : std::optional(std::move(links.front()));
}

std::vector<Link> Of(db::Transaction& txn, const catalog::TableId& table) {
  return Select(txn, "table_id = $1", {table});
}

std::vector<Link> Unfinished(db::Transaction& txn) { return Select(txn, "commits_behind > 0 OR failures > 0", {}); }

std::vector<Link> Measured(db::Transaction& txn, int limit) {
  return Select(txn, "measured = 1 ORDER BY behind_since NULLS LAST, failures DESC, id LIMIT $1", {limit});
}

void Store(db::Transaction& txn, const Link& link) {
  const std::optional<std::string> copied = link.copied ? std::optional(link.copied->Print()) : std::nullopt;
  txn.Execute(
      "INSERT INTO links VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15) "
      "ON CONFLICT (id) DO UPDATE SET commits_behind = $4, behind_since = $5, offered_revision = $6, replica = $7, "
      "copied = $8, copied_revision = $9, copied_at = $10, checked_at = $11, trouble = $12, failures = $13, "
      "message = $14, measured = $15",
      {link.id, link.table, link.destination.Arn(), link.commits_behind, link.behind_since, link.offered_revision,
       link.replica, copied, link.copied_revision, link.copied_at, link.checked_at, static_cast<int>(link.trouble),
       link.failures, link.message, link.measured});
}

void Delete(db::Transaction& txn, const std::string& id) { txn.Execute("DELETE FROM links WHERE id = $1", {id}); }

}  // namespace link_rows
}  // namespace firn::replication

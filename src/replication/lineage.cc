#include "replication/lineage.h"

namespace firn::replication {

History ReadHistory(const Json& array) {
  const std::vector<Json> items = array.Items();
  if (items.size() > kMaxPromotions) array.Reject(fmt::format("has more than {} promotions", kMaxPromotions));
  History history;
  for (const Json& item : items) {
    history.push_back(
        {item.Get<std::string>("id"), Position::Read(item.At("held")), FromEpochMillis(item.Get<int64_t>("at_ms"))});
  }
  return history;
}

std::string PrintHistory(const History& history) {
  JsonWriter out;
  out.BeginArray();
  for (const Promotion& promotion : history) {
    out.BeginObject().Member("id", promotion.id).Member("at_ms", EpochMillis(promotion.at));
    out.Key("held").Raw(promotion.held.Print()).EndObject();
  }
  return out.EndArray().TakeText();
}

namespace lineage_rows {

Lineage Of(db::Transaction& txn, const catalog::TableId& table) {
  auto row = txn.QueryOne("SELECT lineage, details FROM lineages WHERE table_id = $1", {table});
  if (!row) return {table.value};
  Lineage lineage{row->Text()};
  const JsonDocument document(row->Text());
  const Json details = document.root();
  lineage.history = ReadHistory(details.At("history"));
  if (const auto position = details.Find("position")) lineage.position = Position::Read(*position);
  if (const auto claim = details.Find("claim")) {
    lineage.claim = {claim->Get<std::string>("source"), ReadHistory(claim->At("history")),
                     claim->Get<bool>("confirmed")};
  }
  return lineage;
}

void Store(db::Transaction& txn, const catalog::TableId& table, const Lineage& lineage) {
  JsonWriter out;
  out.BeginObject().Key("history").Raw(PrintHistory(lineage.history));
  if (lineage.position) out.Key("position").Raw(lineage.position->Print());
  if (const auto& claim = lineage.claim) {
    out.BeginObject("claim").Member("source", claim->source).Member("confirmed", claim->confirmed);
    out.Key("history").Raw(PrintHistory(claim->history)).EndObject();
  }
  txn.Execute("INSERT INTO lineages VALUES ($1, $2, $3) ON CONFLICT (table_id) DO UPDATE SET details = $3",
              {table, lineage.id, out.EndObject().TakeText()});
}

// There are two only if a replica was dropped, made anew, and then restored under another name.
std::optional<catalog::TableRecord> FindMember(db::Transaction& txn, const catalog::BucketId& bucket,
                                               const std::string& lineage) {
  std::vector<db::Row> rows = txn.Query("SELECT table_id FROM lineages WHERE lineage = $1 UNION SELECT $1", {lineage});
  std::optional<catalog::TableRecord> newest;
  for (db::Row& row : rows) {
    auto table = catalog::table_rows::FindById(txn, catalog::TableId(row.Text()));
    if (!table || table->bucket_id != bucket || table->state != catalog::State::kLive) continue;
    if (table->kind != catalog::Kind::kTable || Of(txn, table->id).id != lineage) continue;
    if (!newest || table->created_at > newest->created_at) newest = std::move(table);
  }
  return newest;
}

std::vector<catalog::TableId> ListIn(db::Transaction& txn, const catalog::BucketId& bucket) {
  std::vector<catalog::TableId> tables;
  for (db::Row& row : txn.Query("SELECT t.id FROM tables t JOIN lineages l ON l.table_id = t.id "
                                "WHERE t.bucket_id = $1 AND t.state = 'live' ORDER BY t.namespace, t.name",
                                {bucket})) {
    tables.emplace_back(row.Text());
  }
  return tables;
}

}  // namespace lineage_rows
}  // namespace firn::replication

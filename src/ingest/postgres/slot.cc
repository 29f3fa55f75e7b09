#include "ingest/postgres/slot.h"

namespace firn::ingest::postgres {

void Slot::Free() const {
  const std::string end_holder = fmt::format(
      "SELECT pg_terminate_backend(active_pid), pg_sleep(0.02) FROM pg_replication_slots WHERE slot_name = '{}' AND "
      "active",
      name_);
  constexpr int kAttempts = 250;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    if (session_.Run(end_holder).empty()) return;
  }
}

std::optional<std::string> Slot::GapAfter(Lsn position, const Layout& layout) const {
  const Session::Rows slots =
      session_.Run(fmt::format("SELECT confirmed_flush_lsn, wal_status, restart_lsn FROM pg_replication_slots "
                               "WHERE slot_name = '{}' AND database = current_database()",
                               name_));
  if (slots.empty()) return "the replication slot is gone";
  if (slots[0][1] == "lost" || slots[0][2].empty())
    return "PostgreSQL has removed log that the replication slot needed";
  if (ParseLsn(slots[0][0]) > position) return "the replication slot is ahead of the tables";
  const Session::Rows published = session_.Run(fmt::format(
      "SELECT prrelid FROM pg_publication p LEFT JOIN pg_publication_rel ON prpubid = p.oid WHERE pubname = '{}' "
      "AND pubinsert AND pubupdate AND pubdelete AND pubtruncate",
      name_));
  const auto is_published = [&](const Table& table) {
    return std::ranges::count(published, std::vector{std::to_string(table.oid)}) > 0;
  };
  if (published.empty() || !std::ranges::all_of(layout.tables, is_published)) return "the publication has been changed";
  return std::nullopt;
}

void Slot::Drop() const {
  Free();
  session_.Run(fmt::format(
      "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = '{}'", name_));
  session_.Run("DROP PUBLICATION IF EXISTS " + name_);
}

Lsn Slot::Create(Session& replication, const Layout& layout) const {
  Drop();
  std::vector<std::string> tables;
  tables.reserve(layout.tables.size());
  for (const Table& table : layout.tables) tables.push_back("ONLY " + table.Quoted());
  session_.Run(fmt::format("CREATE PUBLICATION {} {} {} WITH (publish_via_partition_root = true{})", name_,
                           tables.empty() ? "" : "FOR TABLE", Join(tables, ", "),
                           session_.PublishesGeneratedColumns() ? ", publish_generated_columns = stored" : ""));
  replication.Run("BEGIN READ ONLY ISOLATION LEVEL REPEATABLE READ");
  return ParseLsn(
      replication.Run(fmt::format("CREATE_REPLICATION_SLOT {} LOGICAL pgoutput USE_SNAPSHOT", name_)).at(0).at(1));
}

void Slot::Start(Session& replication, Lsn position) const {
  replication.Run(fmt::format("START_REPLICATION SLOT {0} LOGICAL {1} (proto_version '1', publication_names '{0}')",
                              name_, PrintLsn(position)));
}

}  // namespace firn::ingest::postgres

#include "ingest/postgres/targets.h"

namespace firn::ingest::postgres {

Targets::Targets(Feed& feed, Layout layout) : feed_(feed), layout_(std::move(layout)), printed_(layout_.Print()) {
  for (const Table& table : layout_.tables) tables_.try_emplace(table.oid, feed, table);
  feed.Warn(layout_.refusal);
}

TargetTable* Targets::Find(uint32_t oid) {
  const auto found = tables_.find(oid);
  return found == tables_.end() ? nullptr : &found->second;
}

bool Targets::Knows(uint32_t oid, const std::vector<Column>& columns) const {
  const auto table = std::ranges::find(layout_.tables, oid, &Table::oid);
  return table == layout_.tables.end() || std::ranges::equal(table->columns, columns, {}, &Column::name, &Column::name);
}

void Targets::Expect(uint32_t oid, std::vector<Column> columns) {
  if (!tables_.contains(oid)) return;
  expected_[oid] = std::move(columns);
  ExpectAgain(oid);
}

// A change from before a column was added lacks only the last ones. Anything else means that the table was altered and
// altered back.
void Targets::ExpectAgain(uint32_t oid) {
  const Table& table = *std::ranges::find(layout_.tables, oid, &Table::oid);
  const std::vector<Column>& sent = expected_.at(oid);
  std::vector<std::string> names;
  for (size_t i = 0; i < sent.size(); ++i) {
    const Column* known = i < table.columns.size() ? &table.columns[i] : nullptr;
    const bool same = known != nullptr && std::tie(known->name, known->type_oid, known->modifier) ==
                                              std::tie(sent[i].name, sent[i].type_oid, sent[i].modifier);
    // With REPLICA IDENTITY FULL, every column is sent as one of the key.
    if (!same || (!sent[i].is_key && (known->is_key || !table.HasKey()))) {
      throw Reload(fmt::format("the column {} of {} has changed", sent[i].name, table.SourceName()));
    }
    names.push_back(sent[i].name);
  }
  tables_.at(oid).Expect(names);
}

void Targets::Reconcile(Layout present) {
  if (const auto reason = layout_.BreakIn(present)) throw Reload(*reason);
  layout_ = std::move(present);
  feed_.Warn(layout_.refusal);
  std::string printed = layout_.Print();
  if (printed == printed_) return;
  printed_ = std::move(printed);
  for (const Table& table : layout_.tables) tables_.at(table.oid).Extend(table);
  for (const auto& [oid, columns] : expected_) ExpectAgain(oid);
}

void Targets::Commit(Lsn position) {
  feed_.Commit(PrintLsn(position), feed_.integration().layout == printed_ ? std::nullopt : std::optional(printed_));
}

}  // namespace firn::ingest::postgres

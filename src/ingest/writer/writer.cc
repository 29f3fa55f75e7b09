#include "ingest/writer/writer.h"

#include "maintenance/expiry/snapshots.h"

namespace firn::ingest {

TableSink& Writer::Open(const catalog::TableRecord& table) {
  auto found = sinks_.find(table.id);
  if (found == sinks_.end()) {
    catalog::CheckWritable(table);
    found = sinks_.emplace(table.id, std::make_unique<TableSink>(catalog_, table, scratch_)).first;
  }
  return *found->second;
}

void Writer::Relieve(size_t added_bytes) {
  constexpr size_t kOverheadBytes = 64;
  unweighed_bytes_ += added_bytes + kOverheadBytes;
  if (unweighed_bytes_ < kBufferBytes / 64) return;
  unweighed_bytes_ = 0;
  size_t total = 0;
  TableSink* largest = nullptr;
  for (const auto& [id, sink] : sinks_) {
    total += sink->buffered_bytes();
    if (largest == nullptr || sink->buffered_bytes() > largest->buffered_bytes()) largest = sink.get();
  }
  if (total <= kBufferBytes) return;
  largest->Flush();
  Relieve(kBufferBytes);
}

bool Writer::HasChanges() const {
  return std::ranges::any_of(sinks_, [](const auto& one) { return one.second->HasChanges(); });
}

void Writer::Commit(const access::Caller& caller, const db::Database::Work& also) {
  std::vector<std::pair<TableSink*, catalog::TableRecord>> changed;
  for (const auto& [id, sink] : sinks_) {
    if (!sink->HasChanges()) continue;
    changed.emplace_back(sink.get(), catalog_.finder.TableEvenIfDropped(caller, id, catalog::kCommitActions));
    // A commit every second would otherwise keep hundreds of thousands of snapshots.
    sink->draft().SetUnlessSet(maintenance::kMaxSnapshotsProperty, "1000");
    sink->Prepare();
  }
  if (changed.empty()) return catalog_.context.database.Write(also);

  std::vector<catalog::Commits::Decided> changes;
  for (const auto& [sink, record] : changed) {
    catalog::LockedTable locked = catalog_.finder.Lock(record);
    iceberg::Change change = sink->Decide(locked.record);
    changes.push_back({std::move(locked), std::move(change)});
  }
  const auto keep_files = [&] {
    for (const auto& [sink, record] : changed) sink->KeepFiles();
  };
  try {
    catalog_.commits.CommitTogether(caller, changes, also);
  } catch (const Error& error) {
    if (error.code() == Code::kOutcomeUnknown) keep_files();
    throw;
  }
  keep_files();
}

}  // namespace firn::ingest

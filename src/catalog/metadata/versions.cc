#include "catalog/metadata/versions.h"

#include "iceberg/codec/change_json.h"
#include "iceberg/codec/mirror_json.h"

namespace firn::catalog {
namespace {

bool IsFreshFor(const VersionCache::Entry& cached, const TableRecord& record) {
  return cached.current && (cached.revision >= record.revision || cached.current->location == record.metadata_location);
}

// How many of the first `limit` entries lead to this version; nothing if it is not among them.
std::optional<size_t> EntriesUpTo(const journal::History& history, size_t limit, const TableVersionPtr& version) {
  for (size_t count = limit; version && count > 0; --count) {
    if (history.entries[count - 1].metadata_location == version->location) return count;
  }
  return std::nullopt;
}

iceberg::TableMetadata Replay(const iceberg::TableMetadata& table, const journal::Entry& entry,
                              const std::string& location) {
  const JsonDocument document(entry.updates);
  const iceberg::CommitStamp stamp{EpochMillis(entry.committed_at), location};
  if (document.root().IsArray()) return iceberg::Apply(table, iceberg::ReadUpdates(document.root()), stamp);
  return iceberg::ApplyMirror(table, iceberg::ReadMirrorStep(document.root()), stamp);
}

}  // namespace

TableVersionPtr Versions::Current(const TableRecord& record) {
  if (!record.metadata_location) {
    Fail(Code::kNoSuchTable, "Table {} has no metadata yet: it was created without a schema", record.name.ToString());
  }
  if (const auto cached = cache_.Find(record.id); IsFreshFor(cached, record)) return cached.current;
  // Many clients may ask for a cold table at once, and one reading of it is enough.
  const auto lock = load_locks_.Lock(record.id.value);
  const auto cached = cache_.Find(record.id);
  if (IsFreshFor(cached, record)) return cached.current;
  for (std::optional<std::string> failed_base;;) {
    const auto history = context_.database.Read([&](db::Transaction& txn) { return journal::Read(txn, record.id); });
    if (!history || history->record.state == State::kErasing) {
      Fail(Code::kNoSuchTable, "Table does not exist: {}", record.name.ToString());
    }
    try {
      TableVersionPtr current =
          history->entries.empty() ? Base(history->record, cached) : At(*history, history->entries.size() - 1);
      cache_.PutCurrent(history->record, current);
      return current;
    } catch (const Error& error) {
      // The base may have moved on since the row was read, and its old file been erased.
      if (error.code() != Code::kCorrupt || failed_base == history->record.base_location) throw;
      failed_base = history->record.base_location;
    }
  }
}

TableVersionPtr Versions::At(const journal::History& history, size_t index, TableVersionPtr from) {
  const VersionCache::Entry cached = cache_.Find(history.record.id);
  size_t applied = EntriesUpTo(history, index + 1, from).value_or(0);
  if (const size_t in_cache = EntriesUpTo(history, index + 1, cached.current).value_or(0); in_cache > applied) {
    applied = in_cache;
    from = cached.current;
  }
  if (applied == 0) from = Base(history.record, cached);
  if (applied > index) return from;

  iceberg::TableMetadata metadata = from->metadata;
  std::string location = from->location;
  for (; applied <= index; ++applied) {
    const journal::Entry& entry = history.entries[applied];
    try {
      metadata = Replay(metadata, entry, location);
    } catch (const Error& error) {
      throw error.Within("cannot replay the commit of " + entry.metadata_location, Code::kCorrupt);
    }
    location = entry.metadata_location;
  }
  return MakeTableVersion(location, std::move(metadata));
}

TableVersionPtr Versions::Base(const TableRecord& record, const VersionCache::Entry& cached) {
  for (const TableVersionPtr& version : {cached.current, cached.base}) {
    if (version && version->location == record.base_location) return version;
  }
  TableVersionPtr base = ReadTableFile(context_.store, record.base_location.value(), Blame::kStore);
  cache_.PutBase(record.id, base);
  return base;
}

}  // namespace firn::catalog

#include "maintenance/tiering/intelligent_tiering.h"

#include "catalog/warehouse.h"
#include "iceberg/codec/metadata_file.h"
#include "platform/base/log.h"

namespace firn::maintenance {
namespace {

// A page of a listing reads its whole folder, so pages are large.
constexpr size_t kPageEntries = 20'000;
constexpr size_t kMaxResting = 50'000;

Instant UsedAt(const ReadLog::Times& reads, const std::string& key, const objects::ObjectInfo& info) {
  const auto read = reads.find(key);
  return read == reads.end() ? info.modified : std::max(info.modified, read->second);
}

}  // namespace

std::string_view IntelligentTiering::Obstacle(const catalog::TableRecord& table) const {
  if (context_.store_is_remote) return "the object store moves the files, and does not tell Firn where";
  if (tiers_ == nullptr) return "nothing moves, because the server has no cold store; see --cold-storage";
  if (!catalog::HasOwnBucket(table.warehouse)) return "nothing moves, because the table is in an ordinary bucket";
  return "";
}

void IntelligentTiering::ForEachFile(const catalog::TableRecord& table,
                                     const std::function<void(const File&)>& visit) const {
  const objects::ObjectPath root = catalog::ParseLocation(table.warehouse);
  objects::ListQuery query{
      .bucket = root.bucket, .prefix = root.key.empty() ? "" : root.key + "/", .limit = kPageEntries};
  for (bool more = true; more;) {
    objects::TieredStore::TieredListing page = tiers_ != nullptr
                                                   ? tiers_->ListWithTiers(query)
                                                   : objects::TieredStore::TieredListing{context_.store.List(query)};
    page.is_cold.resize(page.listing.entries.size());
    more = page.listing.truncated;
    for (size_t i = 0; i < page.is_cold.size(); ++i) {
      objects::ListEntry& entry = page.listing.entries[i];
      query.after = entry.key;
      if (entry.info) visit({{root.bucket, entry.key}, std::move(*entry.info), page.is_cold[i]});
    }
  }
}

Outcome IntelligentTiering::Run(const Subject& subject) {
  Pass pass{subject, {.note = std::string(Obstacle(subject.table))}};
  if (context_.store_is_remote) return pass.outcome;
  if (const std::optional<Instant> until = RestsUntil(subject.table.id)) {
    pass.outcome.ComeBackBy(*until);
    return pass.outcome;
  }
  Survey(pass);
  if (!pass.out_of_time && !subject.dry_run) BeginRest(subject.table.id);
  // A later start may bring a cold store, and nothing else would wake an idle table.
  if (tiers_ == nullptr) pass.outcome.ComeBackBy(subject.Now() + std::chrono::days(1));
  return pass.outcome;
}

std::optional<Instant> IntelligentTiering::RestsUntil(const catalog::TableId& table) {
  const std::scoped_lock lock(mutex_);
  const auto found = rests_until_.find(table);
  if (found == rests_until_.end() || found->second <= context_.clock.Now()) return std::nullopt;
  return found->second;
}

void IntelligentTiering::BeginRest(const catalog::TableId& table) {
  const std::scoped_lock lock(mutex_);
  if (rests_until_.size() >= kMaxResting) rests_until_.clear();
  rests_until_.insert_or_assign(table, context_.clock.Now() + kRest);
}

void IntelligentTiering::Survey(Pass& pass) const {
  const Subject& subject = pass.subject;
  const bool moves = Obstacle(subject.table).empty();
  if (!subject.dry_run) {
    reads_.Flush();
    if (moves) tiers_->Tidy(catalog::ParseLocation(subject.table.warehouse).bucket);
  }
  // What is left in here at the end is of files that are gone, or too old to matter.
  ReadLog::Times reads = reads_.Stored(subject.table.id);
  if (!moves && reads.empty()) return;
  std::optional<Error> failure;
  size_t seen = 0;
  ForEachFile(subject.table, [&](const File& file) {
    subject.report("files", seen, seen + 1);
    ++seen;
    // The catalog reads metadata files for its clients, and mostly from its cache, so they would always look idle.
    if (file.info.size < kMinFileBytes || iceberg::IsMetadataFileName(file.path.key)) return;
    const Instant used_at = UsedAt(reads, file.path.key, file.info);
    if (subject.Now() < used_at + kArchiveAfter && reads.erase(file.path.key) > 0) {
      pass.outcome.ComeBackBy(used_at + kArchiveAfter);
    }
    try {
      if (moves) Place(pass, file, used_at);
    } catch (const Error& error) {
      if (error.code() != Code::kCorrupt) throw;
      failure = error;  // One damaged file does not hold up the others.
    }
  });
  if (!subject.dry_run) reads_.Forget(subject.table.id, reads, subject.fence);
  if (failure) throw Error(*failure);
}

void IntelligentTiering::Place(Pass& pass, const File& file, Instant used_at) const {
  const Subject& subject = pass.subject;
  const Instant now = subject.Now();
  // It may have been read since the run began.
  if (now >= used_at + kInfrequentAfter && !file.is_cold) {
    used_at = std::max(used_at, reads_.LastRead(subject.table.id, file.path.key).value_or(used_at));
  }
  const bool idle = now >= used_at + kInfrequentAfter;
  if (!idle) pass.outcome.ComeBackBy(used_at + kInfrequentAfter);
  if (idle == file.is_cold) return;
  if (pass.deadline && now >= *pass.deadline) {
    pass.out_of_time = true;
    pass.outcome.ComeBackBy(now);
    return;
  }
  if (subject.dry_run || (idle ? tiers_->MoveToCold(file.path, file.info) : tiers_->MoveToHot(file.path))) {
    pass.outcome.before.Add(static_cast<int64_t>(file.info.size));
  } else if (idle) {
    pass.outcome.ComeBackBy(now + kInfrequentAfter);  // It has just been replaced.
  }
  if (!pass.deadline) pass.deadline = now + kMovingTime;
}

std::function<bool(const iceberg::DataFile&)> IntelligentTiering::ColdFiles(const catalog::TableRecord& table) {
  if (tiers_ == nullptr || !tiers_->HasColdObjects(catalog::ParseLocation(table.warehouse).bucket)) return nullptr;
  return [&tiers = *tiers_, warehouse = table.warehouse](const iceberg::DataFile& file) {
    if (!catalog::IsInWarehouse(warehouse, file.path)) return false;
    const std::optional<objects::Object> object = tiers.Open(catalog::ParseLocation(file.path));
    return object && objects::TieredStore::IsCold(*object);
  };
}

TierAmounts IntelligentTiering::Measure(const catalog::TableRecord& table) const {
  const ReadLog::Times reads = reads_.Stored(table.id);
  const Instant now = context_.clock.Now();
  TierAmounts amounts;
  ForEachFile(table, [&](const File& file) {
    const Tier if_cold = now >= UsedAt(reads, file.path.key, file.info) + kArchiveAfter ? kArchiveInstant : kInfrequent;
    amounts.at(file.is_cold ? if_cold : kFrequent).Add(static_cast<int64_t>(file.info.size));
  });
  return amounts;
}

void IntelligentTiering::QueueRecall(const objects::ObjectPath& path) {
  const std::scoped_lock lock(mutex_);
  if (recalls_.size() < kMaxRecalls) recalls_.emplace(path.bucket, path.key);
}

bool IntelligentTiering::RecallOne() {
  std::unique_lock lock(mutex_);
  if (recalls_.empty()) return false;
  const auto [bucket, key] = *recalls_.begin();
  recalls_.erase(recalls_.begin());
  lock.unlock();
  try {
    tiers_->MoveToHot({bucket, key});
  } catch (const Error& error) {
    Log(LogLevel::kWarning, "a file that was read stays in the cold store for now").With("error", error.what());
  }
  return true;
}

}  // namespace firn::maintenance

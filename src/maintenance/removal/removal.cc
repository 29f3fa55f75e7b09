#include "maintenance/removal/removal.h"

#include <span>

#include "catalog/state/held_versions.h"
#include "catalog/state/hidden_objects.h"
#include "catalog/state/reference_rows.h"
#include "catalog/warehouse.h"
#include "iceberg/codec/metadata_file.h"
#include "maintenance/removal/eraser.h"
#include "maintenance/removal/survey.h"

namespace firn::maintenance {
namespace {

namespace hidden_objects = catalog::hidden_objects;
namespace reference_rows = catalog::reference_rows;
using catalog::Needs;

constexpr Millis kJournalDelay = std::chrono::seconds(5);
// Queries may still be reading a snapshot that has just expired, and Spark's expiry reads it after its commit.
constexpr Millis kReadableAfterRelease = std::chrono::hours(1);
// The current one too.
constexpr int64_t kVersionsSpared = catalog::StoreWriter::kMinVersionsWritten + 1;

// Why a file is looked at.
enum class Lead { kOldMetadata, kReleased, kListed };
enum class Action { kHide, kErase, kForget };

struct Candidate {
  std::string key;
  std::optional<objects::ObjectInfo> info;  // Absent if the object is.
};

struct Verdict {
  std::string key;
  Action action;
  int64_t bytes = 0;
};

// Each file is judged twice. The first time only picks those worth holding up commits for. The second, under the
// table's lock and in the transaction that condemns them, is the proof.
class Collector {
 public:
  Collector(const Subject& subject, const RemovalOptions& options)
      : subject_(subject),
        options_(options),
        database_(subject.catalog.context.database),
        store_(subject.catalog.context.store),
        id_(subject.table.id),
        prefix_(PrefixOf(subject.table)),
        needs_(Settle()) {
    needs_.lock.reset();
    if (!subject.dry_run) {
      EraseCondemned(
          subject, database_.Read([&](db::Transaction& txn) { return hidden_objects::CondemnedUnder(txn, prefix_); }));
    }
  }

  bool IsAllowed() const { return needs_.table.state == catalog::State::kLive && AllowsCollection(needs_.version); }

  void CollectOldMetadata() {
    std::vector<std::string> keys = OldMetadataKeys(subject_, options_.erase_expired_now ? 0 : kVersionsSpared);
    std::erase_if(keys, [&](const std::string& key) { return needs_.logged.contains(key); });
    for (size_t done = 0; done < keys.size(); done += kFilesPerBatch) {
      subject_.report("metadata files", done, keys.size());
      Collect(Lead::kOldMetadata,
              Look(std::span(keys).subspan(done, std::min<size_t>(kFilesPerBatch, keys.size() - done))));
    }
    if (needs_.table.HasJournal()) outcome_.ComeBackBy(subject_.Now() + kJournalDelay);
  }

  void CollectReleased() {
    VisitKeys(subject_, reference_rows::ReleasedKeys, [&](std::vector<std::string>& keys) {
      if (!options_.erase_expired_now) DropThoseWaiting(keys);
      Collect(Lead::kReleased, Look(keys));
    });
  }

  void CollectListed() {
    VisitObjects(subject_, [&](const std::vector<objects::ListEntry>& page) {
      std::vector<Candidate> batch;
      for (const objects::ListEntry& entry : page) {
        if (!counted_.contains(entry.key)) batch.push_back({entry.key, entry.info});
        if (batch.size() == kFilesPerBatch) Collect(Lead::kListed, std::exchange(batch, {}));
      }
      Collect(Lead::kListed, batch);
    });
  }

  void CollectUploads() {
    for (const objects::Upload& upload : store_.ListUploads(prefix_.bucket)) {
      const std::optional<Instant> last = LastActivity(store_, upload);
      if (!last || !IsDue(*last + options_.unreferenced_age)) continue;
      if (!subject_.dry_run) AbortUnlessEnded(store_, upload);
      ++uploads_;
    }
  }

  Outcome Finish() {
    std::vector<std::string> notes;
    if (!AllowsCollection(needs_.version)) notes.emplace_back("gc.enabled is off, so nothing is removed");
    if (hidden_ > 0) notes.push_back(fmt::format("files made noncurrent: {}", hidden_));
    if (uploads_ > 0) notes.push_back(fmt::format("abandoned uploads: {}", uploads_));
    if (missing_) {
      notes.push_back(
          fmt::format("{} is needed but missing, so files that were never committed stay", Excerpt(*missing_)));
    }
    if (met_pin_) notes.emplace_back("some files wait for a running query or copy");
    if (met_lag_) notes.emplace_back("some files wait until a replica has them");
    outcome_.note = Join(notes, "; ");
    return outcome_;
  }

 private:
  Needs Settle() const { return subject_.catalog.references.Settle(id_, SnapshotProgress(subject_)); }

  // Most released files are waiting out their noncurrent days, and the store need not be asked about those.
  void DropThoseWaiting(std::vector<std::string>& keys) {
    database_.Read([&](db::Transaction& txn) {
      std::erase_if(keys, [&](const std::string& key) {
        const auto hiding = hidden_objects::Find(txn, {prefix_.bucket, key});
        return hiding && !IsDue(hiding->at + options_.noncurrent_age);
      });
    });
  }

  bool IsAnyFileMissing() {
    if (!std::exchange(surveyed_, true)) missing_ = FindMissingFile(subject_);
    return missing_.has_value();
  }

  std::vector<Candidate> Look(std::span<const std::string> keys) const {
    std::vector<Candidate> candidates;
    for (const std::string& key : keys) candidates.push_back({key, InspectOwn(store_, prefix_, key)});
    return candidates;
  }

  bool IsDue(Instant at) {
    if (at > subject_.Now()) outcome_.ComeBackBy(at);
    return at <= subject_.Now();
  }

  bool IsPinned(db::Transaction& txn, int64_t released_by) {
    if (catalog::held_versions::Protect(txn, id_, released_by)) {
      met_lag_ = true;
    } else if (subject_.catalog.pins.Protect(txn, needs_.table, released_by)) {
      met_pin_ = true;
    } else {
      return false;
    }
    outcome_.ComeBackBy(subject_.Now() + kPinnedDelay);
    return true;
  }

  std::optional<Action> Judge(db::Transaction& txn, Lead lead, const Candidate& file) {
    const std::string key = catalog::NormalKey(file.key);
    const bool is_hint = ("/" + key).ends_with("/version-hint.text");
    if (needs_.Includes(txn, key) || needs_.journalled.contains(key)) return std::nullopt;
    if (!file.info) return Action::kForget;
    if (lead == Lead::kOldMetadata) return Action::kErase;

    const std::optional<reference_rows::Release> release = reference_rows::FindRelease(txn, id_, key);
    // Each released file has had its turn under its normalised key.
    if (lead == Lead::kReleased ? !release : release && key == file.key) return std::nullopt;
    if (IsPinned(txn, release ? release->revision : 0)) return std::nullopt;
    if (lead == Lead::kReleased && file.info->modified > release.value().at) return Action::kForget;
    if (lead == Lead::kReleased && options_.erase_expired_now) return Action::kErase;

    const auto hiding = hidden_objects::Find(txn, {prefix_.bucket, file.key});
    const Instant of_age = file.info->modified + options_.unreferenced_age;
    if (hiding) {
      return IsDue(std::max(of_age, hiding->at + options_.noncurrent_age)) ? std::optional(Action::kErase)
                                                                           : std::nullopt;
    }
    if (is_hint || !IsDue(release ? std::max(of_age, release->at + kReadableAfterRelease) : of_age))
      return std::nullopt;
    if (options_.noncurrent_age == Millis::zero()) return Action::kErase;
    outcome_.ComeBackBy(subject_.Now() + options_.noncurrent_age);
    return Action::kHide;
  }

  std::vector<Verdict> JudgeAll(db::Transaction& txn, Lead lead, const std::vector<Candidate>& files) {
    std::vector<Verdict> verdicts;
    if (!IsAllowed()) return verdicts;
    for (const Candidate& file : files) {
      const std::optional<Action> action = Judge(txn, lead, file);
      if (action) verdicts.push_back({file.key, *action, file.info ? static_cast<int64_t>(file.info->size) : 0});
    }
    return verdicts;
  }

  void Collect(Lead lead, const std::vector<Candidate>& files) {
    std::vector<Verdict> verdicts = database_.Read([&](db::Transaction& txn) { return JudgeAll(txn, lead, files); });
    if (verdicts.empty() || (lead == Lead::kListed && IsAnyFileMissing())) return;
    if (!subject_.dry_run) verdicts = Condemn(lead, verdicts);
    std::vector<std::string> condemned;
    for (const Verdict& verdict : verdicts) {
      if (verdict.action == Action::kHide) ++hidden_;
      if (verdict.action != Action::kErase) continue;
      outcome_.before.Add(verdict.bytes);
      condemned.push_back(verdict.key);
    }
    if (!subject_.dry_run) return EraseCondemned(subject_, condemned);
    if (lead == Lead::kOldMetadata) counted_.insert(condemned.begin(), condemned.end());
  }

  std::vector<Verdict> Condemn(Lead lead, const std::vector<Verdict>& suspects) {
    std::vector<std::string> keys;
    keys.reserve(suspects.size());
    for (const Verdict& suspect : suspects) keys.push_back(suspect.key);
    needs_ = Settle();
    const KeyedMutex::Guard lock = std::move(needs_.lock);
    const std::vector<Candidate> files = Look(keys);
    return database_.Write([&](db::Transaction& txn) {
      subject_.fence(txn);
      needs_.CheckStillHold(txn);
      std::vector<Verdict> verdicts = JudgeAll(txn, lead, files);
      for (const Verdict& verdict : verdicts) Store(txn, verdict);
      return verdicts;
    });
  }

  void Store(db::Transaction& txn, const Verdict& verdict) const {
    const objects::ObjectPath path{prefix_.bucket, verdict.key};
    switch (verdict.action) {
      case Action::kHide:
        return hidden_objects::Hide(txn, path, subject_.Now(), false);
      case Action::kForget:
        if (!catalog::HasOwnBucket(subject_.table.warehouse)) hidden_objects::Revive(txn, path);
        return reference_rows::Forget(txn, id_, verdict.key, path.Uri());
      case Action::kErase:
        // A commit that names a metadata file reads it anyway.
        if (!iceberg::IsMetadataFileName(verdict.key)) catalog::table_rows::NoteErasure(txn, id_);
        return hidden_objects::Condemn(txn, path, subject_.Now());
    }
  }

  const Subject& subject_;
  const RemovalOptions options_;
  db::Database& database_;
  objects::ObjectStore& store_;
  const catalog::TableId id_;
  const objects::ObjectPath prefix_;
  Needs needs_;

  Outcome outcome_;
  int64_t hidden_ = 0;
  int64_t uploads_ = 0;
  bool met_pin_ = false;
  bool met_lag_ = false;
  bool surveyed_ = false;
  std::optional<std::string> missing_;
  std::unordered_set<std::string> counted_;  // Metadata files that a dry run has pretended to erase.
};

}  // namespace

Outcome FollowCommits(const Subject& subject) {
  Collector collector(subject, {});
  if (collector.IsAllowed()) collector.CollectOldMetadata();
  return collector.Finish();
}

Outcome RemoveUnreferencedFiles(const Subject& subject, const RemovalOptions& options) {
  if (!subject.dry_run) {
    subject.catalog.warehouses.ExpectChanges(subject.table.id);
    subject.catalog.writer.CatchUpFully(subject.table.id);
  }
  Collector collector(subject, options);
  if (!collector.IsAllowed()) return collector.Finish();
  collector.CollectOldMetadata();
  collector.CollectReleased();
  // In an ordinary bucket, a file that the table never named may be anybody's.
  if (catalog::HasOwnBucket(subject.table.warehouse)) {
    collector.CollectListed();
    collector.CollectUploads();
  }
  return collector.Finish();
}

}  // namespace firn::maintenance

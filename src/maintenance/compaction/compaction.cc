#include "maintenance/compaction/compaction.h"

#include <atomic>
#include <unordered_set>

#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/data/write/settings.h"
#include "iceberg/ops/manifest_output.h"
#include "iceberg/ops/snapshot_builder.h"
#include "maintenance/compaction/listing.h"
#include "maintenance/compaction/overwrites.h"
#include "maintenance/compaction/swap.h"
#include "platform/base/error.h"
#include "platform/base/parallel.h"

namespace firn::maintenance {
namespace {

using iceberg::FileTask;
using iceberg::ManifestFile;
using iceberg::RowOrder;
using iceberg::TableMetadata;
using Replacements = std::vector<std::unique_ptr<Replacement>>;

constexpr int kMaxPasses = 8;
constexpr int64_t kSmallManifestsToMerge = 20;
constexpr Millis kRetryAfter{5000};
// An automatic run then makes room for other jobs, and plans again with the partitions that have become due.
constexpr Millis kTurn{20'000};
// A group below this cannot keep the cores busy, so several are rewritten at once, each with at least that memory.
constexpr int64_t kLightGroupBytes = 8 << 20;
constexpr size_t kLightGroupMemoryBytes = 64 << 20;

RowOrder OrderOf(const TableMetadata& table, Strategy strategy) {
  const bool has_order = !table.DefaultSortOrder().fields.empty();
  if (strategy == Strategy::kBinpack || (strategy == Strategy::kAuto && !has_order)) return RowOrder::kAsStored;
  const bool z_order = strategy == Strategy::kZOrder;
  if (!has_order)
    Fail(Code::kInvalid, "the strategy {} needs a sort order, and the table has none", z_order ? "z-order" : "sort");
  return z_order ? RowOrder::kZOrder : RowOrder::kSorted;
}

// Of the group's own files, so that other groups may still succeed.
bool IsFaultOfFiles(const Error& error) {
  const Code code = error.code();
  return code == Code::kCorrupt || code == Code::kNoSuchObject || code == Code::kInvalid ||
         code == Code::kNotImplemented;
}

class Compaction {
 public:
  Compaction(iceberg::TableHandle& table, const CompactionOptions& options, const Clock& clock,
             const iceberg::ProgressReport& report)
      : handle_(table), io_(table.files()), options_(options), clock_(clock), report_(report), began_(clock.Now()) {}

  // What a pass writes can be due in turn, as its size is not known beforehand.
  Outcome Run() {
    int passes = 1;
    while (Pass() && !damage_ && passes < kMaxPasses) ++passes;
    if (damage_) throw Error(*damage_);
    if (passes == kMaxPasses) outcome_.ComeBackBy(clock_.Now() + kRetryAfter);
    outcome_.note = Join(notes_, "; ");
    return std::move(outcome_);
  }

 private:
  // Returns whether it committed, with no writer coming between. A writer's commit brings another run.
  bool Pass() {
    notes_.clear();
    table_ = handle_.Load();
    order_ = OrderOf(table_, options_.strategy);
    head_ = HeadOf(table_, std::string(iceberg::kMainBranch));
    if (head_ == nullptr) return false;
    last_ = head_->id;
    alone_ = true;
    gives_way_ = false;

    const Listing listing(io_, table_, *head_);
    std::vector<Group> groups = ChooseGroups(listing);
    if (options_.dry_run) {
      Estimate(listing, groups);
      return false;
    }
    if (ShareOut(groups)) return options_.thorough && HasMoved();
    for (const Group& group : groups) rows_total_ += static_cast<size_t>(group.Rows());
    for (std::vector<Group>& some : PlanCommits(std::move(groups), options_)) {
      ReadMetrics(io_, table_, listing.manifests, some);
      if (const Replacements replacements = Rewrite(std::move(some)); !replacements.empty()) Commit(replacements);
      if (options_.thorough || last_ == head_->id || clock_.Now() < began_ + kTurn) continue;
      outcome_.ComeBackBy(clock_.Now());
      return false;
    }
    if (options_.share) return false;
    if (last_ == head_->id && !gives_way_) Tidy(listing);
    return alone_ && last_ != head_->id;
  }

  // False if the groups make only one share.
  bool ShareOut(const std::vector<Group>& groups) {
    const std::vector<Share> shares =
        options_.share_out ? PlanShares(groups, options_.share_bytes) : std::vector<Share>();
    if (shares.size() < 2) return false;
    shared_files_ = outcome_.before.files;
    for (const Outcome& one : options_.share_out(shares)) {
      Count(one.before, one.after);
      outcome_.rows_removed += one.rows_removed;
      if (!one.note.empty()) notes_.push_back(one.note);
    }
    if (!notes_.empty()) outcome_.ComeBackBy(clock_.Now() + kRetryAfter);
    return true;
  }

  bool HasMoved() const { return outcome_.before.files > shared_files_; }

  std::vector<Group> ChooseGroups(const Listing& listing) {
    if (options_.share) return GroupsOf(*options_.share, listing.tasks);
    const bool filters = options_.filter.op != iceberg::Expression::Op::kTrue;
    Plan plan = PlanGroups(table_, filters ? PlanScan(io_, table_, {.filter = options_.filter}).tasks : listing.tasks,
                           options_, order_ == RowOrder::kSorted);
    if (plan.cold_files > 0) notes_.push_back(fmt::format("{} cold files were left alone", plan.cold_files));
    if (plan.groups.empty() || !CanWrite()) return {};
    if (options_.thorough) return std::move(plan.groups);

    const RecentOverwrites overwrites(io_, table_, *head_, clock_.Now());
    size_t waiting = 0;
    std::erase_if(plan.groups, [&](const Group& group) {
      const std::optional<Instant> until = overwrites.WaitUntil(group);
      if (!until) return false;
      outcome_.ComeBackBy(*until);
      waiting += group.tasks.size();
      return true;
    });
    gives_way_ = waiting > 0;
    if (gives_way_) notes_.push_back(fmt::format("{} files wait in partitions that are being overwritten", waiting));
    return std::move(plan.groups);
  }

  // The owner chose another format, and trying again would not help.
  bool CanWrite() {
    try {
      iceberg::CheckWritesPlainParquet(table_.properties, iceberg::kWriteFormatProperty);
      return true;
    } catch (const Error& error) {
      notes_.push_back(fmt::format("no data file was rewritten: {}", error.what()));
      return false;
    }
  }

  // The groups come smallest first.
  Replacements Rewrite(std::vector<Group> groups) {
    const auto is_light = [](const Group& group) { return group.Bytes() < kLightGroupBytes; };
    const auto light = static_cast<size_t>(std::ranges::count_if(groups, is_light));
    // More than the cores, as much of a small rewrite is waiting for the disk.
    const size_t threads =
        std::max<size_t>(1, std::min({light, 2 * CoreCount(), options_.memory_bytes / kLightGroupMemoryBytes}));
    Replacements done(groups.size());
    ParallelFor(
        light, [&](size_t i) { done[i] = Rewrite(std::move(groups[i]), options_.memory_bytes / threads); }, threads);
    for (size_t i = light; i < groups.size(); ++i) done[i] = Rewrite(std::move(groups[i]), options_.memory_bytes);
    std::erase(done, nullptr);
    Report(0);
    return done;
  }

  // Null if there is nothing to commit.
  std::unique_ptr<Replacement> Rewrite(Group group, size_t memory_bytes) {
    Report(0);
    const bool must_shrink = group.only_merges && !group.ChangesSpec();
    const size_t inputs = group.tasks.size();
    try {
      auto replacement =
          std::make_unique<Replacement>(io_, table_, head_->sequence_number.value_or(0), std::move(group),
                                        iceberg::RewriteOptions{order_, options_.target_file_bytes, memory_bytes,
                                                                [this](int64_t rows) { Report(rows); }});
      return must_shrink && replacement->outputs().files().size() >= inputs ? nullptr : std::move(replacement);
    } catch (const Error& error) {
      if (stopped_ || !IsFaultOfFiles(error)) throw;
      const std::scoped_lock lock(mutex_);
      if (!damage_) damage_ = error;
      return nullptr;
    }
  }

  void Report(int64_t more_rows) {
    const size_t done = rows_done_ += static_cast<size_t>(more_rows);
    try {
      if (report_) report_("rows", std::min(done, rows_total_), rows_total_);
    } catch (const Error&) {
      stopped_ = true;
      throw;
    }
  }

  Swapped Commit(const Replacements& replacements) {
    Swapped swapped = Swap(handle_, table_, replacements, clock_);
    Count(swapped.before, swapped.after);
    outcome_.rows_removed += swapped.rows_removed;
    if (swapped.groups_given_up > 0) {
      gives_way_ = true;
      notes_.push_back(
          fmt::format("{} groups of files were given up, as writers changed them", swapped.groups_given_up));
      outcome_.ComeBackBy(clock_.Now() + kRetryAfter);
    }
    if (swapped.snapshot) {
      alone_ = alone_ && swapped.snapshot->parent_id == last_;
      last_ = swapped.snapshot->id;
    }
    return swapped;
  }

  void Count(const Amount& before, const Amount& after) {
    outcome_.before = {outcome_.before.files + before.files, outcome_.before.bytes + before.bytes};
    outcome_.after = {outcome_.after.files + after.files, outcome_.after.bytes + after.bytes};
  }

  Amount ManifestsToMerge(const Listing& listing) const {
    std::vector<ManifestFile> manifests = listing.manifests;
    Amount small;
    for (const ManifestFile& one :
         TakeSmallManifests(table_, manifests, options_.thorough ? 2 : kSmallManifestsToMerge))
      small.Add(one.length_bytes);
    return small;
  }

  // Any commit drops dead delete files and merges manifests. This makes one for their sake alone.
  void Tidy(const Listing& listing) {
    const bool has_dead = !listing.DeadDeletes([](const auto&, const auto&) { return true; }).empty();
    const Amount small = ManifestsToMerge(listing);
    if (!has_dead && small.files == 0) return;
    Report(0);
    const Swapped swapped = Commit({});
    if (!swapped.snapshot || has_dead) return;
    Amount merged;
    for (const ManifestFile& manifest : ReadManifestList(io_, *swapped.snapshot)) {
      if (manifest.added_snapshot_id == swapped.snapshot->id) merged.Add(manifest.length_bytes);
    }
    Count(small, merged);
  }

  // Takes the new files to be as large as the old.
  void Estimate(const Listing& listing, const std::vector<Group>& groups) {
    std::unordered_set<std::string_view> replaced;
    for (const Group& group : groups) {
      for (const FileTask& task : group.tasks) replaced.insert(task.data.file.path);
      const int64_t bytes = group.Bytes();
      Count({std::ssize(group.tasks), bytes}, {1 + ((bytes - 1) / options_.target_file_bytes), bytes});
    }
    const auto stays = [&](const FileTask& task, const auto&) { return !replaced.contains(task.data.file.path); };
    for (const iceberg::DataFile& dead : listing.DeadDeletes(stays)) outcome_.before.Add(BytesOf(dead));
    if (const Amount small = ManifestsToMerge(listing); outcome_.before.files == 0 && small.files > 0)
      Count(small, {1, small.bytes});
  }

  iceberg::TableHandle& handle_;
  iceberg::FileIo& io_;
  const CompactionOptions& options_;
  const Clock& clock_;
  const iceberg::ProgressReport& report_;
  const Instant began_;

  // Of the present pass.
  TableMetadata table_;
  const iceberg::Snapshot* head_ = nullptr;
  RowOrder order_ = RowOrder::kAsStored;
  iceberg::SnapshotId last_;  // The head, or the last snapshot that the pass made.
  bool alone_ = true;
  bool gives_way_ = false;  // To a writer that overwrites, whom any commit can cost a 409.
  std::vector<std::string> notes_;

  Outcome outcome_;
  int64_t shared_files_ = 0;  // How many had been replaced when the last shares went out.
  size_t rows_total_ = 0;
  std::atomic<size_t> rows_done_ = 0;
  std::atomic<bool> stopped_ = false;
  std::mutex mutex_;
  std::optional<Error> damage_;  // The first. It is thrown once the sound groups are committed.
};

}  // namespace

Outcome Compact(iceberg::TableHandle& table, const CompactionOptions& options, const Clock& clock,
                const iceberg::ProgressReport& report) {
  FIRN_CHECK(options.target_file_bytes > 0);
  return Compaction(table, options, clock, report).Run();
}

}  // namespace firn::maintenance

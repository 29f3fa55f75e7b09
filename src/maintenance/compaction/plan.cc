#include "maintenance/compaction/plan.h"

#include <cmath>
#include <map>
#include <span>
#include <unordered_map>

#include "iceberg/model/properties.h"
#include "iceberg/ops/delete_index.h"

namespace firn::maintenance {
namespace {

using iceberg::FileTask;

constexpr int64_t kSmallFilesToMerge = 5;
constexpr int64_t kTinyBytes = 128 << 10;
constexpr double kDeletedShareToApply = 0.1;
constexpr int64_t kDeleteFilesToApply = 5;
// A larger file bears more delete files, or a stream of upserts would have the whole table rewritten at each turn.
constexpr int64_t kBytesPerDeleteFile = 4 << 20;
// Of a group, and of a commit.
constexpr int64_t kMaxTargetSizes = 10;
constexpr size_t kMaxFiles = 10'000;

// Sizes and counts come from clients' manifests.
int64_t Plus(int64_t sum, int64_t more) { return sum + std::clamp<int64_t>(more, 0, INT64_MAX - sum); }

struct Candidate {
  FileTask* task;
  bool is_small;
  bool is_due;  // By itself, whatever else the partition holds.

  int64_t bytes() const { return task->data.file.size_bytes; }
};

class Planner {
 public:
  Planner(const iceberg::TableMetadata& table, const CompactionOptions& options, bool sorts)
      : table_(table),
        options_(options),
        sorts_(sorts),
        small_bytes_(Tuned(kSmallFileBytesProperty, options.target_file_bytes / 2)),
        small_files_to_merge_(options.min_input_files.value_or(Tuned(kSmallFilesProperty, kSmallFilesToMerge))),
        delete_files_to_apply_(Tuned(kDeleteFilesProperty, kDeleteFilesToApply)) {}

  Plan Run(std::vector<FileTask>& tasks) {
    for (const FileTask& task : tasks) {
      for (const iceberg::SharedEntry& deletes : task.deletes)
        rows_reached_[deletes.get()] += static_cast<double>(task.data.file.record_count);
    }
    std::map<std::string, std::vector<Candidate>> partitions;
    for (FileTask& task : tasks) {
      const iceberg::DataFile& file = task.data.file;
      const Candidate candidate{&task, file.size_bytes < small_bytes_, IsDue(task)};
      if (candidate.is_small || candidate.is_due)
        partitions[iceberg::PartitionKey(file.spec_id, file.partition)].push_back(candidate);
    }
    for (auto& [key, candidates] : partitions) {
      std::ranges::stable_sort(candidates, {}, &Candidate::bytes);
      AddGroups(ChooseWarm(std::move(candidates)));
    }
    return std::move(plan_);
  }

 private:
  int64_t Tuned(std::string_view property, int64_t usual) const {
    return std::max<int64_t>(1, iceberg::property::Integer(table_.properties, property, usual));
  }

  bool IsDue(const FileTask& task) const {
    const iceberg::DataFile& file = task.data.file;
    if (options_.thorough)
      return !task.deletes.empty() || (sorts_ && file.sort_order_id != table_.default_sort_order_id);
    if (options_.delete_file_threshold) return std::ssize(task.deletes) >= *options_.delete_file_threshold;
    // A delete file's rows are taken to be spread evenly over the files that it applies to.
    double deleted_share = 0;
    for (const iceberg::SharedEntry& deletes : task.deletes)
      deleted_share += static_cast<double>(deletes->file.record_count) / std::max(1.0, rows_reached_.at(deletes.get()));
    return deleted_share >= kDeletedShareToApply ||
           std::ssize(task.deletes) >= std::max(delete_files_to_apply_, file.size_bytes / kBytesPerDeleteFile);
  }

  // How many of the smallest to merge. A file joins only others that together are as large, so it moves up a tier, to
  // twice its size or more, each time that it is written. Tiny files cost too little to be kept apart. Where each file
  // is in a tier of its own, the two tiers that are nearest become one.
  size_t CountToMerge(std::span<const Candidate> small) const {
    if (options_.thorough) return small.size() > 1 ? small.size() : 0;
    if (std::ssize(small) < small_files_to_merge_) return 0;
    const int64_t tiny = std::min(kTinyBytes, options_.target_file_bytes / 32);
    size_t count = 0;
    double least_step = HUGE_VAL;
    int64_t smaller = Plus(0, small.front().bytes());
    for (size_t i = 1; i < small.size(); smaller = Plus(smaller, small[i++].bytes())) {
      const auto bytes = static_cast<double>(small[i].bytes());
      const double step = small[i].bytes() <= tiny ? 1 : std::max(1.0, bytes / (static_cast<double>(smaller) + 1));
      if (step > least_step) continue;
      least_step = step;
      count = i + 1;
    }
    return count;
  }

  std::vector<Candidate> Choose(const std::vector<Candidate>& ascending) const {
    const size_t merged = CountToMerge({ascending.begin(), std::ranges::find(ascending, false, &Candidate::is_small)});
    std::vector<Candidate> chosen;
    for (size_t i = 0; i < ascending.size(); ++i) {
      if (i < merged || ascending[i].is_due) chosen.push_back(ascending[i]);
    }
    return chosen;
  }

  // Asks what is cold only where there is work.
  std::vector<Candidate> ChooseWarm(std::vector<Candidate> ascending) {
    std::vector<Candidate> chosen = Choose(ascending);
    if (chosen.empty() || options_.thorough || !options_.is_cold) return chosen;
    const auto is_cold = [this](const Candidate& one) { return options_.is_cold(one.task->data.file); };
    plan_.cold_files += std::ranges::count_if(chosen, is_cold);
    std::erase_if(ascending, is_cold);
    return Choose(ascending);
  }

  iceberg::SpecId OutputSpec(const FileTask& task) const {
    return options_.thorough ? table_.default_spec_id : SpecToRewriteIn(table_, task.data.file.spec_id);
  }

  // In the order of writing, which keeps rows of about the same time together.
  void AddGroups(std::vector<Candidate> chosen) {
    std::ranges::sort(chosen, {},
                      [](const Candidate& one) { return std::pair(one.task->data.data_sequence, one.task); });
    Group group;
    int64_t bytes = 0;
    const auto close = [&] {
      if (group.tasks.size() > 1 || !group.only_merges) plan_.groups.push_back(std::move(group));
      group = {};
      bytes = 0;
    };
    for (const Candidate& one : chosen) {
      if (bytes / kMaxTargetSizes >= options_.target_file_bytes || group.tasks.size() == kMaxFiles) close();
      bytes = Plus(bytes, one.bytes());
      if (one.is_due || !one.task->deletes.empty()) group.only_merges = false;
      if (group.tasks.empty()) group.output_spec = OutputSpec(*one.task);
      group.tasks.push_back(std::move(*one.task));
    }
    close();
  }

  const iceberg::TableMetadata& table_;
  const CompactionOptions& options_;
  bool sorts_;
  int64_t small_bytes_;
  int64_t small_files_to_merge_;
  int64_t delete_files_to_apply_;
  std::unordered_map<const iceberg::ManifestEntry*, double> rows_reached_;  // By each delete file.
  Plan plan_;
};

}  // namespace

int64_t Group::Bytes() const {
  int64_t bytes = 0;
  for (const FileTask& task : tasks) bytes = Plus(bytes, task.data.file.size_bytes);
  return bytes;
}

int64_t Group::Rows() const {
  int64_t rows = 0;
  for (const FileTask& task : tasks) rows = Plus(rows, task.data.file.record_count);
  return rows;
}

Plan PlanGroups(const iceberg::TableMetadata& table, std::vector<FileTask> tasks, const CompactionOptions& options,
                bool sorts) {
  return Planner(table, options, sorts).Run(tasks);
}

std::vector<std::vector<Group>> PlanCommits(std::vector<Group> groups, const CompactionOptions& options) {
  // The quickest first, and in a smaller commit, so that a large partition does not keep small ones waiting.
  std::multimap<int64_t, Group> by_size;
  for (Group& group : groups) {
    const int64_t bytes = group.Bytes();
    by_size.emplace(bytes, std::move(group));
  }
  std::vector<std::vector<Group>> commits;
  int64_t bytes = 0;
  size_t files = 0;
  for (auto& [group_bytes, group] : by_size) {
    bytes = Plus(bytes, group_bytes);
    files += group.tasks.size();
    const int64_t target_sizes = commits.size() == 1 ? 1 : kMaxTargetSizes;
    if (commits.empty() || bytes / target_sizes > options.target_file_bytes || files > kMaxFiles) {
      commits.emplace_back();
      bytes = group_bytes;
      files = group.tasks.size();
    }
    commits.back().push_back(std::move(group));
  }
  return commits;
}

std::vector<Share> PlanShares(const std::vector<Group>& groups, int64_t least_bytes) {
  std::vector<Share> shares;
  int64_t bytes = least_bytes;
  for (const Group& group : groups) {
    if (bytes >= least_bytes) {
      shares.emplace_back();
      bytes = 0;
    }
    bytes = Plus(bytes, group.Bytes());
    NamedGroup& named = shares.back().emplace_back(NamedGroup{{}, group.output_spec, group.only_merges});
    for (const iceberg::FileTask& task : group.tasks) named.files.push_back(task.data.file.path);
  }
  return shares;
}

std::vector<Group> GroupsOf(const Share& share, const std::vector<iceberg::FileTask>& tasks) {
  std::multimap<std::string_view, const iceberg::FileTask*> by_path;
  for (const iceberg::FileTask& task : tasks) by_path.emplace(task.data.file.path, &task);
  std::vector<Group> groups;
  for (const NamedGroup& named : share) {
    if (std::ranges::any_of(named.files, [&](const std::string& path) { return by_path.count(path) != 1; })) continue;
    Group& group = groups.emplace_back(Group{{}, named.output_spec, named.only_merges});
    for (const std::string& path : named.files) group.tasks.push_back(*by_path.find(path)->second);
  }
  return groups;
}

}  // namespace firn::maintenance

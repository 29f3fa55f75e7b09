#include "maintenance/compaction/plan.h"
#include "support/helpers.h"

namespace firn::maintenance {
namespace {

using iceberg::FileTask;
using Sizes = std::vector<int64_t>;

constexpr int64_t kKiB = 1 << 10;
constexpr int64_t kMiB = 1 << 20;

// Its rows take 100 bytes each.
FileTask FileOf(int64_t bytes, int64_t partition = 0) {
  return {.data = {.file = {.partition = {partition}, .record_count = bytes / 100, .size_bytes = bytes}}};
}

iceberg::SharedEntry DeletesOf(int64_t rows) {
  return std::make_shared<iceberg::ManifestEntry>(iceberg::ManifestEntry{.file = {.record_count = rows}});
}

std::vector<Group> GroupsOf(std::vector<FileTask> tasks, const CompactionOptions& options = {}) {
  static const iceberg::TableMetadata table;
  return PlanGroups(table, std::move(tasks), options, false).groups;
}

Sizes Chosen(const Sizes& sizes, const CompactionOptions& options = {}) {
  std::vector<FileTask> tasks;
  for (const int64_t bytes : sizes) tasks.push_back(FileOf(bytes));
  Sizes chosen;
  for (const Group& group : GroupsOf(tasks, options)) {
    for (const FileTask& task : group.tasks) chosen.push_back(task.data.file.size_bytes);
  }
  return chosen;
}

// One partition, in which a merged file is as large as its parts.
struct Simulation {
  void Append(int64_t bytes) {
    appended += bytes;
    small.push_back(bytes);
  }

  void Compact() {
    for (Sizes chosen = Chosen(small); !chosen.empty(); chosen = Chosen(small)) {
      int64_t merged = 0;
      for (const int64_t bytes : chosen) {
        small.erase(std::ranges::find(small, bytes));
        merged += bytes;
      }
      rewritten += merged;
      if (merged < 256 * kMiB) small.push_back(merged);
    }
    most_small = std::max(most_small, small.size());
  }

  Sizes small;
  int64_t appended = 0;
  int64_t rewritten = 0;
  size_t most_small = 0;
};

TEST(CompactionPlan, FiveSmallFilesAreMergedAndFourAreNot) {
  EXPECT_EQ(Chosen(Sizes(4, kMiB)), Sizes());
  EXPECT_EQ(Chosen(Sizes(5, kMiB)), Sizes(5, kMiB));
  EXPECT_EQ(Chosen(Sizes(5, 256 * kMiB)), Sizes());
  EXPECT_EQ(Chosen({kKiB, 200 * kMiB, 300 * kMiB}, {.thorough = true}), Sizes({kKiB, 200 * kMiB}));
  EXPECT_EQ(Chosen({kKiB}, {.thorough = true}), Sizes());
}

TEST(CompactionPlan, AnOptimizersThresholdOfDeleteFilesReplacesTheUsualRules) {
  FileTask task = FileOf(400 * kMiB);
  task.deletes = {DeletesOf(1)};
  EXPECT_EQ(GroupsOf({task}, {.delete_file_threshold = 1}).size(), 1);
  task.deletes = {DeletesOf(task.data.file.record_count)};
  EXPECT_EQ(GroupsOf({task}, {.delete_file_threshold = 2}).size(), 0);
}

TEST(CompactionPlan, AFileJoinsOnlyOthersThatTogetherAreAsLarge) {
  EXPECT_EQ(Chosen({100 * kMiB, kMiB, kMiB, kMiB, kMiB}), Sizes(4, kMiB));
  EXPECT_EQ(Chosen({4 * kMiB, kMiB, kMiB, kMiB, kMiB}).size(), 5);
}

TEST(CompactionPlan, OfFiveFilesInFiveTiersTheNearestAreMerged) {
  EXPECT_EQ(Chosen({kMiB, 4 * kMiB, 6 * kMiB, 40 * kMiB, 200 * kMiB}), Sizes({kMiB, 4 * kMiB, 6 * kMiB}));
}

TEST(CompactionPlan, SmallFilesEndAsFewerThanFiveHoweverRunsAreTimed) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    testing::Dice dice(seed);
    Simulation partition;
    for (int appends = 0; appends < 100; ++appends) {
      partition.Append(500 + static_cast<int64_t>(dice.Below(100 * kMiB >> dice.Below(18))));
      if (dice.OneIn(3)) continue;
      partition.Compact();
    }
    EXPECT_LT(partition.most_small, 5) << seed;
  }
}

// The figures in docs/compaction.md.
TEST(CompactionPlan, WriteAmplificationOfATrickle) {
  for (const auto& [mean, limit] :
       std::map<int64_t, double>{{16 * kKiB, 21}, {128 * kKiB, 13}, {kMiB, 7}, {16 * kMiB, 3}}) {
    testing::Dice dice(1);
    Simulation partition;
    while (partition.appended < std::min(20'000 * mean, 4096 * kMiB)) {
      partition.Append((mean / 2) + static_cast<int64_t>(dice.Below(static_cast<size_t>(mean))));
      partition.Compact();
    }
    const double amplification = static_cast<double>(partition.rewritten) / static_cast<double>(partition.appended);
    fmt::print("appends of {} KiB: each byte rewritten {:.1f} times\n", mean / kKiB, amplification);
    EXPECT_LT(amplification, limit);
    EXPECT_LT(partition.most_small, 5);
  }
}

TEST(CompactionPlan, ALargeFileIsRewrittenForManyDeletesOrDeleteFiles) {
  FileTask large = FileOf(400 * kMiB);
  large.deletes = {DeletesOf(large.data.file.record_count / 20)};
  EXPECT_TRUE(GroupsOf({large}).empty());
  EXPECT_EQ(GroupsOf({large}, {.thorough = true}).size(), 1);
  large.deletes = {DeletesOf(large.data.file.record_count / 8)};
  EXPECT_EQ(GroupsOf({large}).size(), 1);
  EXPECT_TRUE(GroupsOf({large, large}).empty()) << "a shared delete file's rows count once";

  large.deletes.clear();
  while (large.deletes.size() < 99) large.deletes.push_back(DeletesOf(1));
  EXPECT_TRUE(GroupsOf({large}).empty());
  large.deletes.push_back(DeletesOf(1));
  EXPECT_EQ(GroupsOf({large}).size(), 1);
}

TEST(CompactionPlan, ALargeTableTakesSeveralCommitsAndManyPartitionsOne) {
  const auto commits = PlanCommits(GroupsOf(std::vector(200, FileOf(128 * kMiB))), {});
  EXPECT_EQ(commits.size(), 5);
  for (const std::vector<Group>& groups : commits) EXPECT_EQ(groups.at(0).tasks.size(), 40);

  std::vector<FileTask> tasks(2500);
  for (int64_t file = 0; FileTask& task : tasks) task = FileOf(kKiB, file++ % 500);
  const auto one = PlanCommits(GroupsOf(tasks), {});
  ASSERT_EQ(one.size(), 1);
  EXPECT_EQ(one[0].size(), 500);

  tasks.insert(tasks.end(), 20, FileOf(128 * kMiB, 500));
  EXPECT_EQ(PlanCommits(GroupsOf(tasks), {}).at(0).size(), 500) << "they do not wait for a large one";
}

}  // namespace
}  // namespace firn::maintenance

#include "iceberg/data/rewrite.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>

#include <atomic>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"
#include "iceberg/data/delete_writer.h"
#include "iceberg/data/rewrite/encoded_file.h"
#include "iceberg/data/rewrite/merged_metrics.h"
#include "iceberg/data/rewrite/spliced_file.h"
#include "iceberg/data/table_reader.h"
#include "iceberg/data/table_writer.h"
#include "support/table_rig.h"

namespace firn::iceberg {
namespace {

using Ids = std::vector<int64_t>;

constexpr FieldId kId{1};
constexpr FieldId kScore{2};
constexpr FieldId kNote{3};
constexpr std::array kOrders{RowOrder::kAsStored, RowOrder::kSorted, RowOrder::kZOrder};
const Type kLong{TypeKind::kLong};

// Skewed, and unrelated to the id.
int64_t ScoreOf(int64_t id) {
  const int64_t even = id * 7919 % 1009;
  return even * even * even;
}

// Rows have an id, its score and a note that does not compress. The sort order is by score, then id.
class Rig {
 public:
  explicit Rig(int version = 2, StringMap properties = {}, PartitionSpec spec = {}) {
    properties["format-version"] = std::to_string(version);
    const Schema schema{.fields = {{kId, "id", kLong}, {kScore, "score", kLong}, {kNote, "note", {TypeKind::kBinary}}}};
    const SortOrder order{.fields = {{kScore}, {kId}}};
    table = Apply({}, CreationUpdates({schema, std::move(spec), order, std::move(properties)}), {1});
    table.location = "s3://t";
  }

  // Unsorted, with the next ids.
  void Add(int files, int rows, size_t note_bytes = 8) {
    TableMetadata unsorted = Apply(table, {AddSortOrder{SortOrder{}}, SetDefaultSortOrder{kUnsortedOrderId}}, {2});
    for (int file = 0; file < files; ++file) {
      TableWriter writer(io, unsorted);
      writer.Write(NextRows(rows, note_bytes));
      for (const DataFile& written : writer.Finish()) tasks.push_back({.data = {.file = written}});
    }
  }

  void Delete(size_t task, const Ids& positions) {
    RowDeletes deletes{tasks[task]};
    for (const int64_t position : positions) deletes.positions.Add(position);
    Edit edit;
    AddRowDeletes(io, table, {deletes}, edit);
    tasks[task].deletes.push_back(std::make_shared<ManifestEntry>(ManifestEntry{.file = edit.added.at(0)}));
  }

  Rewritten Rewrite(const RewriteOptions& options = {}) { return RewriteFiles(io, table, tasks, options); }

  Ids Read(std::vector<FileTask> of, FieldId column = kId) {
    Ids values;
    const auto rows = ReadTasks(io, table, {.fields = {{column, "value", kLong}}}, std::move(of));
    while (const Batch batch = rows->Next()) {
      const auto* first = batch->column_data(0)->GetValues<int64_t>(1);
      values.insert(values.end(), first, first + batch->num_rows());
    }
    return values;
  }

  static std::vector<FileTask> TasksOf(const std::vector<DataFile>& files) {
    std::vector<FileTask> made;
    made.reserve(files.size());
    for (const DataFile& file : files) made.push_back({.data = {.file = file}});
    return made;
  }

  // Follows two thirds of the positions, and finds exactly their live rows there.
  void ExpectMovesAreExact(const Rewritten& result) {
    const Ids live = Read(tasks);
    const std::set<int64_t> is_live(live.begin(), live.end());
    std::set<int64_t> expected;
    std::map<std::string, PositionSet> moved;
    for (const FileTask& task : tasks) {
      PositionSet positions;
      for (int64_t position = 0; const int64_t id : Read({{task.data}})) {
        if (id % 3 != 0) positions.Add(position);
        if (id % 3 != 0 && is_live.contains(id)) expected.insert(id);
        ++position;
      }
      result.moves->Follow(task.data.file.path, positions, moved);
    }
    std::set<int64_t> found;
    for (const DataFile& file : result.files) {
      const Ids ids = Read(TasksOf({file}));
      for (const int64_t position : moved[file.path].Between(0, INT64_MAX)) found.insert(ids.at(position));
    }
    EXPECT_TRUE(found == expected) << found.size() << " rows, not " << expected.size();
  }

  testing::MemoryFiles io;
  TableMetadata table;
  std::vector<FileTask> tasks;

 private:
  Batch NextRows(int rows, size_t note_bytes) {
    arrow::Int64Builder ids;
    arrow::Int64Builder scores;
    arrow::BinaryBuilder notes;
    std::vector<uint64_t> note(note_bytes / 8);
    for (int row = 0; row < rows; ++row, ++next_id_) {
      std::ranges::generate(note, [&] { return dice_.Bits(); });
      Must(ids.Append(next_id_));
      Must(scores.Append(ScoreOf(next_id_)));
      Must(notes.Append(std::string_view(reinterpret_cast<const char*>(note.data()), note_bytes)));
    }
    return arrow::RecordBatch::Make(ToArrow(table.CurrentSchema()), rows,
                                    {Must(ids.Finish()), Must(scores.Finish()), Must(notes.Finish())});
  }

  int64_t next_id_ = 0;
  testing::Dice dice_{1};
};

Ids Sorted(Ids ids) {
  std::ranges::sort(ids);
  return ids;
}

Ids InTableOrder(Ids ids) {
  std::ranges::sort(ids, {}, [](int64_t id) { return std::pair(ScoreOf(id), id); });
  return ids;
}

std::pair<int64_t, int64_t> BoundsOf(const DataFile& file, FieldId id) {
  const ColumnMetrics& metrics = *file.MetricsOf(id);
  return {std::get<int64_t>(FromBytes(metrics.lower_bound.value(), kLong).value()),
          std::get<int64_t>(FromBytes(metrics.upper_bound.value(), kLong).value())};
}

TEST(Rewrite, EveryOrderKeepsLiveRowsAndKnowsWhereTheyWent) {
  for (const RowOrder order : kOrders) {
    Rig rig(2, {{"write.parquet.row-group-limit", "500"}});
    rig.Add(12, 100);
    rig.Add(1, 4000);  // It is read in slices.
    rig.Delete(1, {0, 7, 99});
    rig.Delete(12, {0, 499, 500, 2000, 3999});
    std::atomic<int64_t> done = 0;
    const Rewritten result = rig.Rewrite({order, 30'000, 100'000, [&](int64_t rows) { done += rows; }});

    EXPECT_EQ(done, 5200);
    EXPECT_GT(result.files.size(), 1);
    const Ids before = rig.Read(rig.tasks);
    const Ids after = rig.Read(Rig::TasksOf(result.files));
    EXPECT_EQ(order == RowOrder::kZOrder ? Sorted(after) : after,
              order == RowOrder::kSorted ? InTableOrder(before) : before);
    for (const DataFile& file : result.files) {
      EXPECT_EQ(file.sort_order_id.has_value(), order == RowOrder::kSorted);
      EXPECT_EQ(file.size_bytes, rig.io.contents.at(file.path).size());
      const Ids ids = Sorted(rig.Read(Rig::TasksOf({file})));
      EXPECT_EQ(BoundsOf(file, kId), std::pair(ids.front(), ids.back()));
      EXPECT_EQ(file.MetricsOf(kId)->value_count, ids.size());
    }
    rig.ExpectMovesAreExact(result);
  }
}

TEST(Rewrite, NoLiveRowsMakeNoFile) {
  for (const RowOrder order : kOrders) {
    Rig rig;
    EXPECT_TRUE(rig.Rewrite({order}).files.empty());
    rig.Add(1, 2);
    rig.Delete(0, {0, 1});
    EXPECT_TRUE(rig.Rewrite({order}).files.empty());
  }
}

TEST(Rewrite, FilesAreNearTheTargetAndNoneIsATinyTail) {
  constexpr int64_t kTarget = 200'000;
  for (const RowOrder order : {RowOrder::kAsStored, RowOrder::kSorted}) {
    Rig rig;
    rig.Add(18, 20, 1000);
    for (int step = 0; step < 6; ++step) {
      rig.Add(2, 20, 1000);
      const std::vector<DataFile> files = rig.Rewrite({order, kTarget}).files;
      for (const DataFile& file : files) {
        EXPECT_GT(file.size_bytes, &file == &files.back() ? kTarget / 5 : kTarget * 3 / 4);
        EXPECT_LT(file.size_bytes, kTarget * 3 / 2);
      }
    }
  }
}

TEST(Rewrite, RowsOfAnOlderSpecAreSplitByTheDefaultOne) {
  for (const RowOrder order : kOrders) {
    Rig rig;
    rig.Add(3, 100);
    PartitionSpec spec = testing::By("truncate[80]");
    spec.fields[0].id = FieldId(1000);
    rig.table = Apply(rig.table, {AddSpec{spec}, SetDefaultSpec{SpecId(1)}}, {2});
    rig.Add(1, 100);
    const Rewritten result = rig.Rewrite({order});
    ASSERT_EQ(result.files.size(), 5);
    for (const DataFile& file : result.files) {
      const int64_t first = std::get<int64_t>(file.partition.at(0));
      EXPECT_EQ(file.spec_id, SpecId(1));
      EXPECT_EQ(file.record_count, 80);
      EXPECT_EQ(BoundsOf(file, kId), std::pair(first, first + 79));
    }
    rig.ExpectMovesAreExact(result);
  }
}

TEST(Rewrite, AZOrderPrunesByEachFieldHoweverSkewed) {
  Rig rig;
  rig.Add(10, 2000, 64);
  const std::vector<DataFile> files = rig.Rewrite({RowOrder::kZOrder, 30'000}).files;
  ASSERT_GT(files.size(), 30);
  for (const FieldId field : {kId, kScore}) {
    size_t read = 0;
    for (int64_t id = 0; id < 20'000; id += 200) {
      const int64_t value = field == kId ? id : ScoreOf(id);
      read += std::ranges::count_if(files, [&](const DataFile& file) {
        return BoundsOf(file, field).first <= value && value <= BoundsOf(file, field).second;
      });
    }
    EXPECT_LT(read / 100, files.size() / 3);
  }
}

TEST(Rewrite, SortsTenTimesItsMemoryInsideIt) {
  constexpr int64_t kMemory = 4 << 20;
  Rig rig;
  rig.Add(210, 200, 1000);
  for (const RowOrder order : {RowOrder::kSorted, RowOrder::kZOrder}) {
    const int64_t before = arrow::default_memory_pool()->bytes_allocated();
    int64_t peak = 0;
    std::mutex mutex;
    const auto measure = [&](int64_t /*rows*/) {
      const std::scoped_lock lock(mutex);
      peak = std::max(peak, arrow::default_memory_pool()->bytes_allocated() - before);
    };
    const Rewritten result = rig.Rewrite({.order = order, .memory_bytes = kMemory, .on_progress = measure});
    EXPECT_LT(peak, kMemory);
    EXPECT_GT(result.files.at(0).size_bytes, 10 * kMemory);
    const Ids after = rig.Read(Rig::TasksOf(result.files));
    EXPECT_EQ(order == RowOrder::kSorted ? after : InTableOrder(after), InTableOrder(rig.Read(rig.tasks)));
  }
}

TEST(Rewrite, CopiesLargeRowGroupsBesideEncodingOthers) {
  Rig rig(2, {{"write.parquet.row-group-limit", "500"}});
  rig.Add(1, 10);
  rig.Add(3, 1000);
  rig.Delete(2, {5});
  const Rewritten result = rig.Rewrite();
  EXPECT_EQ(result.row_groups_copied, 4);
  ASSERT_EQ(result.files.size(), 1);
  EXPECT_EQ(Sorted(rig.Read(Rig::TasksOf(result.files))), rig.Read(rig.tasks));
  EXPECT_EQ(BoundsOf(result.files[0], kId), (std::pair<int64_t, int64_t>(0, 3009)));
  rig.ExpectMovesAreExact(result);

  EXPECT_EQ(rig.Rewrite({RowOrder::kSorted}).row_groups_copied, 0);
  const TableMetadata table = rig.table;
  for (const auto& [name, value] : StringMap{{"write.parquet.compression-codec", "snappy"},
                                             {"write.parquet.bloom-filter-enabled.column.id", "true"}}) {
    rig.table = Apply(table, {SetProperties{{{name, value}}}}, {2});
    EXPECT_EQ(rig.Rewrite().row_groups_copied, 0) << name;
  }
}

TEST(Rewrite, RowLineageIsStoredBeforeAnythingIsCopied) {
  Rig rig(3, {{"write.parquet.row-group-limit", "500"}});
  rig.Add(2, 1000);
  const auto rewrite = [&](int64_t first_row_id) {
    for (FileTask& task : rig.tasks) {
      task.data.file.first_row_id = std::exchange(first_row_id, first_row_id + task.data.file.record_count);
      task.data.data_sequence = first_row_id;
    }
    const Rewritten result = rig.Rewrite();
    rig.tasks = Rig::TasksOf(result.files);
    return result.row_groups_copied;
  };
  // Without a first row id, the stored lineage is null, and is inherited anew.
  rig.tasks = Rig::TasksOf(rig.Rewrite().files);
  EXPECT_EQ(rewrite(0), 0);
  EXPECT_GT(rewrite(5000), 0);
  EXPECT_EQ(rig.Read(rig.tasks, kRowIdColumn), rig.Read(rig.tasks));
  EXPECT_EQ(rig.Read(rig.tasks, kLastUpdatedSequenceColumn), Ids(2000, 2000));
}

TEST(Rewrite, AFailureLeavesNoFiles) {
  for (const RowOrder order : kOrders) {
    Rig rig;
    rig.Add(20, 100, 400);
    const auto before = rig.io.contents;
    std::atomic<int> calls = 0;
    const auto stop = [&](int64_t /*rows*/) {
      if (++calls == 19) Fail(Code::kBusy, "stopped");
    };
    EXPECT_THROW(rig.Rewrite({.order = order, .target_file_bytes = 20'000, .on_progress = stop}), Error);
    ++rig.tasks.back().data.file.record_count;
    EXPECT_THROW(rig.Rewrite({order, 20'000}), Error);
    EXPECT_TRUE(rig.io.contents == before);
  }
}

TEST(Rewrite, SortingNeedsAnOrder) {
  Rig rig;
  rig.table = Apply(rig.table, {AddSortOrder{SortOrder{}}, SetDefaultSortOrder{kUnsortedOrderId}}, {2});
  EXPECT_THROW(rig.Rewrite({RowOrder::kSorted}), Error);
  EXPECT_THROW(rig.Rewrite({RowOrder::kZOrder}), Error);
}

TEST(Rewrite, MetricsThatOnePartLacksAreUnknown) {
  const Rig rig;
  const auto merge = [&](const ColumnMetrics& second) {
    return MergeMetrics({testing::Data("a", 5, 9), {.metrics = {second}}}, rig.table.CurrentSchema(), {{kId, {}}})
        .at(0);
  };
  const std::string five = ToBytes(int64_t{5}, kLong);
  const std::string nine = ToBytes(int64_t{9}, kLong);
  const std::string low = ToBytes(int64_t{-1}, kLong);
  EXPECT_EQ(merge({kId, 1, 4, 4}), (ColumnMetrics{kId, 2, 14, 4, {}, five, nine}));
  EXPECT_EQ(merge({kId, 1, 4, 3}), (ColumnMetrics{kId, 2, 14, 3}));
  EXPECT_EQ(merge({.id = kId, .lower_bound = low}), (ColumnMetrics{.id = kId, .lower_bound = low}));
}

TEST(Rewrite, ADamagedFooterIsRefusedOrSplicedInsideItsBounds) {
  Rig rig(2, {{"write.parquet.row-group-limit", "5"}, {"write.parquet.bloom-filter-enabled.column.id", "true"}});
  rig.Add(1, 10);
  const std::string whole = rig.io.contents.begin()->second;
  testing::Dice dice(1);
  int refused = 0;
  for (int turn = 0; turn < 2000; ++turn) {
    std::string bytes = whole;
    bytes[dice.Below(bytes.size())] = static_cast<char>(dice.Bits());
    try {
      EncodedFile file = EncodedFile::Open(std::make_shared<MemoryBytes>(bytes));
      const std::unique_ptr<OutputFile> output = rig.io.Create("spliced");
      SplicedFile spliced(file.footer, *output);
      spliced.Append(std::move(file));
      EXPECT_LT(spliced.Finish().size_bytes, 2 * whole.size());
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), Code::kCorrupt) << error.what();
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);

  const std::string structs(100'000, '\x1C');
  std::string_view nested = structs;
  EXPECT_THROW(ThriftStruct::Consume(nested), Error);
}

}  // namespace
}  // namespace firn::iceberg

#include "iceberg/data/table_writer.h"

#include <arrow/array/array_base.h>
#include <arrow/json/from_string.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"
#include "iceberg/data/table_reader.h"
#include "iceberg/data/write/batch_size.h"
#include "iceberg/data/write/bounds.h"
#include "iceberg/data/write/sorter.h"
#include "support/table_rig.h"

namespace firn::iceberg {
namespace {

constexpr FieldId kId{1};

// The columns id, and note, which is a struct of a required text and a list of required longs.
TableMetadata NewTable(PartitionSpec spec = {}, SortOrder order = {}, StringMap properties = {}) {
  const Type marks{.kind = TypeKind::kList, .fields = {{FieldId(5), "element", {TypeKind::kLong}, true}}};
  const Type note{.kind = TypeKind::kStruct,
                  .fields = {{FieldId(3), "text", {TypeKind::kString}, true}, {FieldId(4), "marks", marks}}};
  const Schema schema{.fields = {{kId, "id", {TypeKind::kLong}}, {FieldId(2), "note", note}}};
  TableMetadata table =
      Apply({}, CreationUpdates({schema, std::move(spec), std::move(order), std::move(properties)}), {1});
  table.location = "s3://t";
  return table;
}

Batch FromJson(const TableMetadata& table, const std::string& rows) {
  const std::shared_ptr<arrow::DataType> type = arrow::struct_(ToArrow(table.CurrentSchema())->fields());
  return Must(arrow::RecordBatch::FromStructArray(Must(arrow::json::ArrayFromJSONString(type, rows))));
}

Batch RowsWithIds(const TableMetadata& table, const std::vector<int64_t>& ids) {
  std::vector<std::string> rows;
  rows.reserve(ids.size());
  for (const int64_t id : ids) {
    rows.push_back(id % 5 == 0 ? fmt::format("[{}, null]", id) : fmt::format(R"([{0}, ["{0:0400}", [{0}]]])", id));
  }
  return FromJson(table, "[" + Join(rows, ",") + "]");
}

// Also checks that each row is whole.
std::vector<int64_t> IdsIn(FileIo& io, const TableMetadata& table, const DataFile& file) {
  std::vector<int64_t> ids;
  const auto rows = ReadTasks(io, table, table.CurrentSchema(), {{.data = {.file = file}}});
  while (const Batch batch = rows->Next()) {
    std::vector<int64_t> some;
    some.reserve(static_cast<size_t>(batch->num_rows()));
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      some.push_back(std::get<int64_t>(ValueAt(*batch->column(0), row)));
    }
    EXPECT_TRUE(batch->Equals(*RowsWithIds(table, some)));
    ids.insert(ids.end(), some.begin(), some.end());
  }
  return ids;
}

// Notes the most that Arrow holds whenever a file is begun, and can make files fail.
class WatchedFiles final : public FileIo {
 public:
  std::shared_ptr<const RandomAccess> Open(const std::string& location) override { return files.Open(location); }
  void Discard(const std::string& location) override { files.Discard(location); }
  std::unique_ptr<OutputFile> Create(const std::string& location) override {
    Measure();
    return room_in_files-- > 0 ? files.Create(location) : std::make_unique<Full>();
  }
  void Measure() { peak_bytes = std::max(peak_bytes, arrow::default_memory_pool()->bytes_allocated()); }

  testing::MemoryFiles files;
  int64_t peak_bytes = 0;
  int room_in_files = INT32_MAX;

 private:
  struct Full final : OutputFile {
    void Write(std::string_view /*bytes*/) override { Fail(Code::kStorageFull, "no room"); }
    void Close() override { ADD_FAILURE() << "closed after a failed write"; }
  };
};

// Writes the ids from 0 up to a multiple of 100, scattered, and returns them in that order.
std::vector<int64_t> WriteScattered(TableWriter& writer, WatchedFiles& io, const TableMetadata& table, int64_t count) {
  std::vector<int64_t> ids;
  for (int64_t i = 0; i < count; ++i) {
    ids.push_back(i * 7919 % count);
    if (ids.size() % 100 == 0) writer.Write(RowsWithIds(table, {ids.end() - 100, ids.end()}));
    io.Measure();
  }
  return ids;
}

TEST(TableWriter, GivesEachOfManyPartitionsOneFileWithinItsMemory) {
  constexpr int64_t kBudget = 1 << 20;  // A twentieth of the rows, and so small that runs are merged twice.
  const TableMetadata table = NewTable(testing::By("truncate[50]"));
  WatchedFiles io;
  TableWriter writer(io, table, {.memory_bytes = kBudget});
  std::map<int64_t, std::vector<int64_t>> expected;
  for (const int64_t id : WriteScattered(writer, io, table, 60'000)) expected[id - (id % 50)].push_back(id);
  const std::vector<DataFile> files = writer.Finish();

  EXPECT_LT(io.peak_bytes, kBudget);
  ASSERT_EQ(files.size(), 1200);
  for (const DataFile& file : files) ASSERT_EQ(IdsIn(io, table, file), expected[std::get<int64_t>(file.partition[0])]);
}

TEST(Sorter, KeepsItsBlocksSmallWhenTheLargeRowsSortTogether) {
  constexpr int64_t kBudget = 4 << 20;
  Sorter sorter(kBudget);
  const auto type = arrow::struct_({arrow::field("text", arrow::utf8()), arrow::field("key", arrow::binary())});
  std::vector<std::string> rows(100, R"(["", "b"])");
  rows[0] = fmt::format(R"(["{:010000}", "a"])", 0);
  const Batch batch = Must(
      arrow::RecordBatch::FromStructArray(Must(arrow::json::ArrayFromJSONString(type, "[" + Join(rows, ",") + "]"))));
  for (int i = 0; i < 500; ++i) sorter.Add(batch);
  int64_t count = 0;
  sorter.Drain([&](const Batch& block) {
    count += block->num_rows();
    EXPECT_LE(BytesOf(block), kBudget / 128);
  });
  EXPECT_EQ(count, 50'000);
}

TEST(TableWriter, SortsMoreRowsThanFitInMemory) {
  const TableMetadata table = NewTable({}, {SortOrderId(1), {{.source_id = kId, .descending = true}}});
  WatchedFiles io;
  TableWriter writer(io, table, {.memory_bytes = 1 << 20});
  std::vector<int64_t> ids = WriteScattered(writer, io, table, 10'000);
  const std::vector<DataFile> files = writer.Finish();

  std::ranges::sort(ids, std::greater());
  ASSERT_EQ(files.size(), 1);
  EXPECT_EQ(IdsIn(io, table, files[0]), ids);
}

TEST(TableWriter, GoesOnWithTheFileOfThePartitionThatItStreamed) {
  const TableMetadata table = NewTable(testing::By("truncate[10]"));
  testing::MemoryFiles io;
  TableWriter writer(io, table);
  writer.Write(RowsWithIds(table, {99, 11, 12})->Slice(1));
  writer.Write(RowsWithIds(table, {21, 13, 1}));
  std::vector<std::vector<int64_t>> ids;
  for (const DataFile& file : writer.Finish()) ids.push_back(IdsIn(io, table, file));
  EXPECT_EQ(ids, (std::vector<std::vector<int64_t>>{{1}, {11, 12, 13}, {21}}));
}

TEST(TableWriter, NamesTheNestedFieldThatLacksAValue) {
  const TableMetadata table = NewTable();
  testing::MemoryFiles io;
  EXPECT_FAILS(TableWriter(io, table).Write(FromJson(table, "[[1, null], [2, [null, []]]]")), kInvalid, "note.text");
  EXPECT_FAILS(TableWriter(io, table).Write(FromJson(table, R"([[1, ["", [null]]]])")), kInvalid, "note.marks.element");
}

TEST(TableWriter, LeavesNoFileIfGivenUpOrIfStorageFails) {
  const TableMetadata table = NewTable({}, {}, {{"write.target-file-size-bytes", "1"}});
  const Batch rows = RowsWithIds(table, std::vector<int64_t>(40));
  WatchedFiles io;
  {
    TableWriter writer(io, table);
    writer.Write(rows);
    EXPECT_FALSE(io.files.contents.empty());
  }
  io.room_in_files = 20;
  EXPECT_FAILS(TableWriter(io, table).Write(rows), kStorageFull, "no room");
  EXPECT_TRUE(io.files.contents.empty());
}

TEST(UpperBound, IsTheNextValueOfThatLengthOrNothing) {
  const auto text = [](const std::string& value) { return UpperBound(value, {TypeKind::kString}, 2); };
  EXPECT_EQ(text("ab"), "ab");
  EXPECT_EQ(text("abc"), "ac");
  EXPECT_EQ(text("a\x7Fz"), "a\u0080");
  EXPECT_EQ(text("a\u00FFz"), "a\u0100");
  EXPECT_EQ(text("a\u07FFz"), "a\u0800");
  EXPECT_EQ(text("a\u0FFFz"), "a\u1000");
  EXPECT_EQ(text("a\uD7FFz"), "a\uE000");
  EXPECT_EQ(text("a\uFFFFz"), "a\U00010000");
  EXPECT_EQ(text("a\U0010FFFFz"), "b");
  EXPECT_EQ(text("\U0010FFFF\U0010FFFFz"), std::nullopt);

  const auto bytes = [](const std::string& value) { return UpperBound(value, {TypeKind::kBinary}, 2); };
  EXPECT_EQ(bytes("\x7F\xFF\x01"), "\x80");
  EXPECT_EQ(bytes("\xFF\xFF"), "\xFF\xFF");
  EXPECT_EQ(bytes("\xFF\xFF\x01"), std::nullopt);
}

}  // namespace
}  // namespace firn::iceberg

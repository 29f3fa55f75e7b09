#include "iceberg/data/table_reader.h"

#include <arrow/array.h>
#include <arrow/io/memory.h>
#include <arrow/json/from_string.h>
#include <arrow/table.h>
#include <fmt/ranges.h>
#include <parquet/arrow/writer.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

#include "iceberg/codec/deletion_vector.h"
#include "iceberg/codec/schema_json.h"
#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"
#include "support/helpers.h"
#include "support/memory_files.h"

namespace firn::iceberg {
namespace {

using enum TypeKind;
using Op = Expression::Op;

Field Leaf(int32_t id, TypeKind kind, std::optional<std::string> initial_default = {}) {
  return {
      .id = FieldId(id), .name = fmt::format("c{}", id), .type = {kind}, .initial_default = std::move(initial_default)};
}

Field Nest(int32_t id, std::vector<Field> fields, TypeKind kind = kStruct) {
  Field field = Leaf(id, kind);
  field.type.fields = std::move(fields);
  return field;
}

Field Required(Field field) {
  field.required = true;
  return field;
}

Field Position() { return Required(Leaf(kPositionColumn.value, kLong)); }
Expression Is(int32_t id, Op op, Value value) { return {op, FieldId(id), {std::move(value)}}; }

// Counts what is asked of the files, and can break them.
class WatchedFiles final : public FileIo {
 public:
  std::shared_ptr<const RandomAccess> Open(const std::string& location) override {
    ++opened[location];
    return std::make_shared<Bytes>(*this, stored.Open(location));
  }
  std::unique_ptr<OutputFile> Create(const std::string& location) override { return stored.Create(location); }
  void Discard(const std::string& location) override { stored.Discard(location); }

  testing::MemoryFiles stored;
  std::map<std::string, int> opened;
  std::atomic<size_t> reads = 0;
  std::atomic<size_t> bytes_read = 0;
  size_t reads_allowed = SIZE_MAX;

 private:
  struct Bytes final : RandomAccess {
    Bytes(WatchedFiles& watcher, std::shared_ptr<const RandomAccess> file) : files(watcher), inner(std::move(file)) {}
    uint64_t size() const override { return inner->size(); }
    void ReadAt(uint64_t offset, std::span<char> into) const override {
      if (++files.reads > files.reads_allowed) Fail(Code::kTimeout, "the store is slow");
      files.bytes_read += into.size();
      inner->ReadAt(offset, into);
    }

    WatchedFiles& files;
    std::shared_ptr<const RandomAccess> inner;
  };
};

class TableReaderTest : public ::testing::Test {
 protected:
  TableReaderTest() { table.specs.Append({}); }

  void Evolve(std::vector<Field> fields) {
    table.schemas.Append({.id = SchemaId(++table.current_schema_id.value), .fields = std::move(fields)});
  }

  // Rows are JSON arrays, without the brackets around them all.
  static std::shared_ptr<arrow::Array> Rows(const std::vector<Field>& fields, const std::string& rows) {
    return Must(arrow::json::ArrayFromJSONString(ToArrow(Nest(0, fields).type), "[" + rows + "]"));
  }

  ManifestEntry Write(const std::vector<Field>& fields, const std::string& rows, int64_t group_rows = 2) {
    const Batch batch = Must(arrow::RecordBatch::FromStructArray(Rows(fields, rows)));
    const auto sink = Must(arrow::io::BufferOutputStream::Create());
    Must(parquet::arrow::WriteTable(*Must(arrow::Table::FromRecordBatches({batch})), arrow::default_memory_pool(), sink,
                                    group_rows));
    const std::string path = fmt::format("f{}", io.stored.contents.size());
    io.WriteWhole(path, Must(sink->Finish())->ToString());
    return {.file = {.path = path, .record_count = batch->num_rows()}};
  }

  SharedEntry PositionDeletes(const std::string& rows) {
    ManifestEntry entry =
        Write({Leaf(kDeletedPathColumn.value, kString), Leaf(kDeletedPositionColumn.value, kLong)}, rows);
    entry.file.content = Content::kPositionDeletes;
    return std::make_shared<ManifestEntry>(entry);
  }

  SharedEntry EqualityDeletes(const std::vector<int32_t>& ids, const std::vector<Field>& fields,
                              const std::string& rows) {
    ManifestEntry entry = Write(fields, rows);
    entry.file.content = Content::kEqualityDeletes;
    for (const int32_t key : ids) entry.file.equality_ids.emplace_back(key);
    return std::make_shared<ManifestEntry>(entry);
  }

  std::shared_ptr<arrow::ChunkedArray> Read(const std::vector<Field>& fields, const Expression& filter = {}) {
    const auto source = ReadTasks(io, table, {.fields = fields}, tasks, filter);
    arrow::ArrayVector batches;
    while (const Batch batch = source->Next()) {
      Must(batch->ValidateFull());
      EXPECT_TRUE(batch->schema()->Equals(*ToArrow(Schema{.fields = fields}), /*check_metadata=*/true));
      batches.push_back(Must(batch->ToStructArray()));
    }
    return std::make_shared<arrow::ChunkedArray>(batches, ToArrow(Nest(0, fields).type));
  }

  ::testing::AssertionResult Reads(const std::vector<Field>& fields, const std::string& rows,
                                   const Expression& filter = {}) {
    const auto read = Read(fields, filter);
    return ::testing::AssertionResult(read->Equals(arrow::ChunkedArray(Rows(fields, rows)))) << read->ToString();
  }

  WatchedFiles io;
  TableMetadata table;
  std::vector<FileTask> tasks;
  const Field id = Leaf(1, kLong);
};

TEST_F(TableReaderTest, PrunedRowGroupsKeepTheirPositions) {
  Evolve({id});
  tasks = {{Write({Leaf(1, kInt)}, "[10],[11], [20],[21], [null],[null], [30],[31], [12]")}};
  tasks[0].deletes = {PositionDeletes(R"(["f0",0],["f0",6])")};
  EXPECT_TRUE(Reads({id, Position()}, "[20,2],[21,3],[31,7]", Is(1, Op::kGreater, int64_t{20})));
  EXPECT_TRUE(Reads({Position()}, "[1],[8]", Is(1, Op::kLess, int64_t{20})));
  EXPECT_TRUE(Reads({Position()}, "[4],[5]", {Op::kIsNull, FieldId(1)}));
  EXPECT_EQ(Read({})->length(), 7);
}

TEST_F(TableReaderTest, PrunesByStatisticsOfEachType) {
  Field money = Leaf(3, kDecimal);
  money.type = Type::Parse("decimal(9,2)");
  Evolve({Leaf(1, kString), Nest(5, {Leaf(2, kTimestamp)}), money, Leaf(4, kDouble)});
  tasks = {{Write({Leaf(1, kString), Nest(5, {Leaf(2, kDate)}), money, Leaf(4, kFloat)},
                  R"(["z",[1],"-1.28",1], ["z",[1],"-1.28",NaN], ["é",[2],"1.28",3])")}};
  EXPECT_TRUE(Reads({Position()}, "[2]", Is(1, Op::kGreater, "z")));
  EXPECT_TRUE(Reads({Position()}, "[2]", Is(2, Op::kGreater, int64_t{86'400'000'000})));
  EXPECT_TRUE(Reads({Position()}, "[0],[1]", Is(3, Op::kLess, Int128{0})));
  EXPECT_TRUE(Reads({Position()}, "[0],[1],[2]", Is(4, Op::kNotIn, 1.0)));  // The bounds leave out NaN.
}

TEST_F(TableReaderTest, AbsentColumnsArePrunedByTheirDefaults) {
  Evolve({id, Nest(2, {Leaf(3, kLong), Leaf(4, kLong, "7")}), Leaf(5, kLong, "7"), Leaf(6, kLong)});
  tasks = {{Write({id, Nest(2, {Leaf(3, kLong)})}, "[1,[0]],[2,null]")}};
  for (const int32_t column : {4, 5}) {
    EXPECT_TRUE(Reads({id}, "[1],[2]", Is(column, Op::kIn, int64_t{7})));
    EXPECT_TRUE(Reads({id}, "", Is(column, Op::kIn, int64_t{8})));
  }
  EXPECT_TRUE(Reads({id}, "[1],[2]", {Op::kIsNull, FieldId(4)}));
  EXPECT_TRUE(Reads({id}, "", {Op::kNotNull, FieldId(6)}));
}

TEST_F(TableReaderTest, RowLineageIsInheritedWhereItIsNotStored) {
  const Field row_id = Leaf(kRowIdColumn.value, kLong);
  const Field updated = Leaf(kLastUpdatedSequenceColumn.value, kLong);
  Evolve({id});
  tasks = {{Write({id}, "[1],[2],[3]")},
           {Write({id, row_id, updated}, "[4,5,2],[5,6,null],[6,null,null]")},
           {Write({id}, "[7]")}};
  tasks[0].deletes = {PositionDeletes(R"(["f0",1])")};
  tasks[0].data.file.first_row_id = 100;
  tasks[1].data.file.first_row_id = 200;
  for (FileTask& task : tasks) task.data.data_sequence = 9;
  EXPECT_TRUE(Reads({Required(Leaf(kFilePathColumn.value, kString)), row_id, updated},
                    R"(["f0",100,9],["f0",102,9], ["f1",5,2],["f1",6,9],["f1",202,9], ["f2",null,null])"));
}

TEST_F(TableReaderTest, SharedDeleteFilesAreReadOnceAndAVectorReplacesThem) {
  Evolve({id});
  tasks = {{Write({id}, "[1],[2],[3]")}, {Write({id}, "[4],[5],[6]")}, {Write({id}, "[7],[8],[9]")}};
  const SharedEntry positions = PositionDeletes(R"(["f0",0],["f1",1],["f1",99],["f2",0],["other",2])");
  const SharedEntry keys = EqualityDeletes({1}, {id}, "[3],[4]");
  for (FileTask& task : tasks) task.deletes = {positions, keys};
  NewVector vector{.data_path = "f2"};
  vector.positions.Add(2);
  tasks[2].deletes.push_back(
      std::make_shared<ManifestEntry>(ManifestEntry{.file = WriteDeletionVectors(io, "vectors", {vector}).at(0)}));
  EXPECT_TRUE(Reads({id}, "[2],[6],[7],[8]"));
  EXPECT_EQ(io.opened[positions->file.path], 1);
  EXPECT_EQ(io.opened[keys->file.path], 1);
  EXPECT_EQ(ReadDeletedPositions(io, tasks[1]).Between(0, 3), std::vector<int64_t>{1});
}

TEST_F(TableReaderTest, EqualityDeletesCompareDroppedNestedAndNullKeys) {
  const Field name = Leaf(2, kString);
  const Field place = Nest(3, {Leaf(4, kBoolean), Required(Leaf(5, kInt))});
  Evolve({id, name, place});
  tasks = {{Write({id, name, place}, R"([1,"a",[true,0]], [2,"a",null], [3,"",[true,0]], [4,null,[true,0]],
                                        [5,null,[false,1]], [6,"b",[null,2]])")}};
  tasks[0].deletes = {EqualityDeletes({2, 5}, {place, name}, R"([null,"a"], [[false,0],null])"),
                      EqualityDeletes({4}, {id, place}, "[1,[false,9]]")};
  Evolve({id, Nest(3, {Leaf(4, kBoolean), Required(Leaf(5, kLong))})});
  Evolve({id, Leaf(6, kInt, "7")});
  EXPECT_TRUE(Reads({id}, "[1],[3],[6]"));

  tasks[0].deletes = {EqualityDeletes({1, 6}, {Leaf(1, kInt), Leaf(6, kInt)}, "[1,7],[2,null],[3,8]")};
  EXPECT_TRUE(Reads({id}, "[2],[3],[4],[5],[6]"));

  tasks[0].deletes = {EqualityDeletes({6}, {id}, "[1]")};
  EXPECT_FAILS(Read({id}), kCorrupt, "f4: column c6: it is required, but is not in the file");
}

TEST_F(TableReaderTest, WhatIsReadCanBeWrittenAgain) {
  const Field variant = Leaf(6, kVariant);
  const Field map = Nest(7, {Required(Leaf(8, kString)), Nest(9, {Leaf(10, kInt), Leaf(11, kInt)})}, kMap);
  Evolve({id});
  tasks = {{Write({Nest(2, {Leaf(3, kString)}), variant, Leaf(12, kGeometry), map},
                  R"([["x"],["m","v"],"wkb",[["k",[1,2]]]], [null,null,null,null])")}};
  const Field added = Required(Leaf(13, kInt, "5"));
  const std::vector<Field> fields{Nest(2, {added}), Nest(4, {Required(Leaf(5, kInt))}), variant, Leaf(12, kGeometry),
                                  Nest(7, {Required(Leaf(8, kString)), Nest(9, {Leaf(11, kLong)})}, kMap)};
  EXPECT_TRUE(Reads(fields, R"([[5],null,["m","v"],"wkb",[["k",[2]]]], [null,null,null,null,null])"));
  const auto rows = Must(arrow::Table::FromChunkedStructArray(Read(fields)));
  Must(parquet::arrow::WriteTable(*rows, arrow::default_memory_pool(), Must(arrow::io::BufferOutputStream::Create())));
}

TEST_F(TableReaderTest, ReadsTwoLevelListsAndAnnotatedVariantsAndGeometries) {
  using parquet::LogicalType;
  using parquet::Repetition;
  using parquet::schema::GroupNode;
  const auto bytes = [](const char* name, Repetition::type repetition, int field_id = -1,
                        const std::shared_ptr<const LogicalType>& meaning = LogicalType::None()) {
    return parquet::schema::PrimitiveNode::Make(name, repetition, meaning, parquet::Type::BYTE_ARRAY, -1, field_id);
  };
  const auto group = [](const char* name, const parquet::schema::NodeVector& fields,
                        const std::shared_ptr<const LogicalType>& meaning, int field_id) {
    return GroupNode::Make(name, Repetition::REQUIRED, fields, meaning, field_id);
  };
  const auto record = GroupNode::Make("array", Repetition::REPEATED, {bytes("only", Repetition::REQUIRED, 5)});
  const auto root =
      GroupNode::Make("row", Repetition::REQUIRED,
                      {group("texts", {bytes("array", Repetition::REPEATED)}, LogicalType::List(), 1),
                       group("records", {record}, LogicalType::List(), 3),
                       group("any", {bytes("value", Repetition::REQUIRED), bytes("metadata", Repetition::REQUIRED)},
                             LogicalType::Variant(), 6),
                       bytes("shape", Repetition::REQUIRED, 7, LogicalType::Geometry())});
  const auto sink = Must(arrow::io::BufferOutputStream::Create());
  const auto writer = parquet::ParquetFileWriter::Open(sink, std::static_pointer_cast<GroupNode>(root));
  parquet::RowGroupWriter* rows = writer->AppendRowGroup();
  for (const std::string_view text : {"a", "b", "v", "m", "wkb"}) {
    const int16_t defined = 1;
    const int16_t repeated = 0;
    const parquet::ByteArray value(text);
    static_cast<parquet::ByteArrayWriter*>(rows->NextColumn())->WriteBatch(1, &defined, &repeated, &value);
  }
  writer->Close();
  io.WriteWhole("old", Must(sink->Finish())->ToString());

  Evolve({Nest(1, {Leaf(2, kString)}, kList), Nest(3, {Nest(4, {Leaf(5, kString)})}, kList), Leaf(6, kVariant),
          Leaf(7, kGeometry)});
  tasks = {{{.file = {.path = "old", .record_count = 1}}}};
  EXPECT_TRUE(Reads(table.CurrentSchema().fields, R"([["a"], [["b"]], ["m","v"], "wkb"])"));
}

TEST_F(TableReaderTest, FetchesOnlyTheWantedColumnsInFewReads) {
  std::vector<std::string> rows(4000);
  for (size_t row = 0; row < rows.size(); ++row) rows[row] = fmt::format(R"([{0},{0},"{0:2000}"])", row);
  Evolve({id, Leaf(2, kLong), Leaf(3, kString)});
  tasks = {{Write(table.CurrentSchema().fields, fmt::format("{}", fmt::join(rows, ",")), 1000)}};
  EXPECT_EQ(Read({id, Leaf(2, kLong)})->length(), 4000);
  EXPECT_EQ(io.reads, 1 + 4);  // The footer, and each row group.
  EXPECT_LT(io.bytes_read, io.stored.contents["f0"].size() / 10);

  io.reads_allowed = io.reads + 2;
  EXPECT_FAILS(Read({id}), kTimeout, "the store is slow");
}

TEST_F(TableReaderTest, RefusesWhatItWouldMisread) {
  Evolve({id});
  const Field text = Leaf(2, kString);
  tasks = {{Write({id, text}, R"([3000000000,"a"])")}};
  EXPECT_FAILS(Read({Leaf(1, kInt)}), kCorrupt, "f0: column c1");
  EXPECT_FAILS(Read({Leaf(2, kLong)}), kCorrupt, "stored as string, which cannot be read as long");
  tasks[0].data.file.record_count = 2;
  EXPECT_FAILS(Read({id}), kCorrupt, "f0: it has 1 rows, but its manifest says 2");
  io.stored.contents["f0"].pop_back();
  EXPECT_FAILS(Read({id}), kCorrupt, "f0: ");
  tasks[0].data.file.key_metadata = "key";
  EXPECT_FAILS(Read({id}), kNotImplemented, "f0 is encrypted");
}

TEST_F(TableReaderTest, JoinsAShreddedVariantOrSaysWhyNot) {
  const auto named = [](const char* name, Field field) {
    field.name = name;
    return field;
  };
  const Field a = named("a", Nest(7, {named("value", Leaf(8, kBinary)), named("typed_value", Leaf(9, kBoolean))}));
  const Field stored = Nest(
      3, {named("metadata", Leaf(4, kBinary)), named("value", Leaf(5, kBinary)), named("typed_value", Nest(6, {a}))});
  const std::vector<Field> wanted = {Leaf(3, kVariant)};
  // A row from its parts, where # stands for the \u000 of JSON.
  const auto row = [](std::string parts) {
    for (size_t at = parts.find('#'); at != std::string::npos; at = parts.find('#')) parts.replace(at, 1, "\\u000");
    return "[[" + parts + "]]";
  };
  const std::string names = R"("#1#2#0#1#2ba", )";
  for (const auto& [shredded, whole] : std::map<std::string, std::string>{
           {R"(null, null)", R"("#0")"},
           {R"("#4", null)", R"("#4")"},
           {R"(null, [[null, null]])", R"("#2#0#0")"},
           {R"(null, [["#0", null]])", R"("#2#1#1#0#1#0")"},
           {R"("#2#1#0#0#1#8", [[null, true]])", R"("#2#2#1#0#1#0#2#8#4")"},
       }) {
    tasks = {{Write({stored}, row(names + shredded))}};
    EXPECT_TRUE(Read(wanted)->chunk(0)->Equals(Rows(wanted, row(names + whole)))) << shredded;
  }
  for (const auto& [parts, complaint] : std::map<std::string, std::string>{
           {names + R"(null, [["#4", true]])", "is both shredded and not"},
           {names + R"("#4", [[null, true]])", "is no object"},
           {names + R"("#2#1#1#0#1#8", [[null, true]])", "has a field twice"},
           {names + R"("#2#9", [[null, true]])", "ends early"},
           {R"("#1#0#0", null, [[null, true]])", "its metadata does not name"},
       }) {
    tasks = {{Write({stored}, row(parts))}};
    EXPECT_FAILS(Read(wanted), kCorrupt, complaint);
  }
}

TEST(SingleValueTest, ADefaultMustBeExactlyAValueOfItsType) {
  const auto check = [](const std::string& type, const std::string& value) {
    const JsonDocument schema(fmt::format(
        R"({{"fields":[{{"id":1,"name":"c","required":false,"type":{},"write-default":{}}}]}})", type, value));
    ReadSchema(schema.root());
  };
  check(R"("float")", "3.4028235e38");
  EXPECT_FAILS(check(R"("float")", "1e39"), kInvalid, "not a value of type float");
  EXPECT_FAILS(check(R"("date")", R"("2023-02-30")"), kInvalid, "not a value of type date");
  EXPECT_FAILS(check(R"x("decimal(3,1)")x", R"("1.25")"), kInvalid, "not a value of type decimal");
  EXPECT_FAILS(check(R"("timestamptz")", R"("2023-02-01T00:00:00")"), kInvalid, "not a value of type timestamptz");
  EXPECT_FAILS(check(R"({"type":"map","key-id":2,"key":"int","value-id":3,"value":"int","value-required":true})",
                     R"({"keys":[1],"values":[]})"),
               kInvalid, "as many keys as values");
}

}  // namespace
}  // namespace firn::iceberg

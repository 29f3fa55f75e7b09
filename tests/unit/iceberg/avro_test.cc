#include <arrow/array.h>
#include <arrow/record_batch.h>

#include "fuzz/targets.h"
#include "iceberg/codec/avro/schema_text.h"
#include "iceberg/codec/avro/values.h"
#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"
#include "iceberg/data/avro_batches.h"
#include "support/avro_files.h"
#include "support/random_entries.h"

namespace firn::iceberg {
namespace {

using avro::Codec;
using testing::AvroFile;
using testing::Longs;
using testing::Sized;

std::vector<Batch> ReadBatches(std::string bytes) {
  const AvroBatches file = OpenAvroBatches(std::make_shared<MemoryBytes>(std::move(bytes)));
  std::vector<Batch> batches;
  while (Batch batch = file.batches->Next()) {
    Must(batch->ValidateFull());
    batches.push_back(std::move(batch));
  }
  return batches;
}

std::string OneColumn(std::string_view type) { return avro::RecordType("row", {avro::RequiredField(1, "c", type)}); }

// The header of a file, followed by a block that claims whatever it is told to.
std::string WithBlock(std::string_view type, int64_t rows, const std::string& packed, Codec codec = Codec::kNull) {
  const std::string header = AvroFile(OneColumn(type), {}, codec);
  return header + Longs({rows}) + Sized(packed) + header.substr(header.size() - 16);
}

std::string Printed(const Batch& batch, const std::string& column) {
  std::string text = batch->GetColumnByName(column)->ToString();
  std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
  return text;
}

TEST(AvroBatches, EveryPrimitiveTypeRoundTripsAcrossBlocksAndBatches) {
  testing::Dice dice(2);
  const Schema schema = fuzz::TableOfEveryType(3).CurrentSchema();
  std::vector<Partition> values(97);
  std::vector<std::string> rows;
  for (Partition& row : values) {
    avro::Encoder out;
    for (const Field& field : schema.fields) {
      avro::WriteOptionalValue(out, field, row.emplace_back(testing::RandomValue(dice, field.type)));
    }
    rows.push_back(out.bytes());
  }
  // Enough to pass what the reader fetches at a time.
  while (rows.size() < 50'000) rows.push_back(rows[rows.size() % values.size()]);

  size_t seen = 0;
  for (const Batch& batch : ReadBatches(AvroFile(avro::TupleType("row", schema.fields), rows))) {
    for (int i = 0; i < batch->num_columns(); ++i) {
      const auto place = static_cast<size_t>(i);
      ASSERT_TRUE(batch->column(i)->type()->Equals(ToArrow(schema.fields[place].type))) << schema.fields[place].name;
      EXPECT_EQ(FieldIdOf(*batch->schema()->field(i)), schema.fields[place].id);
      for (int64_t row = 0; row < batch->num_rows(); row += 31) {
        const Value& expected = values[(seen + static_cast<size_t>(row)) % values.size()][place];
        ASSERT_TRUE(std::is_eq(Compare(ValueAt(*batch->column(i), row), expected))) << schema.fields[place].name;
      }
    }
    seen += static_cast<size_t>(batch->num_rows());
  }
  EXPECT_EQ(seen, rows.size());
}

TEST(AvroBatches, NestedTypesKeepTheirValuesAndIds) {
  const Batch batch = ReadBatches(AvroFile(testing::kNestedAvroSchema, testing::NestedAvroRows())).at(0);
  EXPECT_EQ(Printed(batch, "a b"), "[7,null]");
  EXPECT_EQ(Printed(batch, "from"), "--is_valid:[true,false]--child0type:int32[1,0]");
  EXPECT_EQ(Printed(batch, "to"), "--is_valid:allnotnull--child0type:int32[2,-2]");
  EXPECT_EQ(Printed(batch, "list"),
            "[--is_valid:[true,false,true]--child0type:int32[3,0,4],--is_valid:allnotnull--child0type:int32[]]");
  EXPECT_EQ(Printed(batch, "by_text"), R"([keys:["k"]values:[true],keys:[]values:[]])");
  EXPECT_EQ(Printed(batch, "by_int"), R"([keys:[5,6]values:["five",null],keys:[]values:[]])");
  EXPECT_EQ(Printed(batch, "variant"), "--is_valid:allnotnull--child0type:binary[4D,]--child1type:binary[56,]");
  EXPECT_EQ(Printed(batch, "nothing"), "2nulls");

  std::vector<int32_t> ids;
  const std::function<void(const arrow::FieldVector&)> collect = [&](const arrow::FieldVector& fields) {
    for (const auto& field : fields) {
      if (const std::optional<FieldId> id = FieldIdOf(*field)) ids.push_back(id->value);
      collect(field->type()->fields());
    }
  };
  collect(batch->schema()->fields());
  EXPECT_EQ(ids, (std::vector{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13}));
}

TEST(AvroBatches, AvrosOwnLogicalTypesBecomeIcebergs) {
  const auto read = [](std::string_view type, const std::string& row) {
    return ValueAt(*ReadBatches(AvroFile(OneColumn(type), {row})).at(0)->column(0), 0);
  };
  EXPECT_TRUE(read(R"({"type": "long", "logicalType": "timestamp-millis"})", Longs({-2})) == Value(int64_t{-2000}));
  EXPECT_TRUE(read(R"({"type": "bytes", "logicalType": "decimal", "precision": 5})", Sized("\x80")) ==
              Value(Int128{-128}));
  EXPECT_TRUE(read(R"({"type": "string", "logicalType": "uuid"})", Sized("61616161-6161-6161-6161-616161616161")) ==
              Value(std::string(16, 'a')));
}

TEST(AvroDamage, SchemasThatAreEndlessOrUnusableAreRefused) {
  std::string doubling = R"("int")";
  for (int i = 0; i < 40; ++i) {
    const std::string again = i == 0 ? doubling : fmt::format(R"("r{}")", i - 1);
    doubling = avro::RecordType(fmt::format("r{}", i),
                                {avro::RequiredField(1, "a", doubling), avro::RequiredField(2, "b", again)});
  }
  const std::vector<std::string> nulls(300, avro::RequiredField(1, "a", R"("null")"));
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"(["null", "row"])", "recursive"},
      {doubling, "expands past"},
      {std::string(1000, '['), "bad Avro schema"},
      {avro::RecordType("r", nulls), "take no bytes"},
      {R"("other")", "not defined"},
      {R"(["null", ["null", "int"]])", "union inside a union"},
      {R"(["int", "string"])", "a union other than"},
      {R"({"type": "fixed", "name": "f", "size": -1})", "negative"},
      {R"(["null", {"type": "fixed", "name": "f", "size": 2000000000}])", "fixed width"},
      {R"({"type": "bytes", "logicalType": "decimal", "precision": 39})", "precision"},
      {R"({"type": "array", "logicalType": "map", "items": "int"})", "keys and values"}};
  for (const auto& [type, complaint] : cases) {
    EXPECT_FAILS(ReadBatches(AvroFile(OneColumn(type), {})), kCorrupt, complaint);
  }
}

TEST(AvroDamage, CountsAndLengthsAreCheckedAgainstTheInput) {
  const std::string ints = avro::ListType(2, avro::kIntType);
  const std::string nulls = avro::ListType(2, R"("null")");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {WithBlock(avro::kIntType, INT64_MAX, Longs({1})), "larger than its block"},
      {WithBlock(avro::kIntType, -1, Longs({1})), "negative count"},
      {WithBlock(avro::kIntType, 1, Longs({1, 2})), "more than its count"},
      {WithBlock(avro::kIntType, 1, Longs({INT64_MAX})), "out of range"},
      {WithBlock(avro::kLongType, 1, std::string(11, '\xFF')), "does not end"},
      {WithBlock(avro::kBytesType, 1, Longs({-1})), "past the end"},
      {WithBlock(avro::kStringType, 1, Sized("\xFF")), "not UTF-8"},
      {WithBlock(R"(["null", "int"])", 1, Longs({2, 1})), "no such branch"},
      {WithBlock(R"({"type": "long", "logicalType": "time-micros"})", 1, Longs({-1})), "outside the day"},
      {WithBlock(ints, 1, Longs({INT64_MIN, 1, 1, 0})), "larger than its block"},
      {WithBlock(nulls, 1, Longs({INT64_MAX, 0})), "take no bytes"},
      {WithBlock(R"("null")", INT64_MAX, ""), "take no bytes"},
      {AvroFile(OneColumn(ints), {}) + Longs({1, INT64_MAX}), "the limit is"}};
  for (const auto& [file, complaint] : cases) EXPECT_FAILS(ReadBatches(file), kCorrupt, complaint);
}

TEST(AvroDamage, ABlockMayNotUnpackWithoutLimit) {
  const std::string frame = avro::Compress({Codec::kZstandard}, std::string(1 << 20, '\0'));
  std::string frames;
  for (size_t i = 0; i <= avro::kMaxBlockBytes >> 20; ++i) frames += frame;
  EXPECT_FAILS(ReadBatches(WithBlock(avro::kIntType, 1, frames, Codec::kZstandard)), kCorrupt, "past the limit");
}

TEST(AvroDamage, EachCodecNoticesAShortBlock) {
  for (const Codec codec : {Codec::kDeflate, Codec::kSnappy, Codec::kZstandard}) {
    const std::string packed = avro::Compress({codec}, Sized(std::string(100'000, 'a')));
    EXPECT_EQ(ReadBatches(WithBlock(avro::kStringType, 1, packed, codec)).size(), 1U);
    for (const size_t size : {size_t{1}, packed.size() / 2, packed.size() - 1}) {
      EXPECT_FAILS(ReadBatches(WithBlock(avro::kStringType, 1, packed.substr(0, size), codec)), kCorrupt,
                   avro::CodecName(codec));
    }
  }
}

}  // namespace
}  // namespace firn::iceberg

#include "iceberg/model/partitioning.h"
#include "iceberg/model/value_text.h"
#include "iceberg/ops/ranges.h"
#include "support/helpers.h"

namespace firn::iceberg {
namespace {

std::string Transformed(std::string_view transform, std::string_view type, std::string_view text) {
  const Type source = Type::Parse(type);
  const Transform parsed = Transform::Parse(transform);
  return FormatValue(ApplyTransform(parsed, ParseValue(text, source).value(), source), ResultType(parsed, source));
}

TEST(Transforms, BucketsFollowTheSpecificationsHashes) {
  const std::vector<std::tuple<const char*, const char*, int32_t>> hashes = {
      {"int", "34", 2017239379},
      {"long", "34", 2017239379},
      {"decimal(4,2)", "14.20", -500754589},
      {"date", "2017-11-16", -653330422},
      {"time", "22:31:08", -662762989},
      {"timestamp", "2017-11-16T22:31:08.000001", -1207196810},
      {"timestamptz", "2017-11-16T14:31:08-08:00", -2047944441},
      {"timestamp_ns", "2017-11-16T22:31:08.000001001", -1207196810},
      {"string", "iceberg", 1210000089},
      {"uuid", "f79c3e09-677c-4bbd-a479-3f349cb785e7", 1488055340},
      {"fixed[4]", "00010203", -188683207}};
  for (const auto& [type, text, hash] : hashes) {
    EXPECT_EQ(Transformed("bucket[2147483647]", type, text), std::to_string(hash & INT32_MAX)) << type;
  }
}

TEST(Transforms, RoundDownNotTowardsZero) {
  for (const char* unit : {"year", "month", "hour"})
    EXPECT_EQ(Transformed(unit, "timestamp", "1969-12-31T23:59:59.999999"), "-1");
  EXPECT_EQ(Transformed("day", "timestamp_ns", "1969-12-31T23:59:59.999999999"), "1969-12-31");
  EXPECT_EQ(Transformed("bucket[999]", "timestamp_ns", "1969-12-31T23:59:59.999999999"),
            Transformed("bucket[999]", "timestamp", "1969-12-31T23:59:59.999999"));
  EXPECT_EQ(Transformed("truncate[10]", "int", "-1"), "-10");
  EXPECT_EQ(Transformed("truncate[50]", "decimal(4,2)", "-0.05"), "-0.50");
  EXPECT_EQ(Transformed("truncate[2]", "string", "\u5546\U0001F600x"), "\u5546\U0001F600");
  EXPECT_FAILS(Transformed("truncate[10]", "int", "-2147483648"), kInvalid, "below the lowest int");
}

TEST(Values, BytesAreTheShortestAndOldOnesSurvivePromotion) {
  const Type decimal = Type::Parse("decimal(9,0)");
  EXPECT_EQ(ToBytes(Int128{-128}, decimal), "\x80");
  EXPECT_EQ(ToBytes(Int128{128}, decimal), std::string("\0\x80", 2));
  const auto promoted = [](const char* text, const char* from, const char* to) {
    const std::string bytes = ToBytes(ParseValue(text, Type::Parse(from)).value(), Type::Parse(from));
    return FormatValue(FromBytes(bytes, Type::Parse(to)).value(), Type::Parse(to));
  };
  EXPECT_EQ(promoted("-7", "int", "long"), "-7");
  EXPECT_EQ(promoted("0.5", "float", "double"), "0.5");
  EXPECT_EQ(promoted("1969-12-31", "date", "timestamp_ns"), "1969-12-31T00:00:00");
}

TEST(Values, TextThatWouldLoseADigitIsNoValue) {
  const std::vector<std::pair<const char*, const char*>> refused = {{"decimal(4,2)", "1.234"},
                                                                    {"decimal(4,2)", "100"},
                                                                    {"int", "2147483648"},
                                                                    {"date", "2023-02-29"},
                                                                    {"time", "24:00:00"},
                                                                    {"timestamp", "2020-01-01T00:00:00.0000001"},
                                                                    {"float", "1e99"},
                                                                    {"fixed[2]", "00"},
                                                                    {"timestamptz", "2020-01-01T00:00:00"},
                                                                    {"timestamp_ns", "2263-01-01T00:00:00"}};
  for (const auto& [type, text] : refused) EXPECT_FALSE(ParseValue(text, Type::Parse(type))) << text;
}

Value AnyValue(testing::Dice& dice, const Type& type) {
  const int64_t number = static_cast<int64_t>(dice.Bits()) >> dice.Below(64);
  if (type.kind == TypeKind::kDecimal) return Int128{number} * 1000;
  if (type.kind == TypeKind::kString)
    return dice.Pick<std::string>({"", "a", "\u5546"}) + dice.Pick<std::string>({"", "a", "b\U0010FFFF"});
  if (type.kind == TypeKind::kDouble) return static_cast<double>(number) / 7;
  return type.kind == TypeKind::kInt || type.kind == TypeKind::kDate ? number >> 33 : number;
}

TEST(Values, ComeBackFromTextAndBytesAndLieInTheRangeOfTheirPartition) {
  testing::Dice dice(6);
  for (int i = 0; i < 20'000; ++i) {
    const Type type = Type::Parse(dice.Pick<std::string>(
        {"int", "long", "double", "decimal(30,4)", "date", "timestamptz", "timestamp_ns", "string"}));
    const Value value = AnyValue(dice, type);
    const std::string text = FormatValue(value, type);
    ASSERT_TRUE(ParseValue(text, type) == value) << text;
    ASSERT_TRUE(FromBytes(ToBytes(value, type), type) == value) << text;

    const Transform transform = Transform::Parse(
        dice.Pick<std::string>({"identity", "truncate[2]", "truncate[97]", "year", "month", "day", "hour"}));
    const bool too_far = transform.kind == TransformKind::kHour && text.find_first_of("+-") == 0;
    if (!transform.Accepts(type) || too_far) continue;
    const ColumnRange range =
        RangeBeforeTransform(transform, type, ColumnRange::Exactly(ApplyTransform(transform, value, type)));
    ASSERT_TRUE(Compare(range.lower.value_or(value), value) <= 0 && Compare(value, range.upper.value_or(value)) <= 0)
        << transform.Name() << " " << text;
  }
}

TEST(Partitions, PathsAreEscapedAndBounded) {
  const PartitionSpec spec{.fields = {{.name = "a/b"}}};
  const std::vector<Field> fields = {{.type = {TypeKind::kString}}};
  EXPECT_EQ(PartitionPath(spec, fields, {std::string("/ #%+")}), "a%2Fb=%2F%20%23%25%2B");
  EXPECT_LT(PartitionPath(spec, fields, {std::string(5000, '#')}).size(), 140U);
}

}  // namespace
}  // namespace firn::iceberg

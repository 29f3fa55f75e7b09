#include <cmath>

#include "iceberg/ops/pruner.h"
#include "support/table_rig.h"

namespace firn::iceberg {
namespace {

using namespace testing;
using Op = Expression::Op;
constexpr FieldId kId = TableRig::kId;

bool Holds(Op op, int64_t bound, const Value& row) {
  if (IsNull(row)) return op == Op::kIsNull;
  const int64_t id = std::get<int64_t>(row);
  const std::map<Op, bool> truth = {{Op::kIsNull, false},       {Op::kNotNull, true},
                                    {Op::kLess, id < bound},    {Op::kLessOrEqual, id <= bound},
                                    {Op::kGreater, id > bound}, {Op::kGreaterOrEqual, id >= bound},
                                    {Op::kIn, id == bound},     {Op::kNotIn, id != bound}};
  return truth.at(op);
}

// The rows of one partition, described with some of their statistics missing.
DataFile Describe(const std::vector<Value>& rows, const Value& partition, Dice& dice) {
  std::vector<Value> present;
  std::ranges::remove_copy_if(rows, std::back_inserter(present), IsNull);
  std::ranges::sort(present);
  ColumnMetrics metrics{kId};
  if (!dice.OneIn(4)) metrics.null_count = rows.size() - present.size();
  if (!present.empty() && !dice.OneIn(4)) metrics.lower_bound = ToBytes(present.front(), {TypeKind::kLong});
  if (!present.empty() && !dice.OneIn(4)) metrics.upper_bound = ToBytes(present.back(), {TypeKind::kLong});
  return {.partition = {partition}, .record_count = std::ssize(rows), .metrics = {metrics}};
}

TEST(Pruner, NeverDropsAMatchingRowNorVouchesForAnother) {
  Dice dice(7);
  const auto small = [&] { return static_cast<int64_t>(dice.Below(20)) - 10; };
  int decided = 0;
  for (const char* name : {"identity", "truncate[4]", "bucket[3]", "void"}) {
    const TableRig rig(2, By(name));
    for (int round = 0; round < 1500; ++round) {
      std::map<Value, std::vector<Value>> partitions;
      for (int i = 0; i < 4; ++i) {
        const Value row = dice.OneIn(5) ? Value() : small();
        partitions[ApplyTransform(Transform::Parse(name), row, {TypeKind::kLong})].push_back(row);
      }
      const Op op = dice.Pick<Op>({Op::kIsNull, Op::kNotNull, Op::kLess, Op::kLessOrEqual, Op::kGreater,
                                   Op::kGreaterOrEqual, Op::kIn, Op::kNotIn});
      const int64_t bound = small();
      const Pruner pruner(rig.table, {op, kId, op > Op::kNotNan ? std::vector<Value>{bound} : std::vector<Value>{}});
      for (const auto& [partition, rows] : partitions) {
        const DataFile file = Describe(rows, partition, dice);
        const auto matching = std::ranges::count_if(rows, [&](const Value& row) { return Holds(op, bound, row); });
        ASSERT_TRUE(pruner.MightMatch(file) || matching == 0) << name << " " << round;
        ASSERT_TRUE(!pruner.MustMatch(file) || matching == std::ssize(rows)) << name << " " << round;
        decided += static_cast<int>(!pruner.MightMatch(file) || pruner.MustMatch(file));
      }
    }
  }
  EXPECT_GT(decided, 8000);
}

TEST(Expression, NanZeroAndBadBoundsDecideNothingWrongly) {
  const auto of = [](const ColumnRange& range) { return [range](FieldId) { return range; }; };
  const ColumnRange five_and_nan{false, true, true, 5.0, 5.0};
  EXPECT_TRUE(MightMatch({Op::kGreater, kId, {9.0}}, of(five_and_nan)));
  EXPECT_FALSE(MustMatch({Op::kNotIn, kId, {9.0}}, of(five_and_nan)));
  EXPECT_TRUE(MightMatch(Expression::Equal(kId, 0.0), of(ColumnRange::Exactly(-0.0))));
  EXPECT_TRUE(MightMatch(Expression::Equal(kId, 5.0), of({false, false, true, 9.0, 1.0})));
  EXPECT_TRUE(MightMatch(Expression::Equal(kId, 5.0), of({false, false, true, 9.0, std::nan("")})));
  const ColumnRange words{false, false, true, std::string("apple"), std::string("apricot")};
  EXPECT_TRUE(MustMatch({Op::kStartsWith, kId, {std::string("ap")}}, of(words)));
  EXPECT_TRUE(MightMatch({Op::kStartsWith, kId, {std::string("apples")}}, of(words)));
  EXPECT_FALSE(MightMatch({Op::kStartsWith, kId, {std::string("b")}}, of(words)));
}

TEST(Scan, PrunesManifestsAndFilesEachByItsOwnSpec) {
  TableRig rig(2, By("truncate[100]"));
  rig.Append({Data("low", 0, 9, {int64_t{0}}), Data("mid", 50, 59, {int64_t{0}})});
  rig.Append({Data("high", 100, 109, {int64_t{100}})});
  rig.Commit({{}, {AddSpec{By("bucket[4]")}, SetDefaultSpec{SpecId(kLastAdded)}}});
  std::vector<DataFile> buckets;
  for (int64_t bucket = 0; bucket < 4; ++bucket) {
    buckets.push_back(Data("b" + std::to_string(bucket), 0, 999, {bucket}));
    buckets.back().spec_id = SpecId(1);
  }
  rig.Append(buckets);
  const ScanOptions options{.filter =
                                Expression::Or({Expression::Equal(kId, int64_t{34}), {Op::kLess, kId, {int64_t{0}}}})};
  EXPECT_EQ(rig.Plan(options), Names({"b3"}));
  EXPECT_EQ(rig.Plan({.filter = Expression::Equal(kId, int64_t{55})}).count("mid"), 1U);
  EXPECT_EQ(PlanScan(rig.io, rig.table, options).manifests_pruned, 1);
}

TEST(Scan, PositionsApplyFromTheirOwnCommitAndKeysOnlyToOlderOnes) {
  TableRig rig(2);
  rig.Append({Data("old")});
  rig.Do({.read_snapshot = rig.Head(), .added = {Data("same"), Positions("p", std::nullopt), Keys("k")}});
  rig.Append({Data("new")});
  EXPECT_EQ(rig.Plan(), Names({"old-k-p", "same-p", "new"}));
}

TEST(Scan, DeletesStayInTheirSpecAndPartitionUnlessTheyAreUnpartitionedKeys) {
  TableRig rig(2, By("identity"));
  rig.Append({Data("one", 1, 1, {int64_t{1}}), Data("null", 1, 1, {Value()})});
  rig.Commit({{}, {AddSpec{}, AddSpec{By("truncate[1]")}}});
  std::vector<DataFile> deletes = {Keys("k1", {int64_t{1}}), Positions("pnull", std::nullopt, {Value()}),
                                   Keys("global"), Positions("unpartitioned", std::nullopt),
                                   Keys("other_spec", {int64_t{1}})};
  deletes[2].spec_id = deletes[3].spec_id = SpecId(1);
  deletes[4].spec_id = SpecId(2);
  rig.Do({.read_snapshot = rig.Head(), .added = deletes});
  EXPECT_EQ(rig.Plan(), Names({"one-global-k1", "null-global-pnull"}));
}

TEST(Scan, AVectorStandsInForOlderPositionDeletes) {
  TableRig rig(2);
  rig.Append({Data("a"), Data("b")});
  rig.Do({.read_snapshot = rig.Head(), .added = {Positions("p", std::nullopt)}});
  rig.Commit({{}, {UpgradeFormatVersion{3}}});
  rig.Do({.read_snapshot = rig.Head(), .added = {Vector("v", "a")}});
  EXPECT_EQ(rig.Plan(), Names({"a-v", "b-p"}));
  EXPECT_FAILS(rig.Do({.read_snapshot = rig.Head(), .added = {Positions("q", "b")}}), kConflict, "format version 3");
}

}  // namespace
}  // namespace firn::iceberg

#include "maintenance/expiry/records.h"
#include "support/row_rig.h"

namespace firn::maintenance {
namespace {

using testing::IdRange;
using testing::RowRig;
using testing::TableRig;
using enum RowRig::By;

// The ids are microseconds since 1970, and each hour's are a partition.
class ExpiringRecords : public ::testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    const iceberg::Schema times{.fields = {{TableRig::kId, "at", {iceberg::TypeKind::kTimestamp}}}};
    rig.Commit({{},
                {iceberg::AddSchema{times}, iceberg::SetCurrentSchema{iceberg::SchemaId(iceberg::kLastAdded)},
                 iceberg::SetProperties{{{std::string(kExpirationColumnProperty), "at"}}}}});
    PartitionBy("hour");
    rows.Append(IdRange(0, 10));
    rows.Append(IdRange(990, 1010));
  }

  void PartitionBy(std::string_view transform) {
    rig.Commit(
        {{},
         {iceberg::AddSpec{testing::By(transform)}, iceberg::SetDefaultSpec{iceberg::SpecId(iceberg::kLastAdded)}}});
  }

  void ExpireBelow1000() {
    ExpireRecords(rig, {.age = rig.clock.Now() - FromEpochMillis(1)}, rig.clock, [](auto&&...) {});
    std::erase_if(rows.model, [](int64_t id) { return id < 1000; });
  }

  void TearDown() override {
    EXPECT_EQ(rows.Read(), rows.model);
    EXPECT_TRUE(rows.Strays().empty());
  }

  TableRig rig{GetParam()};
  RowRig rows{rig};
};
INSTANTIATE_TEST_SUITE_P(RecordExpiration, ExpiringRecords, ::testing::Values(2, 3));

TEST_P(ExpiringRecords, UpsertsByKeyThatComeMeanwhileNeitherFailItNorAreUndone) {
  rig.before_next_commit = [&] { rows.Upsert(kKey, {1, 1001, 1002}, {1002}); };
  ExpireBelow1000();
}

TEST_P(ExpiringRecords, NorAreThoseOfAWriterThatStillHasTheOldSpec) {
  const iceberg::Edit during = rows.PlanDelete(kKey, {1001});
  const iceberg::Edit after = rows.PlanDelete(kKey, {1002});
  PartitionBy("day");
  rows.Append({999, 2000});
  rig.before_next_commit = [&] { rig.Do(during); };
  ExpireBelow1000();
  rig.Do(after);
  rows.model.erase(1001);
  rows.model.erase(1002);
}

TEST_P(ExpiringRecords, ADeleteByPositionThatComesMeanwhileIsAConflict) {
  rig.before_next_commit = [&] { rows.Delete(kPosition, {1001}); };
  EXPECT_FAILS(ExpireBelow1000(), kConflict, "deleted concurrently");
}

}  // namespace
}  // namespace firn::maintenance

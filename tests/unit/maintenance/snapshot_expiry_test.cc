#include "iceberg/ops/maintenance_mark.h"
#include "iceberg/ops/refs.h"
#include "maintenance/expiry/snapshots.h"
#include "support/table_rig.h"

namespace firn::maintenance {
namespace {

using namespace std::chrono_literals;
using Numbers = std::vector<int64_t>;

constexpr int64_t kDayMs = 86'400'000;

// Snapshots with the sequence numbers 1 to 6, made a day apart. The last is a day old.
struct SnapshotExpiry : ::testing::Test {
  SnapshotExpiry() {
    for (int day = 1; day <= 6; ++day, rig.clock.Advance(24h)) Append();
  }

  void Append(const std::string& branch = "main") {
    ids.push_back(rig.Do({.branch = branch, .added = {testing::Data(NewUuid())}}).id);
  }
  void Refer(const std::string& name, const iceberg::SnapshotRef& ref) {
    rig.Commit({{}, {iceberg::SetRef{name, ref}}});
  }
  void Set(const StringMap& properties) { rig.Commit({{}, {iceberg::SetProperties{properties}}}); }

  Numbers Kept(const ExpiryOptions& options = {.max_age = 60h}) {
    const Expiry expiry = PlanExpiry(rig.table, options, rig.clock.Now());
    rig.Commit(expiry.change);
    outcome = expiry.outcome;
    Numbers kept;
    for (const iceberg::Snapshot& snapshot : rig.table.snapshots) kept.push_back(snapshot.sequence_number.value());
    return kept;
  }

  testing::TableRig rig{2};
  std::vector<iceberg::SnapshotId> ids = {{}};
  Outcome outcome;
};

TEST_F(SnapshotExpiry, TakesWhatIsTooOldAndComesBackForTheNext) {
  EXPECT_EQ(Kept(), (Numbers{5, 6}));
  EXPECT_EQ(outcome.snapshots_removed, 4);
  EXPECT_EQ(outcome.again_at, rig.clock.Now() + 12h);
  rig.clock.Advance(12h);
  EXPECT_EQ(Kept(), (Numbers{6}));
  EXPECT_FALSE(outcome.again_at);
}

TEST_F(SnapshotExpiry, KeepsTheMinimum) { EXPECT_EQ(Kept({.min_snapshots = 3, .max_age = 1h}), (Numbers{4, 5, 6})); }

TEST_F(SnapshotExpiry, KeepsTagsAndEachBranchByItsOwnRetention) {
  Refer("audit", {.snapshot_id = ids[1], .is_tag = true});
  Refer("dev", {.snapshot_id = ids[4], .min_snapshots_to_keep = 2});
  EXPECT_EQ(Kept({.max_age = 1h}), (Numbers{1, 3, 4, 6}));
}

TEST_F(SnapshotExpiry, DropsARefPastItsAgeButNeverMain) {
  Refer("old", {.snapshot_id = ids[1], .is_tag = true, .max_ref_age_ms = 2 * kDayMs});
  Refer("young", {.snapshot_id = ids[2], .is_tag = true, .max_ref_age_ms = INT64_MAX});
  Set({{"history.expire.max-ref-age-ms", "1"}});
  EXPECT_EQ(Kept(), (Numbers{2, 5, 6}));
  EXPECT_EQ(rig.table.FindRef("old"), nullptr);
}

TEST_F(SnapshotExpiry, FollowsIcebergsPropertiesUnlessAnAgeWasAskedFor) {
  Set({{"history.expire.max-snapshot-age-ms", std::to_string(9 * kDayMs / 2)},
       {"history.expire.min-snapshots-to-keep", "2"}});
  EXPECT_EQ(Kept(), (Numbers{3, 4, 5, 6}));
  EXPECT_EQ(Kept({.max_age = 0s, .age_was_asked_for = true}), (Numbers{5, 6}));
  Set({{"history.expire.min-snapshots-to-keep", "0"}});
  EXPECT_FAILS(Kept(), kInvalid, "min-snapshots-to-keep must be at least 1");
}

TEST_F(SnapshotExpiry, CapsTheCount) {
  Set({{std::string(kMaxSnapshotsProperty), "3"}});
  EXPECT_EQ(Kept({.max_age = 1000h}), (Numbers{4, 5, 6}));
}

TEST_F(SnapshotExpiry, TheCapSparesABaseThatOnlyMaintenanceOvertook) {
  Set({{std::string(kMaxSnapshotsProperty), "1"}});
  rig.Do({.added = {testing::Data(NewUuid())}, .summary = {{std::string(iceberg::kMaintenanceMark), "compaction"}}});
  EXPECT_EQ(Kept(), (Numbers{6, 7}));
  rig.clock.Advance(1h);
  EXPECT_EQ(Kept(), (Numbers{7}));
}

TEST_F(SnapshotExpiry, SparesForAnHourWhatAWriterMayHaveBegunOn) {
  Append();
  EXPECT_EQ(Kept({.max_age = 1h}), (Numbers{6, 7}));
  rig.clock.Advance(1h);
  EXPECT_EQ(Kept({.max_age = 1h}), (Numbers{7}));
}

TEST_F(SnapshotExpiry, KeepsWhatWasRolledBackForItsAgeAndAnHourMore) {
  rig.Commit(iceberg::RollBack(rig.table, "main", ids[2]));
  EXPECT_EQ(Kept(), (Numbers{2, 5, 6}));
  EXPECT_EQ(Kept({.max_age = 1h}), (Numbers{2, 6}));
  rig.clock.Advance(1h);
  EXPECT_EQ(Kept({.max_age = 1h}), (Numbers{2}));
}

TEST_F(SnapshotExpiry, HonoursGcEnabled) {
  Set({{"gc.enabled", "false"}});
  EXPECT_EQ(Kept().size(), 6U);
  EXPECT_NE(outcome.note.find("gc.enabled"), std::string::npos);
}

}  // namespace
}  // namespace firn::maintenance

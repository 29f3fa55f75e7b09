#include "iceberg/ops/scan.h"
#include "sql/engine/engine.h"
#include "sql/executions/executions.h"
#include "sql/statements/statements.h"
#include "support/row_rig.h"
#include "support/warehouse_rig.h"

namespace firn::sql {
namespace {

struct OptimizeTest : testing::WarehouseRig {
  OptimizeTest() { jobs.emplace(*catalog, maintenance::Options{.automatic = false}); }

  // Puts two small files in the place of all.
  void Overwrite() {
    catalog::HostedTable table = Table();
    iceberg::Edit edit{.removed = files};
    if (last_id != 0) edit.read_snapshot = table.Load().FindRef("main")->snapshot_id;
    edit.added = files = {testing::WriteIds(table, {1}).at(0), testing::WriteIds(table, {1}).at(0)};
    Commit(edit);
  }

  // A rival overwrites the table whenever compaction has written a file, that many times.
  Execution OptimizeAgainst(int overwrites) {
    Overwrite();
    std::atomic<bool> is_rivals_turn = false;
    hook = [&](Moment moment, const std::string& key) {
      if (moment != Moment::kPublished || !key.ends_with(".parquet") || is_rivals_turn.exchange(true)) return;
      if (overwrites-- > 0) Overwrite();
      is_rivals_turn = false;
    };
    Engine engine(*catalog, {.scratch = folder.path() + "/scratch"});
    const Services services{*catalog, *jobs, engine};
    Metrics metrics;
    Executions executions(services, {.folder = folder.path() + "/results"}, metrics);
    const access::Caller caller{.account = root.account, .arn = root.arn, .region = bucket.region};
    const std::string id = executions.Start(caller, {{root.account, bucket.region, "primary"},
                                                     "OPTIMIZE shop.t REWRITE DATA USING BIN_PACK",
                                                     "s3tablescatalog/lake"});
    Execution execution;
    while (!execution.ended_at) execution = executions.Poll(caller, id);
    hook = nullptr;
    return execution;
  }

  size_t LiveFiles() { return PlanScan(Table().files(), Load()).tasks.size(); }

  std::vector<iceberg::DataFile> files;
};

TEST_F(OptimizeTest, TriesFiveTimes) {
  EXPECT_EQ(OptimizeAgainst(4).reason, std::nullopt);
  EXPECT_EQ(LiveFiles(), 1U);
}

TEST_F(OptimizeTest, GivesUpWhenWritersCameFirstFiveTimes) {
  EXPECT_TRUE(OptimizeAgainst(5).reason.value().find("OPTIMIZE is not complete") != std::string::npos);
  EXPECT_EQ(LiveFiles(), 2U);
}

}  // namespace
}  // namespace firn::sql

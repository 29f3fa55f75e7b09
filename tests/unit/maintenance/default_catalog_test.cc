#include "catalog/default_catalog.h"

#include "catalog/glue/glue_reader.h"
#include "catalog/glue/glue_writer.h"
#include "maintenance/optimizers/optimizers.h"
#include "support/warehouse_rig.h"

namespace firn::maintenance {
namespace {

using namespace std::chrono_literals;
using catalog::State;
using testing::Names;

// The table "t" of the default catalog, at s3://files/t.
struct DefaultCatalog : testing::WarehouseRig {
  DefaultCatalog() {
    bucket.name = catalog::kDefaultCatalog;
    catalog->object_buckets.Create(root, "files", bucket.region);
    catalog->namespaces.Create(root, bucket, "shop", {{"location", "s3://files"}});
    CreateAt("s3://files/t");
  }

  void CreateAt(const std::string& location) {
    const iceberg::Schema schema{.fields = {{iceberg::FieldId(1), "id", {iceberg::TypeKind::kLong}}}};
    record = catalog->commits.Create(root, Name("t"), {{.schema = schema}}, {}, {}, location).record;
  }

  void Optimize(OptimizerType type, const std::string& member, const std::string& settings) {
    const JsonDocument json(
        fmt::format(R"({{"enabled": true, "{}": {{"icebergConfiguration": {}}}}})", member, settings));
    Optimizers(*catalog).Create(root, Name("t"), type, json.root());
  }
  void Retain(const std::string& settings) { Optimize(OptimizerType::kRetention, "retentionConfiguration", settings); }

  void Expect(const std::string& action, const std::string& resource, const std::function<void()>& operation) {
    authorizer.denied = action;
    EXPECT_FAILS(operation(), kAccessDenied, action);
    authorizer.denied.clear();
    authorizer.asked.clear();
    operation();
    EXPECT_EQ(authorizer.asked[action], resource) << action;
    for (const auto& [asked, arn] : authorizer.asked) EXPECT_FALSE(asked.starts_with("s3tables:")) << action << asked;
  }
};

TEST_F(DefaultCatalog, HasNoMaintenanceWithoutAnOptimizer) {
  AddExpired("data/old");
  for (int i = 0; i < 6; ++i) Add(fmt::format("data/{}", i));
  const Names before = Stored();
  Wait(100 * kDay);
  EXPECT_EQ(Stored(), before);
  EXPECT_FALSE(NextJob());
}

TEST_F(DefaultCatalog, RetentionWinsOverPropertiesAndErasesOnlyWhatWasCommitted) {
  Update({iceberg::SetProperties{{{"history.expire.max-snapshot-age-ms", "1"}}}});
  Put("data/stranger");
  Add("data/old");
  Remove("data/old");
  Add("data/a");
  Add("data/b");
  Retain(R"({"snapshotRetentionPeriodInDays": 2, "numberOfSnapshotsToRetain": 2, "runRateInHours": 3})");
  Wait(2 * kDay - 1min);
  EXPECT_EQ(Load().snapshots.size(), 4);
  Wait(6h);
  EXPECT_EQ(Load().snapshots.size(), 2);
  EXPECT_EQ(Stored("data/"), (Names{"data/a", "data/b", "data/stranger"}));
}

TEST_F(DefaultCatalog, RetentionKeepsToItsRateAndMayLeaveTheFiles) {
  Add("data/old");
  Remove("data/old");
  Retain(R"({"snapshotRetentionPeriodInDays": 1, "cleanExpiredFiles": false, "runRateInHours": 168})");
  Wait(7 * kDay - 1h);
  EXPECT_EQ(Load().snapshots.size(), 2);
  Wait(30 * kDay);
  EXPECT_EQ(Load().snapshots.size(), 1);
  EXPECT_TRUE(IsStored("data/old"));
}

TEST_F(DefaultCatalog, OrphansGoAtTheirAgeAndStrangersNever) {
  Put("data/stranger");
  AddExpired("data/old");
  Optimize(OptimizerType::kOrphanFiles, "orphanFileDeletionConfiguration", R"({"orphanFileRetentionPeriodInDays": 5})");
  Wait(5 * kDay - 1h);
  EXPECT_TRUE(IsStored("data/old"));
  Wait(100 * kDay);
  EXPECT_EQ(Stored("data/"), Names{"data/stranger"});
}

TEST_F(DefaultCatalog, ADeletedTableIsForgottenAndLeavesItsFiles) {
  Add("data/a");
  const Names before = Stored();
  catalog::GlueWriter(*catalog).DeleteTable(root, Name("t"));
  Wait(6 * kDay);
  EXPECT_EQ(catalog->dropped.Find(root, Name("t")).size(), 1);
  Wait(2 * kDay);
  EXPECT_TRUE(catalog->dropped.Find(root, Name("t")).empty());
  EXPECT_EQ(Stored(), before);
}

TEST_F(DefaultCatalog, ANewTableInheritsThePurgeOfItsPredecessorButKeepsWhatItAdopts) {
  for (const char* key : {"data/old", "data/adopted", "data/rewritten"}) Add(key);
  Put("data/stranger");
  Drop(State::kPurged);
  clock.Advance(1s);
  CreateAt("s3://files/t");
  Put("data/rewritten");
  Commit({.added = {testing::Data(Uri("data/adopted"))}});
  Wait(100 * kDay);
  CollectNow();
  EXPECT_EQ(Stored("data/"), (Names{"data/adopted", "data/rewritten", "data/stranger"}));
  EXPECT_EQ(Stored("metadata/").size(), 4);  // Two versions, a list and a manifest.
}

TEST_F(DefaultCatalog, ANewTableNeverErasesWhatAPlainDropLeft) {
  Add("data/kept");
  const Names before = Stored();
  Drop(State::kDropped);
  CreateAt("s3://files/t");
  CollectNow();
  Drop(State::kPurged);
  Wait(100 * kDay);
  EXPECT_EQ(Stored(), before);
}

TEST_F(DefaultCatalog, AQueryKeepsTheFilesOfATableThatWasReplaced) {
  Add("data/a");
  std::optional<catalog::Pin> pin = catalog->pins.Hold(record);
  Drop(State::kPurged);
  CreateAt("s3://files");
  CollectNow();
  EXPECT_TRUE(IsStored("t/data/a"));
  pin.reset();
  CollectNow();
  EXPECT_FALSE(IsStored("t/data/a"));
}

TEST_F(DefaultCatalog, ChecksTheActionsOfGlueAndS3) {
  const std::string glue = "arn:aws:glue:eu-west-1:123456789012:";
  const std::string table = glue + "table/shop/t";
  const catalog::GlueReader reader(*catalog);
  const catalog::GlueWriter writer(*catalog);
  const Optimizers optimizers(*catalog);
  const OptimizerType type = OptimizerType::kCompaction;
  const JsonDocument off(R"({"enabled": false, "roleArn": "arn:aws:iam::123456789012:role/r"})");
  const catalog::TableName name = Name("t");
  const catalog::GlueUpdate update{.annotations = {.parameters = {{"metadata_location", *record.metadata_location}}}};

  Expect("glue:GetCatalog", glue + "catalog", [&] { reader.GetCatalog(root, bucket); });
  Expect("glue:CreateDatabase", glue + "database/d", [&] { writer.CreateDatabase(root, bucket, "d", {}); });
  Expect("glue:UpdateDatabase", glue + "database/d", [&] { writer.UpdateDatabase(root, bucket, "d", {}); });
  Expect("glue:GetDatabase", glue + "database/d", [&] { reader.GetDatabase(root, bucket, "d"); });
  Expect("glue:GetDatabases", glue + "catalog", [&] { reader.ListDatabases(root, bucket, {}); });
  Expect("glue:DeleteDatabase", glue + "database/d", [&] { writer.DeleteDatabase(root, bucket, "d"); });
  Expect("glue:GetTable", table, [&] { reader.GetTable(root, name); });
  Expect("glue:GetTables", glue + "table/shop/*", [&] { reader.ListTables(root, bucket, "shop", {}); });
  Expect("glue:UpdateTable", table, [&] { writer.UpdateTable(root, name, update); });
  Expect("glue:GetTableVersion", table, [&] { reader.GetVersion(root, name, 1); });
  Expect("glue:GetTableVersions", table, [&] { reader.ListVersions(root, name, {}); });
  Expect("glue:CreateTableOptimizer", table, [&] { optimizers.Create(root, name, type, off.root()); });
  Expect("glue:UpdateTableOptimizer", table, [&] { optimizers.Update(root, name, type, off.root()); });
  Expect("iam:PassRole", "arn:aws:iam::123456789012:role/r", [&] { optimizers.Update(root, name, type, off.root()); });
  Expect("glue:DeleteTableOptimizer", table, [&] { optimizers.Delete(root, name, type); });
  Expect("s3:GetObject", "arn:aws:s3:::files/t/*", [&] { catalog->tables.Load(root, name); });
  Expect("s3:PutObject", "arn:aws:s3:::files/t/*", [&] { Send({}); });
  Expect("glue:DeleteTable", table, [&] { writer.DeleteTable(root, name); });
  Expect("glue:CreateTable", table, [&] { CreateAt("s3://files/t"); });
  Drop(State::kDropped);
  Expect("s3:PutObject", "arn:aws:s3:::files/u/*", [&] { CreateAt("s3://files/u"); });
}

}  // namespace
}  // namespace firn::maintenance

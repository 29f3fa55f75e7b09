#include "catalog/warehouse.h"
#include "support/catalog_rig.h"

namespace firn::catalog {
namespace {

// Each operation asks for its action on its resource, and with that denied does nothing: it can still run afterwards.
class ActionsTest : public ::testing::Test, protected testing::CatalogRig {
 protected:
  void Expect(const std::string& action, const std::string& resource, const std::function<void()>& operation) {
    authorizer.denied = action;
    authorizer.asked.clear();
    EXPECT_FAILS(operation(), kAccessDenied, action);
    EXPECT_EQ(authorizer.asked[action], resource) << action;
    authorizer.denied.clear();
    operation();
  }

  Catalog& all = *catalog;
  const std::string lake = bucket.Arn();
};

TEST_F(ActionsTest, BucketsAndNamespaces) {
  const BucketName other{bucket.account, bucket.region, "other"};
  Expect("s3tables:CreateTableBucket", other.Arn(), [&] { all.buckets.Create(root, other, {}); });
  Expect("s3tables:GetTableBucket", lake, [&] { all.buckets.Get(root, bucket); });
  Expect("s3tables:ListTableBuckets", "arn:aws:s3tables:eu-west-1:123456789012:bucket/*",
         [&] { all.buckets.List(root, bucket.region, {}); });
  Expect("s3tables:DeleteTableBucket", other.Arn(), [&] { all.buckets.Delete(root, other); });
  Expect("s3tables:CreateNamespace", lake, [&] { all.namespaces.Create(root, bucket, "n", {}); });
  Expect("s3tables:CreateNamespace", lake, [&] { all.namespaces.UpdateProperties(root, bucket, "n", {}, {}); });
  Expect("s3tables:GetNamespace", lake, [&] { all.namespaces.Get(root, bucket, "n"); });
  Expect("s3tables:ListNamespaces", lake, [&] { all.namespaces.List(root, bucket, {}, {}); });
  Expect("s3tables:DeleteNamespace", lake, [&] { all.namespaces.Delete(root, bucket, "n"); });
  Expect("s3tables:TagResource", lake, [&] { all.tags.Add(root, lake, {{"k", "v"}}); });
  Expect("s3tables:ListTagsForResource", lake, [&] { all.tags.List(root, lake); });
  Expect("s3tables:UntagResource", lake, [&] { all.tags.Remove(root, lake, {"k"}); });
}

TEST_F(ActionsTest, Tables) {
  TableRecord table;
  Expect("s3tables:CreateTable", lake, [&] { table = Create("t").record; });
  const std::string arn = table.Arn().ToString();
  const std::string file = table.metadata_location.value();
  Expect("s3tables:ListTables", lake, [&] { all.tables.List(root, bucket, {}, Kind::kTable, {}); });
  Expect("s3tables:GetTable", arn, [&] { all.tables.Get(root, table.Arn()); });
  Expect("s3tables:GetTableMetadataLocation", arn, [&] { all.tables.GetPointer(root, Name("t")); });
  Expect("s3tables:GetTableData", arn, [&] { all.tables.Load(root, Name("t")); });
  Expect("s3tables:GetTableData", arn, [&] { all.objects.Open(root, ParseLocation(file)); });
  Expect("s3tables:PutTableData", arn, [&] { all.objects.BeginUpload(root, {.path = ParseLocation(file + "x")}); });
  Expect("s3tables:UpdateTableMetadataLocation", arn,
         [&] { all.registrar.UpdateLocation(root, Name("t"), file, table.VersionToken()); });
  Expect("s3tables:UpdateTableMetadataLocation", arn, [&] { all.commits.Commit(root, {Append("t", 1)}); });
  Expect("s3tables:RenameTable", arn, [&] { all.tables.Rename(root, Name("t"), Name("u"), Kind::kTable); });
  Expect("s3tables:DeleteTable", arn, [&] { all.tables.Drop(root, Name("u"), Kind::kTable, State::kPurged); });
  Expect("s3tables:GetTableData", arn, [&] { all.registrar.Register(root, Name("v"), Kind::kTable, file, false); });
}

TEST_F(ActionsTest, OrdinaryBuckets) {
  const objects::ObjectPath path{"files", "k"};
  Expect("s3:CreateBucket", "arn:aws:s3:::files", [&] { all.object_buckets.Create(root, "files", "eu-west-1"); });
  Expect("s3:ListAllMyBuckets", "arn:aws:s3:::*", [&] { all.object_buckets.List(root, {}, {}); });
  Expect("s3:PutObject", "arn:aws:s3:::files/k", [&] { all.objects.Put(root, path, {true}, [](objects::Draft&) {}); });
  Expect("s3:GetObject", "arn:aws:s3:::files/k", [&] { all.objects.Open(root, path); });
  Expect("s3:ListBucket", "arn:aws:s3:::files", [&] { all.objects.List(root, {"files"}); });
  Expect("s3:DeleteObject", "arn:aws:s3:::files/k", [&] {
    std::vector<Deletion> one = {{"k"}};
    all.objects.Delete(root, "files", one);
    if (one[0].failure) throw Error(*one[0].failure);
  });
  Expect("s3:DeleteBucket", "arn:aws:s3:::files", [&] { all.object_buckets.Delete(root, "files"); });
}

TEST_F(ActionsTest, ADenialDoesNotTellWhetherATableExists) {
  authorizer.denied = "s3tables:GetTable";
  EXPECT_FAILS(all.tables.Get(root, Name("absent"), Kind::kTable), kAccessDenied, "GetTable");
}

}  // namespace
}  // namespace firn::catalog

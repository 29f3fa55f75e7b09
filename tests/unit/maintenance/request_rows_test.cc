#include "maintenance/request_rows.h"

#include "support/catalog_rig.h"

namespace firn::maintenance {
namespace {

TEST(Requests, AreServedInTheOrderOfAskingWhateverTheClockSays) {
  testing::CatalogRig rig;
  const catalog::TableArn table{rig.bucket, catalog::TableId("6f1c0c3e-5b53-4c0e-9a53-0d6f3b1f7a10")};
  const Instant noon{std::chrono::hours(12)};
  rig.database.Write([&](db::Transaction& txn) {
    request_rows::Insert(txn, {.id = "first", .table = table}, noon);
    request_rows::Insert(txn, {.id = "second", .table = table}, noon - std::chrono::hours(1));
    request_rows::Insert(txn, {.id = "third", .table = table}, noon);
    for (const char* id : {"first", "second", "third"}) {
      Request oldest = request_rows::OldestWaiting(txn, table.id).value();
      EXPECT_EQ(oldest.id, id);
      oldest.ended = true;
      request_rows::Update(txn, oldest, noon);
    }
  });
}

}  // namespace
}  // namespace firn::maintenance

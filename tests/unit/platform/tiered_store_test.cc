#include <fstream>
#include <thread>

#include "platform/objects/local/store.h"
#include "platform/objects/tiered/store.h"
#include "support/faulty_store.h"
#include "support/helpers.h"

namespace firn::objects {
namespace {

using namespace std::chrono_literals;
using Moment = testing::FaultyStore::Moment;
using Content = std::optional<std::string>;

ObjectPath Path() { return {"bucket", "data/file"}; }

Content Get(ObjectStore& store, const ObjectPath& path = Path()) {
  const std::optional<Object> object = store.Open(path);
  return object ? Content(ReadAll(*object->bytes, SIZE_MAX)) : std::nullopt;
}

// A tiered store that holds "old", with a hook on each of its sides.
struct Tiers {
  Tiers() { store->Put(Path(), "old", {{"content-type", "text/plain"}}); }

  void Restart() {
    on_hot = on_cold = nullptr;
    store.emplace(hot, cold);
  }
  bool Cool(const ObjectPath& path = Path()) { return store->MoveToCold(path, store->Open(path).value().info); }
  std::string HotFile() const { return folder.path() + "/hot/objects/bucket/data/file"; }

  // Does the deed just before the first such moment.
  static testing::FaultyStore::Hook Once(Moment when, const std::function<void()>& deed) {
    return [when, deed, done = std::make_shared<bool>()](Moment moment, const std::string&) {
      if (moment == when && !std::exchange(*done, true)) deed();
    };
  }
  testing::FaultyStore Side(const std::string& name, testing::FaultyStore::Hook& hook) const {
    return {OpenLocalStore(folder.path() + "/" + name, clock), [&hook](Moment moment, const std::string& key) {
              if (hook) hook(moment, key);
            }};
  }

  testing::TempFolder folder;
  testing::ManualClock clock;
  testing::FaultyStore::Hook on_hot;
  testing::FaultyStore::Hook on_cold;
  testing::FaultyStore hot = Side("hot", on_hot);
  testing::FaultyStore cold = Side("cold", on_cold);
  std::optional<TieredStore> store{std::in_place, hot, cold};
};

struct TieredStoreTest : ::testing::Test, Tiers {};

TEST_F(TieredStoreTest, AMoveChangesNothingThatAClientSees) {
  const Object before = store->Open(Path()).value();
  const auto expect_same = [&](bool is_cold) {
    const Object now = store->Open(Path()).value();
    EXPECT_EQ(std::tie(now.info.etag, now.info.modified, now.info.headers),
              std::tie(before.info.etag, before.info.modified, before.info.headers));
    EXPECT_EQ(TieredStore::IsCold(now), is_cold);
    EXPECT_EQ(Get(is_cold ? cold : hot), "old");
    EXPECT_EQ(Get(is_cold ? hot : cold), std::nullopt);
  };
  clock.Advance(1000h);
  ASSERT_TRUE(Cool());
  expect_same(true);
  EXPECT_EQ(ReadAll(*before.bytes, 10), "old");
  ASSERT_TRUE(store->MoveToHot(Path()));
  expect_same(false);
}

struct Crash {};

// Stops the deed at its first step, then at its second, and so on. Only `allowed` may be found after the restart.
void CrashAtEachStep(const std::function<void(Tiers&)>& prepare, const std::function<void(Tiers&)>& deed,
                     const std::set<Content>& allowed) {
  std::set<Content> seen;
  for (int steps = 0, crashed = 1; crashed > 0; ++steps) {
    SCOPED_TRACE(steps);
    Tiers tiers;
    prepare(tiers);
    int left = steps;
    tiers.on_hot = tiers.on_cold = [&](Moment, const std::string&) {
      if (left-- <= 0) throw Crash();
    };
    try {
      deed(tiers);
      crashed = 0;
    } catch (const Crash&) {
      ++crashed;
    }
    tiers.Restart();
    const Content found = Get(*tiers.store);
    seen.insert(found);
    EXPECT_EQ(tiers.store->List({.bucket = "bucket"}).entries.size(), found ? 1U : 0U);
    if (Get(tiers.cold)) {
      EXPECT_FAILS(CheckNothingIsCold(tiers.hot), kInvalid, "cold store");
    }
    tiers.store->Tidy("bucket");
    EXPECT_EQ(Get(*tiers.store), found);
    EXPECT_FALSE(Get(tiers.hot) && Get(tiers.cold));
  }
  EXPECT_EQ(seen, allowed);
}

void MakeCold(Tiers& tiers) { tiers.Cool(); }

TEST(TieredStoreCrash, InAMoveToTheColdStore) {
  CrashAtEachStep([](Tiers&) {}, MakeCold, {"old"});
}

TEST(TieredStoreCrash, InAMoveBack) {
  CrashAtEachStep(MakeCold, [](Tiers& tiers) { tiers.store->MoveToHot(Path()); }, {"old"});
}

TEST(TieredStoreCrash, InAnOverwriteOfAColdObject) {
  CrashAtEachStep(MakeCold, [](Tiers& tiers) { tiers.store->Put(Path(), "new"); }, {"old", "new"});
}

TEST(TieredStoreCrash, InADeletionRevivesNoReplacedCopy) {
  const auto leave_stale_copy = [](Tiers& tiers) {
    tiers.Cool();
    tiers.hot.Put(Path(), "new");
  };
  CrashAtEachStep(leave_stale_copy, [](Tiers& tiers) { tiers.store->Delete(Path(), {}); }, {"new", std::nullopt});
}

TEST_F(TieredStoreTest, AnOverwriteWinsOverAMoveInEitherDirection) {
  on_cold = Once(Moment::kCreate, [&] { store->Put(Path(), "second"); });
  EXPECT_FALSE(Cool());
  EXPECT_EQ(Get(*store), "second");
  ASSERT_TRUE(Cool());
  on_hot = Once(Moment::kCreate, [&] { store->Put(Path(), "third"); });
  EXPECT_FALSE(store->MoveToHot(Path()));
  EXPECT_EQ(Get(*store), "third");
  EXPECT_EQ(Get(cold), std::nullopt);
}

TEST_F(TieredStoreTest, ADeletionWinsOverAMoveInEitherDirection) {
  on_cold = Once(Moment::kCreate, [&] { store->Delete(Path(), {}); });
  EXPECT_FALSE(Cool());
  EXPECT_EQ(Get(*store), std::nullopt);
  store->Put(Path(), "second");
  ASSERT_TRUE(Cool());
  on_hot = Once(Moment::kCreate, [&] { store->Delete(Path(), {}); });
  EXPECT_FALSE(store->MoveToHot(Path()));
  EXPECT_EQ(Get(*store), std::nullopt);
}

TEST_F(TieredStoreTest, AnObjectThatComesBackBetweenTwoLooksIsFound) {
  Cool();
  on_cold = Once(Moment::kOpen, [&] { store->MoveToHot(Path()); });
  EXPECT_EQ(Get(*store), "old");
  ASSERT_TRUE(Cool());
  on_cold = Once(Moment::kList, [&] { store->MoveToHot(Path()); });
  EXPECT_EQ(store->List({.bucket = "bucket"}).entries.size(), 1U);
}

TEST_F(TieredStoreTest, ReadsNeverFailWhileAnObjectMovesToAndFro) {
  std::atomic<int> misses = 0;
  {
    const std::jthread reader([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        if (Get(*store) != "old" || store->List({.bucket = "bucket"}).entries.size() != 1) ++misses;
      }
    });
    for (int turn = 0; turn < 40; ++turn) EXPECT_TRUE(Cool() && store->MoveToHot(Path()));
  }
  EXPECT_EQ(misses, 0);
}

TEST_F(TieredStoreTest, AFullStoreLeavesTheObjectWhereItWas) {
  const auto full = [] { Fail(Code::kStorageFull, "full"); };
  on_cold = Once(Moment::kCreate, full);
  EXPECT_FAILS(Cool(), kStorageFull, "full");
  EXPECT_EQ(Get(hot), "old");
  ASSERT_TRUE(Cool());
  on_hot = Once(Moment::kCreate, full);
  EXPECT_FAILS(store->MoveToHot(Path()), kStorageFull, "full");
  EXPECT_EQ(Get(*store), "old");
}

TEST_F(TieredStoreTest, ABrokenColdStoreSparesHotObjectsAndOtherBuckets) {
  Cool();
  store->Put({"bucket", "warm"}, "warm");
  on_cold = [](Moment, const std::string&) { Fail(Code::kInternal, "broken"); };
  EXPECT_FAILS(Get(*store), kInternal, "broken");  // Never "no such object".
  EXPECT_EQ(Get(*store, {"bucket", "warm"}), "warm");
  store->Put({"other", "key"}, "other");
  EXPECT_EQ(store->List({.bucket = "other"}).entries.size(), 1U);
  EXPECT_EQ(Get(*store, {"other", "absent"}), std::nullopt);
}

TEST_F(TieredStoreTest, DamagedBytesDoNotMove) {
  std::fstream(HotFile(), std::ios::in | std::ios::out) << "X";
  EXPECT_FAILS(Cool(), kCorrupt, "no longer match");

  // As a multipart upload leaves it: the ETag proves nothing.
  const auto hasher = Hasher::For(Algorithm::kCrc64Nvme);
  hasher->Update("parts");
  const std::unique_ptr<Draft> draft = store->Create(Path());
  TextSource source("parts");
  draft->Append(source);
  draft->Seal().etag += "-2";
  draft->Seal().checksum = aws::Checksum{Algorithm::kCrc64Nvme, hasher->Finish()};
  draft->Publish({});
  ASSERT_TRUE(Cool() && store->MoveToHot(Path()));
  std::fstream(HotFile(), std::ios::in | std::ios::out) << "X";
  EXPECT_FAILS(Cool(), kCorrupt, "no longer match");
  EXPECT_EQ(Get(cold), std::nullopt);
}

TEST_F(TieredStoreTest, AStartNeedsTheSameColdStoreForAsLongAsItHoldsAnything) {
  Cool();
  const std::unique_ptr<ObjectStore> other = OpenLocalStore(folder.path() + "/other", clock);
  EXPECT_FAILS(CheckNothingIsCold(hot), kInvalid, "none is configured");
  EXPECT_FAILS(store.emplace(hot, *other), kInvalid, "is its volume mounted?");
  store.emplace(*OpenLocalStore(folder.path() + "/stranger", clock), *other);
  EXPECT_FAILS(store.emplace(hot, *other), kInvalid, "but this one has the id");
  Restart();
  ASSERT_TRUE(store->MoveToHot(Path()));
  EXPECT_NO_THROW(CheckNothingIsCold(hot));
}

}  // namespace
}  // namespace firn::objects

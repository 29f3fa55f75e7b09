#include <thread>

#include "catalog/state/reference_rows.h"
#include "iceberg/codec/manifest_file.h"
#include "support/warehouse_rig.h"

namespace firn::catalog {
namespace {

using testing::Data;
using testing::Names;

struct FileReferences : testing::WarehouseRig {
  iceberg::Change Appending(const std::string& key) { return Prepare({.added = {Data(Uri(key))}}); }

  size_t AvroFilesOpenedBy(const std::function<void()>& work) {
    Names opened;
    hook = [&](Moment moment, const std::string& key) {
      if (moment == Moment::kOpen && key.ends_with(".avro")) opened.insert(key);
    };
    work();
    hook = nullptr;
    return opened.size();
  }

  // Read from the files, without the index.
  Names Needed() {
    Names keys;
    const iceberg::TableMetadata table = Load();
    HostedTable handle = Table();
    for (const Root& one : RootsOf(table)) {
      keys.insert(Key(one.location));
      for (const iceberg::ManifestFile& manifest : ManifestsOf(handle.files(), one)) {
        keys.insert(Key(manifest.path));
        ReadManifest(handle.files(), table, manifest, [&](const iceberg::ManifestEntry& entry) {
          if (entry.IsLive()) keys.insert(Key(entry.file.path));
        });
      }
    }
    return keys;
  }

  Names Held() {
    const std::vector<std::string> keys =
        database.Read([&](db::Transaction& txn) { return reference_rows::HeldKeys(txn, record.id, "", INT32_MAX); });
    return {keys.begin(), keys.end()};
  }

  // Some changes are too large for one of the index's transactions.
  void ChangeAtRandom(testing::Dice& dice) {
    const iceberg::TableMetadata table = Load();
    std::vector<SnapshotId> ids;
    for (const iceberg::Snapshot& snapshot : table.snapshots) ids.push_back(snapshot.id);
    const size_t roll = ids.empty() ? 0 : dice.Below(10);
    if (roll < 4) {
      iceberg::Edit edit{.branch = dice.Pick<std::string>({"main", "dev"}), .merges_manifests = dice.OneIn(5)};
      edit.added.resize(dice.OneIn(12) ? 600 : 1);
      for (iceberg::DataFile& file : edit.added) file = Data(Uri("data/" + NewUuid()));
      Commit(edit);
    } else if (roll < 5) {
      Commit({.remove_matching = iceberg::Expression()});
    } else if (roll < 6) {
      Update({iceberg::SetRef{"main", {dice.Pick(ids)}}});
    } else if (roll < 7) {
      Update({iceberg::SetPartitionStatistics{{dice.Pick(ids), Uri("stats/" + NewUuid())}}});
    } else {
      std::erase_if(ids, [&](SnapshotId) { return !dice.OneIn(3); });
      for (const auto& [name, ref] : table.refs) std::erase(ids, ref.snapshot_id);
      Update({iceberg::RemoveSnapshots{ids}});
    }
  }
};

TEST_F(FileReferences, ACommitOpensNoManifestAndADeleteOnlyTheNewOnes) {
  for (int file = 0; file < 20; ++file) Add("data/" + std::to_string(file));
  Collect();
  Put("data/new");
  Put("data/stray");
  const iceberg::Change change = Appending("data/new");
  EXPECT_EQ(AvroFilesOpenedBy([&] { Send(change); }), 0U);
  Restart();
  EXPECT_EQ(AvroFilesOpenedBy([&] { EXPECT_FAILS(Delete("data/new"), kAccessDenied, "shop.t"); }), 2U);
  EXPECT_EQ(AvroFilesOpenedBy([&] { Delete("data/stray"); }), 0U);
}

TEST_F(FileReferences, AfterAnErasureACommitOpensOnlyTwoListsAndItsOwnManifest) {
  AddExpired("data/expired");
  CollectNow();
  for (int file = 0; file < 20; ++file) Add("data/" + std::to_string(file));
  Put("data/new");
  const iceberg::Change change = Appending("data/new");
  EXPECT_EQ(AvroFilesOpenedBy([&] { Send(change); }), 3U);
}

TEST_F(FileReferences, ALateCommitRevivesNoncurrentAndDeletedFiles) {
  Put("data/old");
  Put("data/deleted");
  const iceberg::Change late = Prepare({.added = {Data(Uri("data/old")), Data(Uri("data/deleted"))}});
  Delete("data/deleted");
  Wait(5 * kDay);
  ASSERT_FALSE(IsVisible("data/old"));
  Send(late);
  for (const std::string& key : Needed()) EXPECT_TRUE(IsVisible(key)) << key;
  Wait(30 * kDay);
  EXPECT_EQ(Stored("data/"), (Names{"data/deleted", "data/old"}));
}

TEST_F(FileReferences, ACommitThatNeedsAnErasedFileIsRefused) {
  Put("data/old");
  const iceberg::Change late = Appending("data/old");
  Wait(kUnreferenced + kNoncurrent);
  EXPECT_FAILS(Send(late), kConflict, "snap-");
  EXPECT_FAILS(Send(Appending("data/old")), kConflict, "data/old");
  const SnapshotId id = Add("data/new");
  EXPECT_FAILS(Update({iceberg::SetPartitionStatistics{{id, Uri("data/old")}}}), kConflict, "data/old");
}

TEST_F(FileReferences, AnOldMetadataFileCannotBringBackErasedSnapshots) {
  Add("data/a");
  const std::string old = catalog->tables.Load(root, Name("t")).version->location;
  Remove("data/a");
  Expire();
  CollectNow();
  const std::string token = catalog->tables.GetPointer(root, Name("t")).VersionToken();
  EXPECT_FAILS(catalog->registrar.UpdateLocation(root, Name("t"), old, token), kConflict, "does not exist");
  Drop(State::kDropped);
  EXPECT_FAILS(Register(old), kConflict, "does not exist");
}

TEST_F(FileReferences, ACommitThatLandsWhileTheCollectorLooksSavesItsFile) {
  AddExpired("data/a");
  const iceberg::Change change = Appending("data/a");
  bool sent = false;
  hook = [&](Moment, const std::string& key) {
    if (key == "data/a" && !std::exchange(sent, true)) Send(change);
  };
  CollectNow();
  EXPECT_TRUE(sent && IsVisible("data/a"));
}

TEST_F(FileReferences, OfACommitADeleteAndTheCollectorEitherTheCommitFailsOrItsFileStays) {
  for (int round = 0; round < 20; ++round) {
    const std::string key = "data/" + std::to_string(round);
    AddExpired(key);
    const iceberg::Change change = Appending(key);
    std::jthread collector([&] { CollectNow(); });
    std::jthread deleter([&] {
      std::vector<Deletion> deletions = {{.key = key}};
      catalog->objects.Delete(root, Path(key).bucket, deletions);
    });
    std::this_thread::sleep_for(Millis(round));
    const bool refused = testing::FailsWith(Code::kConflict, key, [&] { Send(change); });
    collector.join();
    deleter.join();
    EXPECT_EQ(IsVisible(key), !refused);
    EXPECT_EQ(Needed().contains(key), !refused);
  }
}

TEST_F(FileReferences, TheIndexEqualsTheFilesHoweverOftenItIsInterrupted) {
  testing::Dice dice(1);
  int interruptions = 0;
  for (int step = 0; step < 150; ++step) {
    ChangeAtRandom(dice);
    if (dice.OneIn(2)) continue;
    const bool is_sound = dice.OneIn(2);
    if (!is_sound) database.FailWriteAfter(dice.Below(3));
    if (testing::FailsWith(Code::kStorageFull, "injected", [&] { catalog->references.CatchUp(record.id); })) {
      ++interruptions;
      continue;
    }
    database.FailNextWrite({});
    ASSERT_EQ(Held(), Needed()) << "at step " << step;
  }
  EXPECT_GT(interruptions, 10);
}

}  // namespace
}  // namespace firn::catalog

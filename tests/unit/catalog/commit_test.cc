#include <thread>

#include "catalog/warehouse.h"
#include "support/catalog_rig.h"

namespace firn::catalog {
namespace {

using Fault = testing::FaultyDatabase::Fault;

class CommitContract : public ::testing::Test, protected testing::CatalogRig {
 protected:
  std::string ReadAsClient(const std::string& location) {
    return ReadAll(*catalog->objects.Open(root, ParseLocation(location)).bytes, SIZE_MAX);
  }

  size_t JournalLength(const TableId& id) {
    return database.Read([&](db::Transaction& txn) { return journal::Read(txn, id).value().entries.size(); });
  }
};

class CommitModel : public CommitContract, public ::testing::WithParamInterface<uint64_t> {
 protected:
  // Commits to one table or both, perhaps with a fault, and notes what must be there afterwards.
  void CommitSomething(int64_t snapshot) {
    std::vector<TableChange> changes = {Append(dice.Pick<std::string>({"a", "b"}), snapshot)};
    if (dice.OneIn(4)) changes = {Append("b", snapshot), Append("a", snapshot)};
    const Fault fault = dice.OneIn(5)
                            ? dice.Pick<Fault>({Fault::kFull, Fault::kLostBeforeCommit, Fault::kLostAfterCommit})
                            : Fault::kNone;
    database.FailNextWrite(fault);
    if (fault == Fault::kNone) {
      for (const LoadedTable& table : catalog->commits.Commit(root, changes)) {
        acknowledged.emplace_back(table.version->location, table.version->json.Flatten());
      }
    } else {
      EXPECT_THROW(catalog->commits.Commit(root, changes), Error);
    }
    if (fault != Fault::kNone && fault != Fault::kLostAfterCommit) return;
    for (const TableChange& change : changes) snapshots[change.name.name].push_back(snapshot);
  }

  void WriteSomeFiles(const TableId& table) {
    database.FailNextWrite(dice.OneIn(3) ? Fault::kLostAfterCommit : Fault::kNone);
    try {
      catalog->writer.CatchUp(table, dice.Below(4));
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), Code::kOutcomeUnknown);
    }
  }

  testing::Dice dice{GetParam()};
  std::map<std::string, std::vector<int64_t>> snapshots;
  std::vector<std::pair<std::string, std::string>> acknowledged;
};

TEST_P(CommitModel, ThroughFaultsAndCrashesEveryAcknowledgedVersionIsReadableAsItWasAcknowledged) {
  const std::vector<TableId> ids = {Create("a").record.id, Create("b").record.id};
  for (int64_t step = 1; step <= 120; ++step) {
    clock.Advance(Millis(dice.Below(3)));
    CommitSomething(step);
    if (dice.OneIn(8)) WriteSomeFiles(dice.Pick(ids));
    if (dice.OneIn(10)) Crash(dice.OneIn(2) ? 0 : 1 << 20);
    if (dice.OneIn(6) && !acknowledged.empty()) {
      const auto [location, text] = dice.Pick(acknowledged);
      ASSERT_EQ(ReadAsClient(location), text);
    }
    for (const auto& [table, expected] : snapshots) ASSERT_EQ(SnapshotIds(table), expected) << "step " << step;
  }
  Crash();
  ASSERT_TRUE(catalog->write_behind.Flush());
  for (const auto& [location, text] : acknowledged) {
    EXPECT_EQ(ReadAll(*store->Open(ParseLocation(location)).value().bytes, SIZE_MAX), text);
  }
  for (const TableId& id : ids) EXPECT_EQ(JournalLength(id), 0U);
}

INSTANTIATE_TEST_SUITE_P(Seeds, CommitModel, ::testing::Range<uint64_t>(0, 4));

TEST_F(CommitContract, ABusyTablesJournalStaysShortAndItsWholeLogIsWrittenInTheEnd) {
  const TableId id = Create("t").record.id;
  for (int64_t snapshot = 1; snapshot <= 300; ++snapshot) catalog->commits.Commit(root, {Append("t", snapshot)});
  EXPECT_FALSE(catalog->writer.CatchUp(id, 1));
  EXPECT_EQ(JournalLength(id), 100U);
  Crash();
  EXPECT_TRUE(catalog->write_behind.Flush());
  const TableVersionPtr version = catalog->tables.Load(root, Name("t")).version;
  ASSERT_EQ(version->metadata.metadata_log.size(), 100U);
  for (const auto& entry : version->metadata.metadata_log) EXPECT_TRUE(store->Open(ParseLocation(entry.metadata_file)));
}

TEST_F(CommitContract, RacingWritersReadersAndFileWritesLoseNothing) {
  const TableId id = Create("t").record.id;
  const auto append_twenty = [&](int64_t first) {
    for (int64_t snapshot = first; snapshot < first + 20;) {
      try {
        const std::string location = catalog->commits.Commit(root, {Append("t", snapshot)}).at(0).version->location;
        EXPECT_NE(ReadAsClient(location).find(fmt::format("\"current-snapshot-id\":{},", snapshot)), std::string::npos);
        if (++snapshot % 7 == 0) catalog->writer.CatchUp(id, 2);
      } catch (const Error& error) {
        ASSERT_EQ(error.code(), Code::kConflict) << error.what();
      }
    }
  };
  {
    std::array<std::jthread, 4> writers;
    for (size_t i = 0; i < writers.size(); ++i) writers[i] = std::jthread(append_twenty, 100 * (i + 1));
  }
  Crash();
  EXPECT_EQ(SnapshotIds("t").size(), 80U);
}

TEST_F(CommitContract, ACreateThatFailsLeavesNoFileAndOneThatMayHaveLandedKeepsIt) {
  database.FailNextWrite(Fault::kFull);
  EXPECT_FAILS(Create("t"), kStorageFull, "injected");
  EXPECT_TRUE(std::filesystem::is_empty(folder.path() + "/objects"));
  database.FailNextWrite(Fault::kLostAfterCommit);
  EXPECT_FAILS(Create("t"), kOutcomeUnknown, "injected");
  EXPECT_TRUE(catalog->tables.Load(root, Name("t")).version->metadata.exists());
}

TEST_F(CommitContract, TooManyUpdatesAreRefusedButAnyNumberOfSnapshotsCanBeRemoved) {
  Create("t");
  const auto commit = [&](const iceberg::Update& update) {
    catalog->commits.Commit(root, {{Name("t"), {{}, {10'001, update}}}});
  };
  EXPECT_FAILS(commit(iceberg::SetProperties{}), kInvalid, "10000 updates");
  EXPECT_NO_THROW(commit(iceberg::RemoveSnapshots{{iceberg::SnapshotId(1)}}));
}

TEST_F(CommitContract, AReceiptLandsWithItsChangeAndExpires) {
  const TableId id = Create("t").record.id;
  access::Caller retrying = root;
  retrying.retry_key = {"key", "hash"};
  const TableChange change = Append("t", 1);
  database.FailNextWrite(Fault::kLostBeforeCommit);
  EXPECT_THROW(catalog->commits.Commit(retrying, {change}), Error);
  EXPECT_FALSE(catalog->receipts.Find(retrying));
  database.FailNextWrite(Fault::kLostAfterCommit);
  EXPECT_THROW(catalog->commits.Commit(retrying, {change}), Error);
  clock.Advance(kRetryKeyLifetime);
  EXPECT_EQ(catalog->receipts.Find(retrying).value().result, id.value);
  clock.Advance(kRetryKeyLifetime);
  EXPECT_FALSE(catalog->receipts.Find(retrying));
}

}  // namespace
}  // namespace firn::catalog

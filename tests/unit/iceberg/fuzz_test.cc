#include "fuzz/corpus.h"
#include "fuzz/targets.h"
#include "iceberg/codec/deletion_vector.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/codec/table_json.h"
#include "support/avro_files.h"
#include "support/random_entries.h"

namespace firn::iceberg {
namespace {

class Fuzz : public ::testing::Test {
 protected:
  void Mutate(std::string& bytes) {
    // Half go near the end, where an Avro file has its rows.
    const size_t reach = dice.OneIn(2) ? bytes.size() : std::min<size_t>(bytes.size(), 400);
    const size_t at = bytes.size() - dice.Below(reach + 1);
    const std::string extreme = testing::Longs({dice.Pick<int64_t>({0, -1, INT32_MAX, INT64_MAX, INT64_MIN})});
    switch (dice.Below(8)) {
      case 0:
        bytes.resize(at);
        break;
      case 1:
        bytes.erase(at, dice.Below(16));
        break;
      case 2:
        bytes.insert(at, bytes.substr(dice.Below(bytes.size() + 1), dice.Below(40)));
        break;
      case 3:
        bytes.replace(at, extreme.size(), extreme);
        break;
      case 4:
        // Leaves JSON well-formed, with another id or size.
        if (const size_t digit = bytes.find_first_of("0123456789", at); digit != std::string::npos) {
          bytes[digit] = static_cast<char>('0' + dice.Below(10));
        }
        break;
      default:
        if (at < bytes.size()) bytes[at] = static_cast<char>(bytes[at] ^ (1 << dice.Below(8)));
    }
  }

  void Survives(bool (*target)(std::string_view), const std::string& valid, int rounds) {
    ASSERT_TRUE(target(valid));
    fuzz::AddToCorpus(::testing::UnitTest::GetInstance()->current_test_info()->name(), valid);
    int refused = 0;
    for (int round = 0; round < rounds; ++round) {
      std::string bytes = valid;
      for (size_t left = 1 + dice.Below(3); left > 0; --left) Mutate(bytes);
      ASSERT_NO_THROW(refused += target(bytes) ? 0 : 1) << "round " << round;
    }
    EXPECT_GT(refused, rounds / 4);
  }

  ManifestFile WriteManifest(const char* codec) {
    table.properties["write.avro.compression-codec"] = codec;
    ManifestWriter writer(files, "manifest", table, table.default_spec_id, false, SnapshotId(1));
    for (int i = 0; i < 4; ++i) writer.Add(testing::RandomEntry(dice, table, false));
    return writer.Finish();
  }

  // With each of Roaring's three kinds of container.
  static PositionSet MixedPositions() {
    PositionSet positions;
    for (int64_t i = 0; i < 5000; ++i) {
      for (const int64_t position : {2 * i, 70'000 + i, (int64_t{1} << 33) + (i % 20 * 7)}) positions.Add(position);
    }
    return positions;
  }

  // --gtest_shuffle brings a new seed, which it prints.
  testing::Dice dice{
      static_cast<uint64_t>(GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 0)};
  testing::MemoryFiles files;
  TableMetadata table = fuzz::TableOfEveryType(3);
};

TEST_F(Fuzz, AvroData) {
  Survives(fuzz::AvroData, testing::AvroFile(testing::kNestedAvroSchema, testing::NestedAvroRows()), 3000);
}

TEST_F(Fuzz, Manifest) {
  for (const char* codec : {"uncompressed", "gzip", "snappy", "zstd"}) {
    WriteManifest(codec);
    Survives(fuzz::Manifest, files.contents.at("manifest"), 400);
  }
}

TEST_F(Fuzz, ManifestList) {
  ManifestFile manifest = WriteManifest("uncompressed");
  manifest.sequence = manifest.min_sequence = 1;
  WriteManifestList(files, table, {.manifest_list = "list"}, {manifest, manifest});
  Survives(fuzz::ManifestList, files.contents.at("list"), 2000);
}

TEST_F(Fuzz, Puffin) {
  WriteDeletionVectors(files, "puffin", {{.data_path = "a", .positions = MixedPositions()}, {.data_path = "b"}});
  Survives(fuzz::Puffin, files.contents.at("puffin"), 2000);
}

TEST_F(Fuzz, Bitmap) { Survives(fuzz::Bitmap, MixedPositions().ToPortable(), 3000); }

TEST_F(Fuzz, TableMetadata) {
  table.last_sequence_number = 1;
  table.snapshots.Append({.id = SnapshotId(1), .sequence_number = 1, .manifest_list = "list"});
  table.refs["main"] = {SnapshotId(1)};
  Survives(fuzz::TableMetadata, PrintTableMetadata(table).Flatten(), 2000);
}

}  // namespace
}  // namespace firn::iceberg

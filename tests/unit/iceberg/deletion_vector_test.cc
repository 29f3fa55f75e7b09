#include "iceberg/codec/deletion_vector.h"

#include <set>

#include "iceberg/codec/puffin_file.h"
#include "platform/base/encoding.h"
#include "support/helpers.h"
#include "support/memory_files.h"

namespace firn::iceberg {
namespace {

using Positions = std::vector<int64_t>;

PositionSet SetOf(const Positions& positions) {
  PositionSet set;
  for (const int64_t position : positions) set.Add(position);
  return set;
}

TEST(PositionSet, AgreesWithAnOrderedSet) {
  testing::Dice dice(3);
  const auto position = [&] {
    return dice.Pick<int64_t>({0, 60'000, (int64_t{1} << 32) - 5000, INT64_MAX - 20'000}) +
           static_cast<int64_t>(dice.Below(10'000));
  };
  std::set<int64_t> model;
  PositionSet set;
  for (int round = 0; round < 40; ++round) {
    Positions added(dice.Below(1000));
    const bool in_a_run = dice.OneIn(2);
    for (size_t i = 0; i < added.size(); ++i) added[i] = in_a_run && i > 0 ? added[i - 1] + 1 : position();
    model.insert(added.begin(), added.end());
    set.AddAll(SetOf(added));
    set = PositionSet::FromPortable(set.ToPortable());

    const auto [first, end] = std::minmax({position(), position()});
    EXPECT_EQ(set.size(), std::ssize(model));
    EXPECT_EQ(set.Contains(first), model.contains(first));
    ASSERT_EQ(set.Between(first, end), Positions(model.lower_bound(first), model.lower_bound(end)));
  }
}

TEST(PositionSet, RefusesBitmapsThatBreakTheFormat) {
  const auto read = [](const std::string& key, const std::string& values) {
    return PositionSet::FromPortable(
        FromHex("0100000000000000" + key + "3a300000010000000000010010000000" + values).value());
  };
  EXPECT_EQ(read("00000000", "01000200").Between(-5, 5), (Positions{1, 2}));
  EXPECT_FAILS(read("00000000", "02000100"), kCorrupt, "Roaring");
  EXPECT_FAILS(read("00000000", "0100020000"), kCorrupt, "Roaring");
  EXPECT_FAILS(read("00000000", "0100"), kCorrupt, "Roaring");
  EXPECT_FAILS(read("00000080", "01000200"), kCorrupt, "negative");
  EXPECT_EQ(PositionSet::FromPortable(PositionSet().ToPortable()).size(), 0);
}

class Vectors : public ::testing::Test {
 protected:
  testing::MemoryFiles files;
  const std::vector<DataFile> vectors = WriteDeletionVectors(
      files, "v.puffin",
      {{"a", SpecId(1), {int64_t{4}}, SetOf({1, 3})}, {"b", SpecId(2), {}, SetOf({int64_t{1} << 40})}});
  std::string& bytes = files.contents.at("v.puffin");
};

TEST_F(Vectors, ShareOnePuffinFileThatDescribesThem) {
  EXPECT_EQ(ReadDeletionVector(files, vectors[0]).Between(0, INT64_MAX), (Positions{1, 3}));
  EXPECT_EQ(ReadDeletionVector(files, vectors[1]).Between(0, INT64_MAX), Positions{int64_t{1} << 40});
  EXPECT_NE(vectors[0].Identity(), vectors[1].Identity());
  EXPECT_EQ(vectors[0].size_bytes, std::ssize(bytes));
  EXPECT_TRUE(vectors[0].referenced_data_file == "a" && vectors[0].partition == Partition{int64_t{4}});
  EXPECT_EQ(ToHex(bytes.substr(0, 20)), "5046413100000024d1d339640100000000000000");

  const PuffinBlob second{.type = "deletion-vector-v1",
                          .fields = {kPositionColumn},
                          .offset = *vectors[1].content_offset,
                          .length_bytes = *vectors[1].content_size_bytes,
                          .properties = {{"cardinality", "1"}, {"referenced-data-file", "b"}}};
  EXPECT_TRUE(ReadPuffinFooter(MemoryBytes(bytes)).at(1) == second);
}

TEST_F(Vectors, EveryFlippedBitIsCaught) {
  for (int64_t bit = 0; bit < 8 * *vectors[0].content_size_bytes; ++bit) {
    char& byte = bytes[static_cast<size_t>(*vectors[0].content_offset + (bit / 8))];
    const char original = std::exchange(byte, static_cast<char>(byte ^ (1 << (bit % 8))));
    EXPECT_FAILS(ReadDeletionVector(files, vectors[0]), kCorrupt, "v.puffin");
    byte = original;
  }
}

TEST_F(Vectors, MustMatchTheirManifestEntries) {
  DataFile vector = vectors[0];
  vector.record_count = 3;
  EXPECT_FAILS(ReadDeletionVector(files, vector), kCorrupt, "holds 2 positions");
  vector.content_size_bytes = -1;
  EXPECT_FAILS(ReadDeletionVector(files, vector), kCorrupt, "past the file's end");
  vector.content_offset.reset();
  EXPECT_FAILS(ReadDeletionVector(files, vector), kCorrupt, "no offset");
}

TEST_F(Vectors, AFooterThatIsCutOrCompressedIsRefused) {
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_FAILS(ReadPuffinFooter(MemoryBytes(bytes.substr(0, size))), kCorrupt, "Puffin");
  }
  bytes[bytes.size() - 8] = 1;
  EXPECT_FAILS(ReadPuffinFooter(MemoryBytes(bytes)), kNotImplemented, "LZ4");
}

}  // namespace
}  // namespace firn::iceberg

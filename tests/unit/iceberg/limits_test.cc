// The limits of docs/limits.md on Avro and Puffin files.

#include "fuzz/targets.h"
#include "iceberg/codec/avro/container_reader.h"
#include "iceberg/codec/deletion_vector.h"
#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/codec/puffin_file.h"
#include "iceberg/data/avro_batches.h"
#include "support/avro_files.h"
#include "support/helpers.h"

namespace firn::iceberg {
namespace {

using testing::AvroFile;
using testing::Longs;
using testing::Sized;

constexpr int64_t kMib = 1 << 20;

// A Puffin file's first bytes, zeros that take no memory, and then `end`.
class HugeFile final : public RandomAccess {
 public:
  explicit HugeFile(std::string end) : end_(std::move(end)) {}
  uint64_t size() const override { return kEndOffset + end_.size(); }

  void ReadAt(uint64_t offset, std::span<char> into) const override {
    for (char& byte : into) {
      byte = offset < kStart.size() ? kStart[offset] : '\0';
      if (offset >= kEndOffset) byte = end_.at(offset - kEndOffset);
      ++offset;
    }
  }

 private:
  static constexpr std::string_view kStart = "PFA1";
  static constexpr uint64_t kEndOffset = 1024 * kMib;
  std::string end_;
};

class HugeFiles final : public FileIo {
 public:
  std::shared_ptr<const RandomAccess> Open(const std::string& /*location*/) override {
    return std::make_shared<HugeFile>("");
  }
  std::unique_ptr<OutputFile> Create(const std::string& /*location*/) override { return nullptr; }
  void Discard(const std::string& /*location*/) override {}
};

// The schema is one of its entries.
void ReadHeader(int64_t entries, const std::string& key, const std::string& value) {
  std::string header = "Obj\x01" + Longs({entries}) + Sized("avro.schema") + Sized(R"("int")");
  for (int64_t entry = 1; entry < entries; ++entry) header += Sized(key) + Sized(value);
  const avro::ContainerReader reader(std::make_shared<MemoryBytes>(header + Longs({0}) + std::string(16, 's')));
}

TEST(FileLimits, AvroCodecs) {
  for (const char* codec : {"null", "deflate", "snappy", "zstandard"}) ReadHeader(2, "avro.codec", codec);
  EXPECT_FAILS(ReadHeader(2, "avro.codec", "bzip2"), kCorrupt, "bzip2");
}

TEST(FileLimits, AvroHeader) {
  ReadHeader(10'000, "k", "v");
  EXPECT_FAILS(ReadHeader(10'001, "k", "v"), kCorrupt, "10000 entries");
  ReadHeader(64, "k", std::string(kMib, 'v'));
  EXPECT_FAILS(ReadHeader(65, "k", std::string(kMib, 'v')), kCorrupt, "67108864 bytes");
}

TEST(FileLimits, AvroRow) {
  const auto read_nulls = [](int64_t mebibytes) {
    const std::string schema = R"({"type": "record", "name": "row", "fields": [{"name": "c", "type": {
      "type": "array", "items": ["null", {"type": "fixed", "name": "f", "size": 1048576}]}}]})";
    const std::string row = Longs({mebibytes}) + std::string(static_cast<size_t>(mebibytes), '\0') + Longs({0});
    return OpenAvroBatches(std::make_shared<MemoryBytes>(AvroFile(schema, {row}))).batches->Next() != nullptr;
  };
  EXPECT_TRUE(read_nulls(480));
  EXPECT_FAILS(read_nulls(513), kCorrupt, "an Avro row unpacks past");
}

TEST(FileLimits, ManifestEntry) {
  const auto read_offsets = [table = fuzz::TableOfEveryType(2)](size_t count) {
    testing::MemoryFiles files;
    ManifestWriter writer(files, "m.avro", table, SpecId(0), false, SnapshotId(1));
    writer.Add({.file = {.path = "f", .spec_id = SpecId(0), .split_offsets = std::vector<int64_t>(count)}});
    ManifestFile manifest = writer.Finish();
    manifest.sequence = 1;
    ReadManifest(files, table, manifest, [](ManifestEntry&) {});
  };
  read_offsets(100'000);
  EXPECT_FAILS(read_offsets(100'001), kCorrupt, "more than 100000");
}

TEST(FileLimits, ManifestList) {
  testing::MemoryFiles files;
  const auto read_paths = [&](int mebibytes) {
    const std::string schema = R"({"type": "record", "name": "m", "fields": [
      {"name": "a", "field-id": 500, "type": "string"}, {"name": "b", "field-id": 501, "type": "long"},
      {"name": "c", "field-id": 502, "type": "int"}]})";
    avro::ContainerWriter writer(files.Create("list"), schema, {}, {avro::Codec::kZstandard});
    const std::string row = Sized(std::string(kMib, 'p')) + Longs({1, 0});
    for (int i = 0; i < mebibytes; ++i) writer.Add(row);
    writer.Close();
    return ReadManifestList(files, {.manifest_list = "list"}).size();
  };
  EXPECT_EQ(read_paths(511), 511U);
  EXPECT_FAILS(read_paths(512), kCorrupt, "limit of 536870912 bytes");
}

TEST(FileLimits, DeletionVector) {
  HugeFiles files;
  const DataFile vector{.path = "v", .content_offset = 0, .content_size_bytes = (512 * kMib) + 1};
  EXPECT_FAILS(ReadDeletionVector(files, vector), kCorrupt, "past 536870912 bytes");
}

TEST(FileLimits, PuffinFooter) {
  const std::string length_and_flags("\x01\0\0\x10\0\0\0\0", 8);
  EXPECT_FAILS(ReadPuffinFooter(HugeFile(length_and_flags + "PFA1")), kCorrupt, "past 268435456 bytes");
}

}  // namespace
}  // namespace firn::iceberg

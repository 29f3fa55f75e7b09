#include <fcntl.h>

#include "iceberg/codec/deletion_vector.h"
#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/codec/metadata_file.h"
#include "iceberg/codec/puffin_file.h"
#include "iceberg/codec/table_json.h"
#include "platform/base/file.h"
#include "support/helpers.h"

namespace firn::iceberg {
namespace {

namespace fs = std::filesystem;

// A table that was copied from where its metadata says it is.
class MovedTable final : public FileIo {
 public:
  MovedTable(std::string prefix, fs::path folder) : prefix_(std::move(prefix)), folder_(std::move(folder)) {}

  std::shared_ptr<const RandomAccess> Open(const std::string& location) override {
    const size_t found = location.find(prefix_);
    const std::string relative = found == std::string::npos ? location : location.substr(found + prefix_.size() + 1);
    return std::make_shared<FileBytes>(File::Open(folder_ / relative, O_RDONLY));
  }

  std::unique_ptr<OutputFile> Create(const std::string&) override { Fail(Code::kInternal, "read-only"); }
  void Discard(const std::string&) override { Fail(Code::kInternal, "read-only"); }

 private:
  std::string prefix_;
  fs::path folder_;
};

void CheckVector(FileIo& io, const DataFile& vector) {
  EXPECT_EQ(ReadDeletionVector(io, vector).size(), vector.record_count);
  const std::vector<PuffinBlob> blobs = ReadPuffinFooter(*io.Open(vector.path));
  const auto blob = std::ranges::find(blobs, vector.content_offset.value(), &PuffinBlob::offset);
  ASSERT_TRUE(blob != blobs.end());
  EXPECT_EQ(blob->length_bytes, vector.content_size_bytes);
}

std::map<std::string, int64_t> CountLiveFiles(FileIo& io, const TableMetadata& table, const Snapshot& snapshot) {
  const std::array<std::string, 3> names = {"data", "position_delete", "equality_delete"};
  std::map<std::string, int64_t> counts;
  for (const ManifestFile& manifest : ReadManifestList(io, snapshot)) {
    ReadManifest(io, table, manifest, [&](const ManifestEntry& entry) {
      if (!entry.IsLive()) return;
      const DataFile& file = entry.file;
      ++counts[file.IsVector() ? "deletion_vector" : names.at(static_cast<size_t>(file.content))];
      EXPECT_LE(entry.data_sequence.value(), snapshot.sequence_number.value_or(0));
      if (file.IsVector()) CheckVector(io, file);
      if (file.content == Content::kData && snapshot.first_row_id) {
        EXPECT_LE(file.first_row_id.value() + file.record_count, table.next_row_id);
      }
    });
  }
  return counts;
}

TEST(PublicTables, EveryManifestAndVectorReadsWithTheKnownCounts) {
  // The tests are built in a folder at the top of the repository.
  const fs::path root = fs::canonical("/proc/self/exe").parent_path() / "../../shared/tables";
  if (!fs::exists(root)) GTEST_SKIP() << "../shared/tables is absent";
  const JsonDocument index(ReadAll(FileBytes(File::Open(root / "index.json", O_RDONLY)), 1 << 20));
  for (const Json& facts : index.root().Items()) {
    SCOPED_TRACE(facts.Get<std::string>("name"));
    MovedTable io(facts.Get<std::string>("location_prefix"), root / facts.Get<std::string>("name"));
    const JsonDocument metadata = ParseMetadataFile(*io.Open(facts.Get<std::string>("current_metadata")));
    const TableMetadata table = ReadTableMetadata(metadata.root());
    std::map<std::string, int64_t> current;
    for (const Snapshot& snapshot : table.snapshots) {
      const auto counts = CountLiveFiles(io, table, snapshot);
      if (std::to_string(snapshot.id.value) == facts.Get<std::string>("current_snapshot_id")) current = counts;
    }
    for (const auto& [kind, count] : facts.At("live_files").Members()) {
      EXPECT_EQ(current[std::string(kind)], count.As<int64_t>()) << kind;
    }
  }
}

}  // namespace
}  // namespace firn::iceberg

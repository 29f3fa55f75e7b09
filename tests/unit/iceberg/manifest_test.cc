#include "fuzz/targets.h"
#include "iceberg/codec/avro/container_reader.h"
#include "iceberg/codec/manifest_list_file.h"
#include "support/avro_files.h"
#include "support/random_entries.h"

namespace firn::iceberg {
namespace {

using fuzz::TableOfEveryType;
using testing::Longs;
using testing::Sized;
using Entries = std::vector<ManifestEntry>;
using enum EntryStatus;

constexpr SnapshotId kSnapshot{9'007'199'254'740'993};

auto Parts(const ManifestEntry& entry) {
  const DataFile& f = entry.file;
  return std::tuple(entry.status, entry.snapshot_id, entry.data_sequence, entry.file_sequence, f.content, f.path,
                    f.format, PartitionKey(f.spec_id, f.partition), f.record_count, f.size_bytes, f.metrics,
                    f.key_metadata, f.split_offsets, f.equality_ids, f.sort_order_id, f.first_row_id,
                    f.referenced_data_file, f.content_offset, f.content_size_bytes);
}

auto Parts(const ManifestFile& m) {
  return std::tuple(m.path, m.length_bytes, m.spec_id, m.holds_deletes, m.sequence, m.min_sequence, m.added_snapshot_id,
                    m.added.files, m.added.rows, m.existing.files, m.existing.rows, m.deleted.files, m.deleted.rows,
                    m.key_metadata, m.first_row_id);
}

auto Parts(const PartitionSummary& s) {
  return std::tuple(s.contains_null, s.contains_nan, s.lower_bound, s.upper_bound);
}

template <typename T>
bool Same(const std::vector<T>& a, const std::vector<T>& b) {
  return std::ranges::equal(a, b, [](const T& left, const T& right) { return Parts(left) == Parts(right); });
}

ManifestEntry Entry(EntryStatus status, std::optional<int64_t> sequence, int64_t rows,
                    const Partition& partition = {}) {
  const SpecId spec(partition.empty() ? 0 : 2);
  return {
      status, kSnapshot, sequence, {}, {.path = "f", .spec_id = spec, .partition = partition, .record_count = rows}};
}

class Manifests : public ::testing::Test {
 protected:
  ManifestFile Write(const Entries& entries) {
    const DataFile& first = entries.at(0).file;
    ManifestWriter writer(files, "m.avro", table, first.spec_id, first.content != Content::kData, kSnapshot);
    for (const ManifestEntry& entry : entries) writer.Add(entry);
    return writer.Finish();
  }

  Entries Read(const ManifestFile& manifest, const std::optional<std::vector<FieldId>>& metrics_of = std::nullopt) {
    Entries entries;
    ReadManifest(files, table, manifest, [&](ManifestEntry& entry) { entries.push_back(entry); }, metrics_of);
    return entries;
  }

  Entries RandomEntries(size_t count, bool deletes = false) {
    Entries entries(count);
    for (ManifestEntry& entry : entries) entry = testing::RandomEntry(dice, table, deletes);
    return entries;
  }

  // Makes these the current schema's only columns.
  void UseColumns(const std::vector<std::pair<std::string, std::string>>& names_and_types) {
    Schema schema{.id = SchemaId(table.current_schema_id.value + 1)};
    for (const auto& [name, type] : names_and_types) {
      schema.fields.push_back({FieldId(100 + static_cast<int32_t>(schema.fields.size())), name, Type::Parse(type)});
    }
    table.current_schema_id = schema.id;
    table.schemas.Append(schema);
  }

  void PartitionByEveryColumn(std::string_view transform = "identity") {
    PartitionSpec spec{.id = SpecId(2)};
    for (const Field& field : table.CurrentSchema().fields) {
      spec.fields.push_back({FieldId(field.id.value + 1000), field.id, field.name, Transform::Parse(transform)});
    }
    table.specs.Append(spec);
  }

  StringMap Header(const std::string& location) { return avro::ContainerReader(files.Open(location)).metadata(); }

  testing::Dice dice{1};
  testing::MemoryFiles files;
  TableMetadata table = TableOfEveryType(3);
  Snapshot snapshot{.id = kSnapshot, .sequence_number = 7, .manifest_list = "list.avro"};
};

TEST_F(Manifests, RoundTripInEveryVersionAndCodec) {
  for (const int version : {1, 2, 3}) {
    for (const char* codec : {"gzip", "zstd", "snappy", "uncompressed"}) {
      SCOPED_TRACE(fmt::format("version {}, {}", version, codec));
      table = TableOfEveryType(version);
      table.properties["write.avro.compression-codec"] = codec;
      const Entries entries = RandomEntries(400, version > 1 && dice.OneIn(2));
      ManifestFile manifest = Write(entries);
      EXPECT_EQ(manifest.length_bytes, std::ssize(files.contents.at("m.avro")));
      manifest.sequence = version == 1 ? 0 : 100;
      EXPECT_TRUE(Same(Read(manifest), entries));

      manifest.key_metadata = "key";
      if (version == 3) manifest.first_row_id = 12;
      WriteManifestList(files, table, snapshot, {manifest, manifest});
      const std::vector<ManifestFile> listed = ReadManifestList(files, snapshot);
      ASSERT_TRUE(Same(listed, {manifest, manifest}));
      EXPECT_TRUE(Same(listed[1].partitions, manifest.partitions));
    }
  }
}

TEST_F(Manifests, CodecSettingsAreHonouredOrRefusedByName) {
  Write(RandomEntries(1));
  EXPECT_EQ(Header("m.avro").at("avro.codec"), "deflate");
  table.properties = {{"write.avro.compression-codec", "ZSTD"}, {"write.avro.compression-level", "12"}};
  Write(RandomEntries(1));
  EXPECT_EQ(Header("m.avro").at("avro.codec"), "zstandard");
  table.properties["write.avro.compression-codec"] = "gzip";
  EXPECT_FAILS(Write(RandomEntries(1)), kInvalid, "write.avro.compression-level");
  table.properties["write.avro.compression-codec"] = "lzma";
  EXPECT_FAILS(Write(RandomEntries(1)), kInvalid, "write.avro.compression-codec");
}

TEST_F(Manifests, OnlyTheMetricsAskedForAreRead) {
  Entries entries = RandomEntries(50);
  const ManifestFile manifest = Write(entries);
  for (const auto& wanted : {std::vector{FieldId(70), FieldId(2)}, std::vector<FieldId>()}) {
    for (ManifestEntry& entry : entries) {
      std::erase_if(entry.file.metrics, [&](const auto& column) { return std::ranges::count(wanted, column.id) == 0; });
    }
    EXPECT_TRUE(Same(Read(manifest, wanted), entries));
  }
}

TEST_F(Manifests, OnlyAddedEntriesInheritSequenceNumbers) {
  ManifestFile manifest =
      Write({Entry(kAdded, {}, 1), Entry(kAdded, 5, 2), Entry(kExisting, 3, 4), Entry(kDeleted, 1, 8)});
  EXPECT_EQ(manifest.min_sequence, 3);
  EXPECT_TRUE(manifest.added.files == 2 && manifest.added.rows == 3 && manifest.deleted.rows == 8);
  EXPECT_FALSE(Read(manifest)[0].data_sequence);
  EXPECT_FAILS(WriteManifestList(files, table, snapshot, {manifest}), kInvalid, "sequence numbers");

  manifest.sequence = 7;
  const Entries read = Read(manifest);
  EXPECT_TRUE(read[0].data_sequence == 7 && read[0].file_sequence == 7);
  EXPECT_TRUE(read[1].data_sequence == 5 && read[1].file_sequence == 7);
  EXPECT_TRUE(read[2].data_sequence == 3 && !read[2].file_sequence);
  EXPECT_TRUE(read[3].data_sequence == 1 && !read[3].IsLive());
  EXPECT_FAILS(Write({Entry(kExisting, {}, 1)}), kInvalid, "needs its sequence number");
}

TEST_F(Manifests, OnlyLiveDataFilesWithoutRowIdsConsumeThem) {
  Entries entries = {Entry(kAdded, {}, 10), Entry(kDeleted, 1, 20), Entry(kExisting, 1, 30), Entry(kExisting, 1, 40),
                     Entry(kAdded, {}, 50)};
  entries[2].file.first_row_id = 5;
  const auto row_ids = [&](std::optional<int64_t> first) {
    ManifestFile manifest = Write(entries);
    manifest.first_row_id = first;
    std::vector<int64_t> ids;
    for (const ManifestEntry& entry : Read(manifest)) ids.push_back(entry.file.first_row_id.value_or(-1));
    return ids;
  };
  EXPECT_EQ(row_ids(100), (std::vector<int64_t>{100, -1, 5, 110, 150}));
  table.format_version = 2;  // Written before an upgrade.
  EXPECT_EQ(row_ids(100), (std::vector<int64_t>{100, -1, 110, 140, 180}));
  EXPECT_EQ(row_ids(std::nullopt), std::vector<int64_t>(5, -1));
}

TEST_F(Manifests, SummariesBoundEveryEntryAndSetNullAndNanApart) {
  UseColumns({{"f", "float"}, {"d", "decimal(9,2)"}, {"s", "string"}});
  PartitionByEveryColumn();
  const ManifestFile manifest =
      Write({Entry(kAdded, {}, 1, {double{NAN}, Int128{-128}, Value()}),
             Entry(kAdded, {}, 1, {0.0, Int128{5}, Value()}), Entry(kDeleted, 1, 1, {-0.0, Int128{128}, Value()})});
  using namespace std::string_literals;
  EXPECT_TRUE(Same(manifest.partitions,
                   {{false, true, "\0\0\0\x80"s, "\0\0\0\0"s}, {false, false, "\x80"s, "\0\x80"s}, {true, false}}));
}

TEST_F(Manifests, PartitionValuesFollowTheirColumnsPromotion) {
  UseColumns({{"i", "int"}, {"f", "float"}, {"d", "decimal(4,2)"}, {"t", "date"}});
  PartitionByEveryColumn();
  const ManifestFile manifest = Write({Entry(kAdded, {}, 1, {int64_t{-3}, 1.5, Int128{-129}, int64_t{-1}})});
  UseColumns({{"i", "long"}, {"f", "double"}, {"d", "decimal(30,2)"}, {"t", "timestamp"}});
  EXPECT_TRUE(
      (Read(manifest)[0].file.partition == Partition{int64_t{-3}, 1.5, Int128{-129}, int64_t{-86'400'000'000}}));
}

TEST_F(Manifests, AwkwardPartitionNamesBecomeDistinctAvroNames) {
  UseColumns({{"a.b", "int"}, {"a_x2Eb", "int"}, {"1 é\"", "int"}});
  PartitionByEveryColumn();
  Write({Entry(kAdded, {}, 1, Partition(3))});
  const avro::ContainerReader container(files.Open("m.avro"));
  std::vector<std::string> names;
  for (const avro::Node& field : container.schema().Find(2)->Find(102)->children) names.push_back(field.name);
  EXPECT_EQ(names, (std::vector<std::string>{"a_x2Eb", "a_x2Eb_", "_1_x20_xC3_xA9_x22"}));
}

TEST_F(Manifests, TheHeaderHasASchemaThatTheSpecBindsTo) {
  UseColumns({{"kept", "int"}});
  Write({Entry(kAdded, {}, 1)});
  EXPECT_EQ(Header("m.avro").at("schema-id"), "1");
  Write(RandomEntries(1, true));  // Its spec's columns have been dropped.
  const StringMap header = Header("m.avro");
  EXPECT_EQ(header.at("schema-id"), "0");
  EXPECT_EQ(header.at("partition-spec-id"), "1");
  EXPECT_EQ(header.at("content"), "deletes");
}

TEST_F(Manifests, RefuseWhatTheyCannotHold) {
  EXPECT_FAILS(Write({RandomEntries(1)[0], RandomEntries(1, true)[0]}), kInvalid, "does not belong");
  EXPECT_FAILS(Write({RandomEntries(1)[0], Entry(kAdded, {}, 1)}), kInvalid, "does not belong");
  UseColumns({{"d", "decimal(2,0)"}});
  PartitionByEveryColumn();
  EXPECT_FAILS(Write({Entry(kAdded, {}, 1, {Int128{128}})}), kInvalid, "does not fit");
  EXPECT_FAILS(Write({Entry(kAdded, {}, 1, Partition(2))}), kInvalid, "2 partition values");
}

TEST_F(Manifests, AreReadByIdWhateverTheNamesOrderAndExtraFields) {
  UseColumns({{"at", "timestamp"}});
  PartitionByEveryColumn("day");
  const std::string schema = R"({"type": "record", "name": "e", "fields": [
    {"name": "extra", "type": {"type": "map", "values": ["int", "string", {"type": "enum", "name": "x"}]}},
    {"name": "f", "field-id": 2, "type": {"type": "record", "name": "f", "fields": [
      {"name": "a", "field-id": 104, "type": "int"}, {"name": "b", "field-id": 103, "type": "long"},
      {"name": "c", "field-id": 101, "type": "string"}, {"name": "d", "field-id": 100, "type": "string"},
      {"name": "e", "field-id": 109, "type": [{"type": "array", "items": {"type": "record", "name": "kv", "fields": [
        {"name": "key", "type": "int"}, {"name": "value", "type": ["null", "long"]}]}}, "null"]},
      {"name": "g", "field-id": 102, "type": {"type": "record", "name": "p", "fields": [
        {"name": "other", "field-id": 1500, "type": "string"}, {"name": "day", "field-id": 1100, "type": "int"}]}}]}},
    {"name": "snapshot", "field-id": 1, "type": ["long", "null"]}, {"name": "s", "field-id": 0, "type": "int"}]})";
  const std::string row = Longs({1}) + Sized("k") + Longs({1}) + Sized("v") + Longs({0, 11, 12}) + Sized("parquet") +
                          Sized("path") + Longs({0, -3, 8, 9, 1, 1, 5, 0, 3, 1, 2, 0}) + Sized("skipped") +
                          Longs({-5, 1, 1});
  files.contents["m.avro"] = testing::AvroFile(schema, {row});
  ManifestFile manifest{.path = "m.avro", .spec_id = SpecId(2), .sequence = 0, .added_snapshot_id = kSnapshot};
  ManifestEntry expected{kAdded, kSnapshot, 0, 0, Entry(kAdded, 0, 12, {int64_t{-5}}).file};
  expected.file.path = "path";
  expected.file.size_bytes = 11;
  EXPECT_TRUE(Same(Read(manifest, std::vector<FieldId>()), {expected}));
  expected.file.metrics = {{.id = FieldId(3), .value_count = 2}, {.id = FieldId(9), .value_count = 1}};
  EXPECT_TRUE(Same(Read(manifest), {expected}));

  manifest.spec_id = SpecId(1);
  EXPECT_FAILS(Read(manifest), kCorrupt, "lacks the partition field 1000");
}

TEST_F(Manifests, ThoseThatAVersion1SnapshotNamesAreCountedWhenListed) {
  table.format_version = 1;
  ManifestFile manifest = Write(RandomEntries(20));
  const std::vector<ManifestFile> unlisted = ReadManifestList(files, {.id = kSnapshot, .manifests = {"m.avro"}});
  WriteManifestList(files, table, snapshot, unlisted);
  EXPECT_TRUE(Same(ReadManifestList(files, snapshot), unlisted));
  table.format_version = 2;
  WriteManifestList(files, table, snapshot, unlisted);
  manifest.sequence = 0;
  EXPECT_TRUE(Same(ReadManifestList(files, snapshot), {manifest}));
}

TEST_F(Manifests, EveryTruncationIsCaughtEvenBetweenBlocks) {
  ManifestFile manifest = Write(RandomEntries(500));
  manifest.sequence = 100;
  WriteManifestList(files, table, snapshot, std::vector(300, manifest));
  const auto cut = [&](const std::string& location, const std::function<void()>& read) {
    const std::string whole = files.contents.at(location);
    const std::string sync_marker = whole.substr(whole.size() - 16);
    int boundaries = 0;
    for (size_t size = 0; size < whole.size(); ++size) {
      const bool at_boundary = std::string_view(whole).substr(0, size).ends_with(sync_marker);
      if (!at_boundary && size > 8 && !dice.OneIn(whole.size() / 50)) continue;
      boundaries += at_boundary ? 1 : 0;
      files.contents[location] = whole.substr(0, size);
      EXPECT_FAILS(read(), kCorrupt, location) << size;
    }
    EXPECT_GE(boundaries, 2);
  };
  cut("m.avro", [&] { Read(manifest); });
  cut("list.avro", [&] { ReadManifestList(files, snapshot); });
}

TEST_F(Manifests, AnEmptyListIsDamagedOnlyIfItsSnapshotAddedFiles) {
  WriteManifestList(files, table, snapshot, {});
  EXPECT_TRUE(ReadManifestList(files, snapshot).empty());
  snapshot.summary["added-data-files"] = "1";
  EXPECT_FAILS(ReadManifestList(files, snapshot), kCorrupt, "list.avro: it ends early");
}

}  // namespace
}  // namespace firn::iceberg

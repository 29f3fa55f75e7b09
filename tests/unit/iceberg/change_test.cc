#include "iceberg/model/change.h"

#include "iceberg/codec/change_json.h"
#include "iceberg/codec/table_json.h"
#include "iceberg/model/new_table.h"
#include "support/helpers.h"

namespace firn::iceberg {
namespace {

constexpr int64_t kNow = 1'800'000'000'000;

TableMetadata NewTable() {
  const Schema schema{.fields = {{FieldId(7), "id", {TypeKind::kLong}}}};
  TableMetadata table = Apply({}, CreationUpdates({.schema = schema}), {kNow});
  table.uuid = NewUuid();
  return table;
}

TableMetadata AppendAt(const TableMetadata& table, int64_t snapshot_ms, int64_t now_ms) {
  const int64_t sequence = table.last_sequence_number + 1;
  const Snapshot snapshot{.id = SnapshotId(sequence),
                          .sequence_number = sequence,
                          .timestamp_ms = snapshot_ms,
                          .manifest_list = "list",
                          .summary = {{"operation", "append"}}};
  return Apply(table, {AddSnapshot{snapshot}, SetRef{"main", {snapshot.id}}}, {now_ms, "previous"});
}

TEST(Apply, TheLogsNeverRunBackwardsWhateverTheClocksSay) {
  testing::Dice dice(5);
  TableMetadata table = NewTable();
  const auto skewed = [&] { return kNow + dice.Pick<int64_t>({0, 1, -1, 3'600'000, -3'600'000}); };
  for (int i = 0; i < 200; ++i) table = AppendAt(table, dice.OneIn(9) ? kNow * 1000 : skewed(), skewed());
  EXPECT_TRUE(std::ranges::is_sorted(table.snapshot_log, {}, &SnapshotLogEntry::timestamp_ms));
  EXPECT_TRUE(std::ranges::is_sorted(table.metadata_log, {}, &MetadataLogEntry::timestamp_ms));
  EXPECT_GE(table.last_updated_ms, table.snapshot_log.back().timestamp_ms);
  EXPECT_LE(table.last_updated_ms, kNow + 3'600'000);
}

TEST(Apply, AFastClientClockDoesNotPushTheTableFurtherAheadWithEachCommit) {
  TableMetadata table = NewTable();
  for (int64_t i = 1; i <= 10; ++i) table = AppendAt(table, kNow + (i * 59'000), kNow);
  EXPECT_EQ(table.last_updated_ms, kNow + 59'000);
}

TEST(Apply, RemovingASnapshotCutsTheLogSoThatTimeTravelFindsNoGap) {
  TableMetadata table = NewTable();
  for (int i = 0; i < 4; ++i) table = AppendAt(table, kNow + i, kNow + i);
  table = Apply(table, {RemoveSnapshots{{SnapshotId(2)}}}, {kNow + 9});
  EXPECT_EQ(table.snapshots.size(), 3U);
  EXPECT_EQ(table.snapshot_log.begin()->snapshot_id, SnapshotId(3));
}

TEST(ChangeJson, EveryUpdateIsJournalledAsItWasSent) {
  const std::string text =
      R"([{"action":"assign-uuid","uuid":"u"},{"action":"upgrade-format-version","format-version":3},)"
      R"({"action":"add-schema","schema":{"type":"struct","schema-id":1,"fields":[{"id":1,"name":"m","required":false,)"
      R"("type":{"type":"map","key-id":2,"key":"int","value-id":3,"value":"fixed[2]","value-required":true,"x":1},)"
      R"("doc":"d","initial-default":{"keys":[1],"values":["00ff"]},"x":[2]}],"x":null},"last-column-id":9},)"
      R"({"action":"set-current-schema","schema-id":-1},{"action":"remove-schemas","schema-ids":[0]},)"
      R"({"action":"add-spec","spec":{"spec-id":1,"fields":[{"name":"p","source-id":1,"transform":"bucket[4]"}]}},)"
      R"({"action":"set-default-spec","spec-id":-1},{"action":"remove-partition-specs","spec-ids":[0]},)"
      R"({"action":"add-sort-order","sort-order":{"order-id":1,"fields":[{"source-id":1,"transform":"identity",)"
      R"("direction":"desc","null-order":"nulls-last"}]}},{"action":"set-default-sort-order","sort-order-id":-1},)"
      R"({"action":"add-snapshot","snapshot":{"snapshot-id":9223372036854775807,"parent-snapshot-id":1,)"
      R"("sequence-number":2,"timestamp-ms":3,"summary":{"operation":"append"},"manifest-list":"l","schema-id":1,)"
      R"("first-row-id":4,"added-rows":5,"key-id":"k"}},{"action":"remove-snapshots","snapshot-ids":[1]},)"
      R"({"action":"set-snapshot-ref","ref-name":"b","snapshot-id":1,"type":"branch","min-snapshots-to-keep":2,)"
      R"("max-snapshot-age-ms":3,"max-ref-age-ms":4,"x":1},{"action":"remove-snapshot-ref","ref-name":"b"},)"
      R"({"action":"set-location","location":"l"},{"action":"set-properties","updates":{"a":"b"}},)"
      R"({"action":"remove-properties","removals":["a"]},{"action":"set-statistics","statistics":{"snapshot-id":1,)"
      R"("statistics-path":"p","file-size-in-bytes":2,"blob-metadata":[],"file-footer-size-in-bytes":1}},)"
      R"({"action":"remove-statistics","snapshot-id":1},{"action":"set-partition-statistics","partition-statistics":)"
      R"({"snapshot-id":1,"statistics-path":"p","file-size-in-bytes":2}},)"
      R"({"action":"remove-partition-statistics","snapshot-id":1},{"action":"add-encryption-key","encryption-key":)"
      R"({"key-id":"k","encrypted-key-metadata":"AA=="}},{"action":"remove-encryption-key","key-id":"k"}])";
  const JsonDocument document(text);
  const std::vector<Update> updates = ReadUpdates(document.root());
  EXPECT_EQ(updates.size(), std::variant_size_v<Update>);
  EXPECT_EQ(PrintUpdates(updates), text);
}

TEST(TableJson, AVersionPrintedFromSharedPiecesReadsBackTheSame) {
  TableMetadata table = NewTable();
  for (int i = 0; i < 300; ++i) {
    table = AppendAt(table, kNow + i, kNow + i);
    PrintTableMetadata(table);
  }
  const std::string text = PrintTableMetadata(table).Flatten();
  const JsonDocument document(text);
  const TableMetadata read = ReadTableMetadata(document.root());
  EXPECT_EQ(read.snapshots.size(), 300U);
  EXPECT_EQ(read.metadata_log.size(), 100U);
  EXPECT_EQ(PrintTableMetadata(read).Flatten(), text);
}

}  // namespace
}  // namespace firn::iceberg

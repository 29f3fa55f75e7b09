#include "iceberg/data/table_writer.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/write/partition_writer.h"
#include "iceberg/data/write/row_keys.h"
#include "iceberg/data/write/sorter.h"

// Rows stream into a file for as long as they need no sorting and are all of one partition. From then on they go
// through the sorter, which gives them back a partition at a time. So two files at most are open, and only the last
// file of each partition is short of the target size.
namespace firn::iceberg {
namespace {

FileLayout LayoutOf(const TableMetadata& table, const WriteOptions& options) {
  CheckWritesPlainParquet(table.properties, kWriteFormatProperty);
  const Schema schema = SchemaToWrite(table, options);
  return {schema, ReadParquetSettings(table.properties, schema.fields), ReadMetricsModes(table, schema.fields)};
}

struct OpenPartition {
  OpenPartition(Destination& destination, const Partition& partition)
      : prefix(RowKeys::PrefixOf(partition)), writer(destination, partition) {}

  std::string prefix;
  PartitionWriter writer;
};

}  // namespace

Schema SchemaToWrite(const TableMetadata& table, const WriteOptions& options) {
  Schema schema = table.CurrentSchema();
  if (options.with_row_lineage) {
    schema.fields.push_back({kRowIdColumn, "_row_id", {TypeKind::kLong}});
    schema.fields.push_back({kLastUpdatedSequenceColumn, "_last_updated_sequence_number", {TypeKind::kLong}});
  }
  return schema;
}

struct TableWriter::State {
  State(FileIo& io, const TableMetadata& table, const WriteOptions& options)
      : memory_bytes(static_cast<int64_t>(options.memory_bytes)),
        destination{io, {io, table}, LayoutOf(table, options), table.default_spec_id},
        keys(table.DefaultSpec(), table.DefaultSortOrder().fields, destination.layout.stored) {
    LimitRowGroups(memory_bytes / 2);
    if (!keys.sorts()) return;
    destination.sort_order_id = table.default_sort_order_id;
    StartSorting();
  }

  void LimitRowGroups(int64_t bytes) {
    int64_t& limit = destination.layout.settings.row_group_bytes;
    limit = std::min(limit, bytes);
  }

  void StartSorting() {
    if (streamed) streamed->writer.Pause();
    LimitRowGroups(memory_bytes / 4);
    sorter.emplace(memory_bytes / 2);
  }

  void Write(const Batch& rows) {
    if (!sorter && !streamed) streamed = std::make_unique<OpenPartition>(destination, keys.PartitionOf(rows, 0));
    if (!sorter && !keys.partitions()) return streamed->writer.Write(rows);
    const Batch keyed = Must(rows->AddColumn(rows->num_columns(), "key", keys.KeysOf(rows)));
    if (!sorter && AreAllStreamed(keyed)) return streamed->writer.Write(rows);
    if (!sorter) StartSorting();
    sorter->Add(keyed);
  }

  bool AreAllStreamed(const Batch& keyed) const {
    const KeyColumn key_of(keyed);
    for (int64_t row = 0; row < keyed->num_rows(); ++row) {
      if (key_of[row] != streamed->prefix) return false;
    }
    return true;
  }

  void WriteSorted(const Batch& keyed) {
    const KeyColumn key_of(keyed);
    const Batch rows = Must(keyed->RemoveColumn(keyed->num_columns() - 1));
    if (current && !key_of[0].starts_with(current->prefix)) std::exchange(current, nullptr)->writer.EndFile();
    for (int64_t first = 0; first < rows->num_rows();) {
      if (!current && streamed && key_of[first].starts_with(streamed->prefix)) current = std::move(streamed);
      if (!current) current = std::make_unique<OpenPartition>(destination, keys.PartitionOf(rows, first));
      const int64_t end = key_of.EndOf(first, [&](std::string_view key) { return key.starts_with(current->prefix); });
      if (end == rows->num_rows()) return current->writer.Write(rows->Slice(first));
      std::exchange(current, nullptr)->writer.WriteLast(rows->Slice(first, end - first));
      first = end;
    }
  }

  int64_t memory_bytes;
  Destination destination;
  RowKeys keys;
  std::optional<Sorter> sorter;
  std::unique_ptr<OpenPartition> streamed;  // That of the first row.
  std::unique_ptr<OpenPartition> current;   // The one that the sorter is giving back.
};

TableWriter::TableWriter(FileIo& io, const TableMetadata& table, const WriteOptions& options)
    : state_(std::make_unique<State>(io, table, options)) {}

TableWriter::~TableWriter() = default;

void TableWriter::Write(const Batch& batch) {
  FIRN_CHECK(state_ != nullptr);
  if (batch->num_rows() > 0) state_->Write(state_->destination.layout.stored.Conform(batch));
}

std::vector<DataFile> TableWriter::Finish() {
  FIRN_CHECK(state_ != nullptr);
  const std::unique_ptr<State> state = std::move(state_);
  if (state->sorter) state->sorter->Drain([&](const Batch& keyed) { state->WriteSorted(keyed); });
  if (state->current) state->current->writer.EndFile();
  if (state->streamed) state->streamed->writer.EndFile();
  state->destination.files.Keep();
  return std::move(state->destination.written);
}

}  // namespace firn::iceberg

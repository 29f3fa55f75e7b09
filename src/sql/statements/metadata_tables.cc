#include <set>

#include "catalog/storage/table_files.h"
#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/model/value_text.h"
#include "iceberg/ops/pruner.h"
#include "iceberg/ops/refs.h"
#include "iceberg/ops/snapshot_builder.h"
#include "sql/statements/columns.h"
#include "sql/statements/partition_totals.h"
#include "sql/statements/system_table.h"

// The columns are Trino's.
namespace firn::sql::statements {
namespace {

using iceberg::ColumnMetrics;
using iceberg::DataFile;
using iceberg::ManifestFile;
using iceberg::TableMetadata;
using Parts = std::vector<SystemTable::Part>;

// Null for a client's time that is past all reason.
Cell TimeAt(int64_t millis) {
  int64_t micros = 0;
  return __builtin_mul_overflow(millis, 1000, &micros) ? Cell() : Cell(micros);
}

Cell BoundText(const std::optional<std::string>& bytes, const iceberg::Type& type) {
  const std::optional<iceberg::Value> value = bytes ? iceberg::FromBytes(*bytes, type) : std::nullopt;
  if (!value) return {};
  std::string text = FormatValue(*value, type);
  return IsUtf8(text) ? Cell(std::move(text)) : Cell();
}

template <typename T>
Cell ListOf(const std::vector<T>& items) {
  return items.empty() ? Cell() : Cell::Of({items.begin(), items.end()});
}

class Inspector {
 public:
  Inspector(const Context& context, const catalog::Pin& pin) : context_(&context), pin_(&pin) {}

  void History(Rows& rows) const {
    std::set<iceberg::SnapshotId> ancestors;
    if (const iceberg::Snapshot* head = Head()) {
      for (const iceberg::Snapshot* one : Ancestry(table(), head->id)) ancestors.insert(one->id);
    }
    std::unordered_map<iceberg::SnapshotId, std::optional<iceberg::SnapshotId>> parents;
    for (const iceberg::Snapshot& snapshot : table().snapshots) parents.emplace(snapshot.id, snapshot.parent_id);
    for (const iceberg::SnapshotLogEntry& entry : table().snapshot_log) {
      const iceberg::SnapshotId id = entry.snapshot_id;
      rows.Add({TimeAt(entry.timestamp_ms), id, parents[id], ancestors.contains(id)});
    }
  }

  void Snapshots(Rows& rows) const {
    for (const iceberg::Snapshot& snapshot : table().snapshots) {
      Cell operation;
      std::vector<Cell> summary;
      for (const auto& [key, value] : snapshot.summary) {
        if (key == "operation") operation = value;
        if (key != "operation") summary.insert(summary.end(), {key, value});
      }
      rows.Add({TimeAt(snapshot.timestamp_ms), snapshot.id, snapshot.parent_id, operation, snapshot.manifest_list,
                Cell::Of(std::move(summary))});
    }
  }

  void Refs(Rows& rows) const {
    for (const auto& [name, ref] : table().refs) {
      rows.Add({name, AsciiUpper(ref.TypeName()), ref.snapshot_id, ref.max_ref_age_ms, ref.min_snapshots_to_keep,
                ref.max_snapshot_age_ms});
    }
  }

  void Properties(Rows& rows) const {
    for (const auto& [key, value] : table().properties) rows.Add({key, value});
  }

  void Manifests(Rows& rows) const {
    for (const ManifestFile& manifest : ListManifests()) {
      const std::vector<iceberg::Field> fields = PartitionFields(table(), SpecOf(table(), manifest.spec_id));
      std::vector<Cell> summaries;
      for (size_t i = 0; i < std::min(fields.size(), manifest.partitions.size()); ++i) {
        const iceberg::PartitionSummary& one = manifest.partitions[i];
        summaries.push_back(Cell::Of({one.contains_null, one.contains_nan, BoundText(one.lower_bound, fields[i].type),
                                      BoundText(one.upper_bound, fields[i].type)}));
      }
      rows.Add({manifest.holds_deletes ? 1 : 0, manifest.path, manifest.length_bytes, manifest.spec_id,
                manifest.added_snapshot_id, manifest.added.files, manifest.added.rows, manifest.existing.files,
                manifest.existing.rows, manifest.deleted.files, manifest.deleted.rows, Cell::Of(std::move(summaries))});
    }
  }

  Parts Files() const {
    Parts parts;
    for (ManifestFile& manifest : ListManifests()) {
      parts.emplace_back([self = *this, manifest = std::move(manifest)](Rows& rows) {
        self.VisitFiles(manifest, [&](const DataFile& file) { rows.Add(self.RowOf(file)); });
      });
    }
    return parts;
  }

  void Partitions(Rows& rows) const {
    PartitionTotals totals(table());
    for (const ManifestFile& manifest : ListManifests()) {
      context_->CheckGoesOn();
      if (!manifest.holds_deletes) VisitFiles(manifest, [&](const DataFile& file) { totals.Add(file); });
    }
    totals.WriteTo(rows);
  }

 private:
  const TableMetadata& table() const { return pin_->version->metadata; }
  const iceberg::Snapshot* Head() const { return HeadOf(table(), std::string(iceberg::kMainBranch)); }
  catalog::TableFiles Io() const { return {context_->catalog.context.store, pin_->table}; }

  std::vector<ManifestFile> ListManifests() const {
    catalog::TableFiles io = Io();
    return Head() != nullptr ? ReadManifestList(io, *Head()) : std::vector<ManifestFile>();
  }

  void VisitFiles(const ManifestFile& manifest, const std::function<void(const DataFile&)>& visit) const {
    catalog::TableFiles io = Io();
    ReadManifest(io, table(), manifest, [&](const iceberg::ManifestEntry& entry) {
      if (entry.IsLive()) visit(entry.file);
    });
  }

  static Cell Counts(const DataFile& file, std::optional<int64_t> ColumnMetrics::* count) {
    std::vector<Cell> entries;
    for (const ColumnMetrics& column : file.metrics) {
      if (column.*count) entries.insert(entries.end(), {column.id, column.*count});
    }
    return Cell::Of(std::move(entries));
  }

  Cell Bounds(const DataFile& file, std::optional<std::string> ColumnMetrics::* bound) const {
    std::vector<Cell> entries;
    for (const ColumnMetrics& column : file.metrics) {
      const iceberg::Field* field = table().CurrentSchema().Find(column.id);
      if (field != nullptr && column.*bound)
        entries.insert(entries.end(), {column.id, BoundText(column.*bound, field->type)});
    }
    return Cell::Of(std::move(entries));
  }

  std::vector<Cell> RowOf(const DataFile& file) const {
    constexpr std::array kFormats = {"PARQUET", "ORC", "AVRO", "PUFFIN"};
    return {static_cast<int32_t>(file.content),
            file.path,
            kFormats.at(static_cast<size_t>(file.format)),
            file.record_count,
            file.size_bytes,
            Counts(file, &ColumnMetrics::size_bytes),
            Counts(file, &ColumnMetrics::value_count),
            Counts(file, &ColumnMetrics::null_count),
            Counts(file, &ColumnMetrics::nan_count),
            Bounds(file, &ColumnMetrics::lower_bound),
            Bounds(file, &ColumnMetrics::upper_bound),
            file.key_metadata,
            ListOf(file.split_offsets),
            ListOf(file.equality_ids)};
  }

  const Context* context_;
  const catalog::Pin* pin_;
};

struct Simple {
  std::string_view kind;
  void (Inspector::*write)(Rows&) const;
  std::string_view columns;
};

constexpr auto kSimple = std::to_array<Simple>({
    {"history", &Inspector::History,
     "made_current_at timestamp with time zone, snapshot_id bigint, parent_id bigint, is_current_ancestor boolean"},
    {"snapshots", &Inspector::Snapshots,
     "committed_at timestamp with time zone, snapshot_id bigint, parent_id bigint, operation varchar,"
     " manifest_list varchar, summary map(varchar, varchar)"},
    {"refs", &Inspector::Refs,
     "name varchar, type varchar, snapshot_id bigint, max_reference_age_in_ms bigint, min_snapshots_to_keep integer,"
     " max_snapshot_age_in_ms bigint"},
    {"properties", &Inspector::Properties, "key varchar, value varchar"},
    {"manifests", &Inspector::Manifests,
     "content integer, path varchar, length bigint, partition_spec_id integer, added_snapshot_id bigint,"
     " added_data_files_count integer, added_rows_count bigint, existing_data_files_count integer,"
     " existing_rows_count bigint, deleted_data_files_count integer, deleted_rows_count bigint, partition_summaries"
     " array(row(contains_null boolean, contains_nan boolean, lower_bound varchar, upper_bound varchar))"},
});

constexpr std::string_view kFileColumns =
    "content integer, file_path varchar, file_format varchar, record_count bigint, file_size_in_bytes bigint,"
    " column_sizes map(integer, bigint), value_counts map(integer, bigint), null_value_counts map(integer, bigint),"
    " nan_value_counts map(integer, bigint), lower_bounds map(integer, varchar), upper_bounds map(integer, varchar),"
    " key_metadata varbinary, split_offsets array(bigint), equality_ids array(integer)";

SystemTable InOnePart(iceberg::Schema schema, const Inspector& inspector, void (Inspector::*write)(Rows&) const) {
  return {std::move(schema), [=](const auto&) { return Parts{std::bind_front(write, inspector)}; }};
}

}  // namespace

std::optional<SystemTable> MetadataTable(const Context& context, const catalog::Pin& table, std::string_view kind) {
  const Inspector inspector(context, table);
  if (kind == "files") return SystemTable{ParseSchema(kFileColumns), [=](const auto&) { return inspector.Files(); }};
  if (kind == "partitions") {
    return InOnePart(PartitionTotals(table.version->metadata).Schema(), inspector, &Inspector::Partitions);
  }
  const auto* simple = std::ranges::find(kSimple, kind, &Simple::kind);
  if (simple == kSimple.end()) return std::nullopt;
  return InOnePart(ParseSchema(simple->columns), inspector, simple->write);
}

}  // namespace firn::sql::statements

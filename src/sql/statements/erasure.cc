#include "sql/statements/erasure.h"

#include <set>

#include "catalog/hosted_table.h"
#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/ops/commit.h"
#include "iceberg/ops/maintenance_mark.h"
#include "iceberg/ops/pruner.h"
#include "iceberg/ops/snapshot_builder.h"
#include "replication/source/link_rows.h"

namespace firn::sql::statements {
namespace {

using iceberg::ManifestFile;
using iceberg::Snapshot;
using iceberg::TableMetadata;

const Snapshot* Head(const TableMetadata& table) { return HeadOf(table, std::string(iceberg::kMainBranch)); }

// A month or a bucket tells nothing of a row, and neither do the bounds that Firn derives from one.
bool TellsValues(const TableMetadata& table, const iceberg::DataFile& file) {
  using enum iceberg::TransformKind;
  const std::vector<iceberg::PartitionField>& parts = SpecOf(table, file.spec_id).fields;
  const auto keeps_value = [](const auto& part) {
    return part.transform.kind == kIdentity || part.transform.kind == kTruncate;
  };
  const auto is_telling = [&](const iceberg::ColumnMetrics& column) {
    const bool is_derived = std::ranges::any_of(parts, [&](const iceberg::PartitionField& part) {
      return part.source_id == column.id && part.transform.kind >= kYear && part.transform.kind <= kHour;
    });
    return (column.lower_bound || column.upper_bound) && column.id != iceberg::kDeletedPathColumn && !is_derived;
  };
  return std::ranges::any_of(parts, keeps_value) || std::ranges::any_of(file.metrics, is_telling);
}

bool RemembersRemovedFiles(iceberg::FileIo& io, const TableMetadata& table,
                           const std::vector<ManifestFile>& manifests) {
  bool remembers = false;
  for (const ManifestFile& manifest : manifests) {
    if (remembers || manifest.deleted.files == 0) continue;
    ReadManifest(io, table, manifest, [&](const iceberg::ManifestEntry& entry) {
      remembers = remembers || (!entry.IsLive() && TellsValues(table, entry.file));
    });
  }
  return remembers;
}

}  // namespace

void ForgetRemovedFiles(const Context& context, const catalog::TableRecord& record, Instant before) {
  const catalog::Pin pin = context.catalog.pins.Hold(record);
  const TableMetadata& table = pin.version->metadata;
  const Snapshot* head = Head(table);
  if (head == nullptr) return;
  catalog::HostedTable hosted(context.catalog, record, context.caller);
  std::vector<ManifestFile> manifests = ReadManifestList(hosted.files(), *head);
  std::erase_if(manifests, [&](const ManifestFile& manifest) {
    const Snapshot* writer = table.FindSnapshot(manifest.added_snapshot_id);
    return writer != nullptr && writer->timestamp_ms > EpochMillis(before);
  });
  if (!RemembersRemovedFiles(hosted.files(), table, manifests)) return;
  const iceberg::Edit edit{.read_snapshot = head->id,
                           .preserves_rows = true,
                           .merges_manifests = true,
                           .summary = {{std::string(iceberg::kMaintenanceMark), "vacuum"}}};
  CommitEdit(hosted, edit, context.catalog.context.clock);
}

std::vector<std::string> HoldersOfOldRows(const Context& context, const catalog::TableRecord& record) {
  const catalog::Pin pin = context.catalog.pins.Hold(record);
  const TableMetadata& table = pin.version->metadata;
  const Snapshot* head = Head(table);
  std::vector<std::string> holders;
  std::set<iceberg::SnapshotId> named;
  for (const auto& [name, ref] : table.refs) {
    named.insert(ref.snapshot_id);
    if (head == nullptr || ref.snapshot_id != head->id)
      holders.push_back(fmt::format("the {} {}", ref.TypeName(), name));
  }
  if (table.snapshots.size() > named.size()) {
    holders.push_back(fmt::format("{} earlier snapshots that have not expired", table.snapshots.size() - named.size()));
  }
  if (head != nullptr) {
    catalog::TableFiles io(context.catalog.context.store, record);
    const std::vector<ManifestFile> manifests = ReadManifestList(io, *head);
    if (std::ranges::any_of(manifests, [](const auto& one) { return one.holds_deletes && one.MayHaveLiveFiles(); })) {
      holders.emplace_back("data files whose deletes OPTIMIZE has not applied");
    }
    if (RemembersRemovedFiles(io, table, manifests)) holders.emplace_back("the manifest entries of removed files");
  }
  const auto links = [&](db::Transaction& txn) { return replication::link_rows::Of(txn, record.id); };
  for (const replication::Link& link : context.catalog.context.database.Read(links)) {
    holders.push_back("the replica in " + link.destination.Arn());
  }
  if (const int64_t results = context.session.workspace.CountResultsFrom(record.id.value); results > 0) {
    holders.push_back(fmt::format("{} stored query results", results));
  }
  return holders;
}

}  // namespace firn::sql::statements

#include "iceberg/ops/removal.h"

#include <unordered_set>

#include "iceberg/ops/delete_index.h"
#include "iceberg/ops/pruner.h"
#include "iceberg/ops/ranges.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

using Paths = std::unordered_set<std::string>;

// Only where the bounds that follow from a partition value are themselves values of the column's type.
bool GivesBounds(const Transform& transform) {
  using enum TransformKind;
  const TransformKind kind = transform.kind;
  return kind == kIdentity || kind == kYear || kind == kMonth || kind == kDay || kind == kHour;
}

// A bound can be the very value that someone asked to have erased. What the entry's partition tells anyway takes its
// place, as PyIceberg goes by bounds alone to see whether a removed file conflicts with its own overwrite.
void BlurBounds(const TableMetadata& table, DataFile& file) {
  const std::vector<PartitionField>& parts = SpecOf(table, file.spec_id).fields;
  for (ColumnMetrics& metrics : file.metrics) {
    if (metrics.id == kDeletedPathColumn) continue;
    metrics.lower_bound.reset();
    metrics.upper_bound.reset();
    for (size_t i = 0; i < std::min(parts.size(), file.partition.size()); ++i) {
      if (parts[i].source_id != metrics.id || !GivesBounds(parts[i].transform)) continue;
      const Field* column = table.CurrentSchema().Find(metrics.id);
      if (column == nullptr) continue;
      const ColumnRange range =
          RangeBeforeTransform(parts[i].transform, column->type, ColumnRange::Exactly(file.partition[i]));
      if (range.lower) metrics.lower_bound = ToBytes(*range.lower, column->type);
      if (range.upper) metrics.upper_bound = ToBytes(*range.upper, column->type);
    }
  }
}

class Remover {
 public:
  Remover(FileIo& io, const TableMetadata& table, const Edit& edit, SnapshotId snapshot, ManifestOutput& output,
          SummaryCounter& counter)
      : io_(io), table_(table), snapshot_(snapshot), output_(output), counter_(counter) {
    if (edit.remove_matching) matching_.emplace(table, *edit.remove_matching);
    for (const DataFile& file : edit.removed) {
      named_.insert(file.Identity());
      Watch(file);
    }
    for (const DataFile& file : edit.added) {
      const std::optional<std::string> target = TargetOf(file);
      if (!target) continue;
      unseen_.insert(*target);
      if (file.IsVector() && !getting_vectors_.insert(*target).second)
        Fail(Code::kInvalid, "two vectors are for {}", *target);
      Watch(file);
    }
    for (const DataFile& file : edit.added) unseen_.erase(file.path);
    unseen_.insert(named_.begin(), named_.end());
  }

  std::vector<ManifestFile> Run(std::vector<ManifestFile> manifests) {
    // Data first, to learn which delete files go with it.
    std::ranges::stable_sort(manifests, {}, &ManifestFile::holds_deletes);
    std::erase_if(manifests,
                  [this](const ManifestFile& manifest) { return MayBeAffected(manifest) && Rewrite(manifest); });
    if (!unseen_.empty()) Fail(Code::kConflict, "{} is no longer in the table", *unseen_.begin());
    return manifests;
  }

 private:
  void Watch(const DataFile& file) {
    if (watched_keys_.insert(PartitionKey(file.spec_id, file.partition)).second)
      watched_[file.spec_id].push_back(file.partition);
  }

  bool MayBeAffected(const ManifestFile& manifest) const {
    if (matching_ && !manifest.holds_deletes && matching_->MightMatch(manifest)) return true;
    const auto partitions = watched_.find(manifest.spec_id);
    if (partitions == watched_.end()) return false;
    std::vector<ColumnRange> ranges;
    for (const Field& field : PartitionFields(table_, SpecOf(table_, manifest.spec_id))) {
      ranges.push_back(RangeInManifest(manifest, ranges.size(), field.type));
    }
    return std::ranges::any_of(partitions->second, [&](const Partition& partition) {
      return std::ranges::equal(partition, ranges,
                                [](const Value& value, const ColumnRange& range) {
                                  return IsNull(value) || IsNan(value) ||
                                         MightMatch(Expression::Equal({}, value), [&](FieldId) { return range; });
                                }) ||
             partition.size() != ranges.size();
    });
  }

  bool Removes(const DataFile& file) {
    const std::string identity = file.Identity();
    unseen_.erase(identity);
    if (named_.contains(identity)) return true;
    if (file.content == Content::kData) return Matches(file);
    const std::optional<std::string> target = TargetOf(file);
    if (target && removed_data_.contains(*target)) return true;
    if (target && file.IsVector() && getting_vectors_.contains(*target)) {
      Fail(Code::kConflict, "{} has a deletion vector that the new one does not absorb", *target);
    }
    return false;
  }

  bool Matches(const DataFile& file) const {
    if (!matching_ || !matching_->MightMatch(file)) return false;
    if (!matching_->MustMatch(file))
      Fail(Code::kInvalid, "{} cannot be removed whole: some of its rows may not match", file.path);
    return true;
  }

  // Returns false, having written nothing, if the manifest loses no file.
  bool Rewrite(const ManifestFile& manifest) {
    std::vector<ManifestEntry> entries;
    ReadManifest(io_, table_, manifest, [&](ManifestEntry& entry) {
      if (!entry.IsLive()) return;
      if (Removes(entry.file)) MarkDeleted(entry);
      entries.push_back(std::move(entry));
    });
    if (std::ranges::all_of(entries, &ManifestEntry::IsLive)) return false;
    for (ManifestEntry& entry : entries) {
      if (entry.IsLive()) {
        output_.Carry(std::move(entry));
      } else {
        output_.Add(entry);
      }
    }
    return true;
  }

  void MarkDeleted(ManifestEntry& entry) {
    counter_.Removed(entry.file);
    entry.status = EntryStatus::kDeleted;
    entry.snapshot_id = snapshot_;
    if (entry.file.content == Content::kData) {
      removed_data_.insert(entry.file.path);
      Watch(entry.file);
    }
    BlurBounds(table_, entry.file);
  }

  FileIo& io_;
  const TableMetadata& table_;
  SnapshotId snapshot_;
  ManifestOutput& output_;
  SummaryCounter& counter_;

  std::optional<Pruner> matching_;
  Paths named_;
  Paths unseen_;  // Those that must turn out to be live.
  Paths getting_vectors_;
  Paths removed_data_;
  // The partitions of all these, by which manifests are passed over unread.
  std::map<SpecId, std::vector<Partition>> watched_;
  Paths watched_keys_;
};

}  // namespace

std::vector<ManifestFile> RemoveFiles(FileIo& io, const TableMetadata& table, const Edit& edit, SnapshotId snapshot,
                                      std::vector<ManifestFile> manifests, ManifestOutput& output,
                                      SummaryCounter& counter) {
  return Remover(io, table, edit, snapshot, output, counter).Run(std::move(manifests));
}

}  // namespace firn::iceberg

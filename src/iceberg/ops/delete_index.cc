#include "iceberg/ops/delete_index.h"

#include "iceberg/ops/pruner.h"
#include "platform/base/error.h"

namespace firn::iceberg {

std::optional<std::string> TargetOf(const DataFile& deletes) {
  if (deletes.content != Content::kPositionDeletes) return std::nullopt;
  if (deletes.referenced_data_file) return deletes.referenced_data_file;
  const ColumnMetrics* paths = deletes.MetricsOf(kDeletedPathColumn);
  return paths != nullptr && paths->lower_bound == paths->upper_bound ? paths->lower_bound : std::nullopt;
}

SpecId SpecToRewriteIn(const TableMetadata& table, SpecId own) {
  const auto can_be_computed = [&](const PartitionField& field) {
    const TransformKind kind = field.transform.kind;
    return kind == TransformKind::kVoid ||
           (kind != TransformKind::kUnknown && table.CurrentSchema().Find(field.source_id) != nullptr);
  };
  const PartitionSpec* spec = table.FindSpec(own);
  return spec != nullptr && std::ranges::all_of(spec->fields, can_be_computed) ? own : table.default_spec_id;
}

void DeleteIndex::Add(SharedEntry entry) {
  const DataFile& file = entry->file;
  if (const std::optional<std::string> target = TargetOf(file)) {
    by_target_[*target].push_back(std::move(entry));
  } else if (file.IsVector()) {
    Fail(Code::kCorrupt, "the deletion vector in {} names no data file", file.path);
  } else if (file.content == Content::kEqualityDeletes && IsUnpartitioned(SpecOf(table_, file.spec_id))) {
    global_.push_back(std::move(entry));
  } else {
    by_partition_[PartitionKey(file.spec_id, file.partition)].push_back(std::move(entry));
  }
}

bool DeleteIndex::Any(const DataFile& data) const {
  return !global_.empty() || by_target_.contains(data.path) ||
         by_partition_.contains(PartitionKey(data.spec_id, data.partition));
}

std::vector<SharedEntry> DeleteIndex::For(const DataFile& data, int64_t data_sequence) const {
  Entries applying;
  const auto take = [&](const Entries& candidates) {
    for (const SharedEntry& entry : candidates) {
      // A position can be deleted in the commit that writes it, but a key cannot.
      const int64_t sequence = entry->data_sequence.value_or(0);
      const bool by_key = entry->file.content == Content::kEqualityDeletes;
      if (by_key ? sequence > data_sequence : sequence >= data_sequence) applying.push_back(entry);
    }
  };
  if (const auto found = by_target_.find(data.path); found != by_target_.end()) take(found->second);
  if (!by_partition_.empty()) {
    const auto found = by_partition_.find(PartitionKey(data.spec_id, data.partition));
    if (found != by_partition_.end()) take(found->second);
  }
  take(global_);

  const auto vectors = std::ranges::count_if(applying, [](const SharedEntry& entry) { return entry->file.IsVector(); });
  if (vectors > 1) Fail(Code::kCorrupt, "{} has {} deletion vectors, where one is allowed", data.path, vectors);
  if (vectors == 1) {
    std::erase_if(applying, [](const SharedEntry& entry) {
      return entry->file.content == Content::kPositionDeletes && !entry->file.IsVector();
    });
  }
  return applying;
}

}  // namespace firn::iceberg

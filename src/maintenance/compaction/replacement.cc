#include "maintenance/compaction/replacement.h"

#include <set>

#include "iceberg/data/read/position_deletes.h"
#include "iceberg/ops/delete_index.h"
#include "iceberg/ops/pruner.h"
#include "platform/base/error.h"

namespace firn::maintenance {
namespace {

using iceberg::Content;
using iceberg::DataFile;
using iceberg::FileTask;
using iceberg::ManifestEntry;
using iceberg::PositionSet;

// The deletes of that kind that apply to `one`, but not to `other`.
std::vector<const ManifestEntry*> OnlyIn(const FileTask& one, const FileTask& other, Content content) {
  std::set<std::pair<std::string, std::optional<int64_t>>> others;
  for (const iceberg::SharedEntry& entry : other.deletes) others.emplace(entry->file.Identity(), entry->data_sequence);
  std::vector<const ManifestEntry*> only;
  for (const iceberg::SharedEntry& entry : one.deletes) {
    if (entry->file.content == content && !others.contains({entry->file.Identity(), entry->data_sequence}))
      only.push_back(entry.get());
  }
  return only;
}

}  // namespace

void Uncommitted::Reset(std::vector<DataFile> files) {
  std::set<std::string> paths;
  for (DataFile& file : std::exchange(files_, std::move(files))) paths.insert(std::move(file.path));
  if (keep_) return;
  try {
    for (const std::string& path : paths) io_.Discard(path);
  } catch (const Error&) {
    return;  // What cannot be removed now is only an unreferenced file.
  }
}

Replacement::Replacement(iceberg::FileIo& io, iceberg::TableMetadata table, int64_t sequence, Group group,
                         const iceberg::RewriteOptions& options)
    : io_(io), sequence_(sequence), group_(std::move(group)), outputs_(io) {
  table.default_spec_id = group_.output_spec;
  iceberg::Rewritten rewritten = iceberg::RewriteFiles(io, table, group_.tasks, options);
  outputs_.Reset(std::move(rewritten.files));
  moves_ = std::move(rewritten.moves);

  rows_removed_ = group_.Rows();
  for (const DataFile& file : outputs_.files()) rows_removed_ -= file.record_count;
  const bool has_deletes =
      std::ranges::any_of(group_.tasks, [](const FileTask& task) { return !task.deletes.empty(); });
  if (rows_removed_ < 0 || (rows_removed_ > 0 && !has_deletes)) {
    Fail(Code::kCorrupt, "{} and the files beside it gave {} rows, where the manifests say {}",
         group_.tasks.front().data.file.path, group_.Rows() - rows_removed_, group_.Rows());
  }
}

std::optional<std::vector<iceberg::RowDeletes>> Replacement::CatchUp(const iceberg::TableMetadata& table,
                                                                     const TasksByPath& now) {
  PositionsByPath moved;
  for (const FileTask& read : group_.tasks) {
    const std::string& path = read.data.file.path;
    if (now.count(path) != 1) return std::nullopt;
    const FileTask& task = *now.find(path)->second;
    // It may have been removed and added again, or have got its row ids only now.
    if (task.data.data_sequence != read.data.data_sequence ||
        task.data.file.first_row_id != read.data.file.first_row_id)
      return std::nullopt;
    if (task.deletes.empty() && read.deletes.empty()) continue;
    const std::optional<PositionSet> late = LatePositions(read, task);
    if (!late || !KeysStillApply(table, read, task)) return std::nullopt;
    if (late->size() > 0) moves_->Follow(path, *late, moved);
  }
  std::vector<iceberg::RowDeletes> deletes;
  for (const DataFile& file : outputs_.files()) {
    if (auto found = moved.extract(file.path)) deletes.push_back({{.data = {.file = file}}, std::move(found.mapped())});
  }
  FIRN_CHECK(moved.empty());
  return deletes;
}

// Late equality deletes reach the new files by their sequence number, but only within a spec or from no partition.
bool Replacement::KeysStillApply(const iceberg::TableMetadata& table, const FileTask& read, const FileTask& now) const {
  const auto reaches_outputs = [&](const ManifestEntry* late) {
    const iceberg::SpecId spec = late->file.spec_id;
    return late->data_sequence > sequence_ && (spec == group_.output_spec || IsUnpartitioned(SpecOf(table, spec)));
  };
  return OnlyIn(read, now, Content::kEqualityDeletes).empty() &&
         std::ranges::all_of(OnlyIn(now, read, Content::kEqualityDeletes), reaches_outputs);
}

// Nothing if a row that the rewrite dropped is no longer deleted.
std::optional<PositionSet> Replacement::LatePositions(const FileTask& read, const FileTask& now) {
  const std::string& path = read.data.file.path;
  PositionSet late;
  for (const ManifestEntry* entry : OnlyIn(now, read, Content::kPositionDeletes)) AddPositions(entry->file, path, late);
  const std::vector<const ManifestEntry*> gone = OnlyIn(read, now, Content::kPositionDeletes);
  if (gone.empty()) return late;

  PositionSet all;
  for (const DataFile* deletes : iceberg::PositionDeletesOf(now)) AddPositions(*deletes, path, all);
  const int64_t deleted_now = all.size();
  for (const ManifestEntry* entry : gone) AddPositions(entry->file, path, all);
  return all.size() == deleted_now ? std::optional(std::move(late)) : std::nullopt;
}

void Replacement::AddPositions(const DataFile& deletes, const std::string& path, PositionSet& positions) {
  auto known = positions_.find(deletes.Identity());
  if (known == positions_.end()) {
    iceberg::PositionsByFile targets;
    if (iceberg::TargetOf(deletes)) {
      targets.try_emplace(path);
    } else {
      for (const FileTask& task : group_.tasks) targets.try_emplace(task.data.file.path);
    }
    iceberg::CollectPositions(io_, deletes, targets);
    PositionsByPath found;
    for (auto& [target, some] : targets) {
      if (some.size() > 0) found.emplace(target, std::move(some));
    }
    known = positions_.emplace(deletes.Identity(), std::move(found)).first;
  }
  if (const auto some = known->second.find(path); some != known->second.end()) positions.AddAll(some->second);
}

}  // namespace firn::maintenance

#include "maintenance/compaction/swap.h"

#include <unordered_set>

#include "iceberg/ops/commit.h"
#include "iceberg/ops/maintenance_mark.h"
#include "iceberg/ops/pruner.h"
#include "iceberg/ops/snapshot_builder.h"
#include "maintenance/compaction/listing.h"
#include "platform/base/error.h"

namespace firn::maintenance {
namespace {

using iceberg::Content;
using iceberg::DataFile;
using iceberg::Edit;
using iceberg::FileTask;
using iceberg::TableMetadata;

const iceberg::Snapshot* MainOf(const TableMetadata& table) { return HeadOf(table, std::string(iceberg::kMainBranch)); }

// Each attempt compares the head's files with those that were read. That costs the same however many commits came
// between, and rests neither on what they say of themselves nor on their being retained.
class Swapper {
 public:
  Swapper(iceberg::TableHandle& table, const TableMetadata& read,
          const std::vector<std::unique_ptr<Replacement>>& replacements)
      : handle_(table),
        read_(read),
        sequence_(MainOf(read)->sequence_number.value_or(0)),
        replacements_(replacements),
        carried_(table.files()) {}

  Swapped Run(const Clock& clock) {
    try {
      result_.snapshot =
          CommitFreshEdit(handle_, [this](const TableMetadata& table) { return MakeEdit(table); }, clock);
    } catch (const Error& error) {
      if (error.code() != Code::kOutcomeUnknown) KeepFiles(false);
      throw;
    }
    result_.groups_given_up = std::ssize(replacements_) - std::ssize(included_);
    return result_;
  }

 private:
  void KeepFiles(bool keep) {
    carried_.Keep(keep);
    for (Replacement* replacement : included_) replacement->outputs().Keep(keep);
  }

  std::optional<Edit> MakeEdit(const TableMetadata& table) {
    KeepFiles(false);  // The attempt before has not landed.
    carried_.Reset({});
    included_.clear();
    result_ = {};
    const iceberg::Snapshot* head = MainOf(table);
    if (head == nullptr || table.format_version != read_.format_version) return std::nullopt;

    const Listing listing(handle_.files(), table, *head);
    Edit edit{.read_snapshot = head->id,
              .preserves_rows = true,
              .data_sequence = sequence_,
              .merges_manifests = true,
              .summary = {{std::string(iceberg::kMaintenanceMark), "compaction"}}};
    AddReplacements(table, listing, edit);
    if (included_.empty() && !replacements_.empty()) return std::nullopt;
    DropDeadDeletes(listing, edit);
    for (const DataFile& file : edit.removed) result_.before.Add(BytesOf(file));
    for (const DataFile& file : edit.added) result_.after.Add(BytesOf(file));
    KeepFiles(true);
    return edit;
  }

  void AddReplacements(const TableMetadata& table, const Listing& listing, Edit& edit) {
    Replacement::TasksByPath tasks;
    for (const FileTask& task : listing.tasks) tasks.emplace(task.data.file.path, &task);
    const bool keys_came_for_outputs = HasLateKeysInOutputSpec(table, listing);

    std::vector<iceberg::RowDeletes> late;
    for (const std::unique_ptr<Replacement>& replacement : replacements_) {
      const Group& group = replacement->group();
      if (keys_came_for_outputs && group.ChangesSpec()) continue;
      std::optional<std::vector<iceberg::RowDeletes>> deletes = replacement->CatchUp(table, tasks);
      if (!deletes) continue;
      std::ranges::move(*deletes, std::back_inserter(late));
      for (const FileTask& task : group.tasks)
        edit.removed.push_back(tasks.find(task.data.file.path)->second->data.file);
      std::ranges::copy(replacement->outputs().files(), std::back_inserter(edit.added));
      result_.rows_removed += replacement->rows_removed();
      included_.push_back(replacement.get());
    }
    if (late.empty()) return;
    Edit carrying;
    AddRowDeletes(handle_.files(), table, late, carrying);
    carried_.Reset(carrying.added);
    std::ranges::move(carrying.added, std::back_inserter(edit.added));
  }

  // Such deletes spare the rows of an older spec, but would reach them in their new files.
  bool HasLateKeysInOutputSpec(const TableMetadata& table, const Listing& listing) const {
    if (IsUnpartitioned(SpecOf(table, read_.default_spec_id))) return false;
    return std::ranges::any_of(listing.deletes, [&](const iceberg::ManifestEntry& entry) {
      return entry.file.content == Content::kEqualityDeletes && entry.file.spec_id == read_.default_spec_id &&
             entry.data_sequence > sequence_;
    });
  }

  void DropDeadDeletes(const Listing& listing, Edit& edit) const {
    std::unordered_set<std::string> replaced;
    for (const DataFile& file : edit.removed) replaced.insert(file.path);
    const auto needs = [&](const FileTask& task, const iceberg::ManifestEntry& deletes) {
      const bool reaches_outputs =
          deletes.file.content == Content::kEqualityDeletes && deletes.data_sequence > sequence_;
      return reaches_outputs || !replaced.contains(task.data.file.path);
    };
    std::ranges::move(listing.DeadDeletes(needs), std::back_inserter(edit.removed));
  }

  iceberg::TableHandle& handle_;
  const TableMetadata& read_;
  const int64_t sequence_;
  const std::vector<std::unique_ptr<Replacement>>& replacements_;

  // Of the present attempt.
  std::vector<Replacement*> included_;
  Uncommitted carried_;
  Swapped result_;
};

}  // namespace

Swapped Swap(iceberg::TableHandle& table, const TableMetadata& read,
             const std::vector<std::unique_ptr<Replacement>>& replacements, const Clock& clock) {
  return Swapper(table, read, replacements).Run(clock);
}

}  // namespace firn::maintenance

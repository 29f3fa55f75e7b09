#include "iceberg/ops/snapshot_builder.h"

#include <unordered_set>

#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/ops/locations.h"
#include "iceberg/ops/removal.h"
#include "platform/base/error.h"
#include "platform/base/random.h"

namespace firn::iceberg {
namespace {

void CheckAddedFiles(const TableMetadata& table, const std::vector<DataFile>& files) {
  std::unordered_set<std::string> seen;
  for (const DataFile& file : files) {
    if (!seen.insert(file.Identity()).second) Fail(Code::kInvalid, "{} is added twice", file.path);
    const PartitionSpec* spec = table.FindSpec(file.spec_id);
    if (spec == nullptr || spec->fields.size() != file.partition.size()) {
      Fail(Code::kConflict, "the table has no partition spec {} that fits {}", file.spec_id, file.path);
    }
    const bool wrong_kind = file.content == Content::kPositionDeletes && file.IsVector() != (table.format_version >= 3);
    if (wrong_kind || (file.content != Content::kData && table.format_version == 1)) {
      Fail(Code::kConflict, "{} is a kind of delete file that format version {} does not take", file.path,
           table.format_version);
    }
  }
}

void AddFiles(const TableMetadata& table, const Edit& edit, SnapshotId snapshot, ManifestOutput& output,
              SummaryCounter& counter) {
  const Snapshot* read = edit.preserves_rows && edit.read_snapshot ? table.FindSnapshot(*edit.read_snapshot) : nullptr;
  std::optional<int64_t> sequence = edit.data_sequence;
  if (!sequence && read != nullptr) sequence = read->sequence_number.value_or(0);
  for (const DataFile& file : edit.added) {
    ManifestEntry entry{.snapshot_id = snapshot, .file = file};
    entry.file.first_row_id.reset();
    if (table.format_version > 1) entry.data_sequence = sequence;
    output.Add(entry);
    counter.Added(file);
  }
}

std::vector<ManifestFile> LiveManifests(FileIo& io, const Snapshot* head) {
  std::vector<ManifestFile> manifests = head == nullptr ? std::vector<ManifestFile>() : ReadManifestList(io, *head);
  for (ManifestFile& manifest : manifests) manifest = WithCounts(io, manifest);
  std::erase_if(manifests, [](const ManifestFile& manifest) { return !manifest.MayHaveLiveFiles(); });
  return manifests;
}

std::vector<ManifestFile> WriteManifests(FileIo& io, const TableMetadata& table, const Snapshot* head, const Edit& edit,
                                         SnapshotId snapshot, ManifestOutput& output, SummaryCounter& counter) {
  std::vector<ManifestFile> manifests;
  const auto finish = [&] { std::ranges::move(output.Finish(), std::back_inserter(manifests)); };
  AddFiles(table, edit, snapshot, output, counter);
  if (!edit.merges_manifests) finish();
  std::vector<ManifestFile> untouched =
      RemoveFiles(io, table, edit, snapshot, LiveManifests(io, head), output, counter);
  if (!edit.merges_manifests) finish();
  const int64_t enough = edit.merges_manifests ? 1 : UsualCountToMerge(table);
  std::vector<ManifestFile> merged = TakeSmallManifests(table, untouched, enough, /*most_spared=*/enough / 4);
  // A commit for the manifests' sake alone also forgets removed files, whose entries may tell erased values.
  if (edit.merges_manifests && edit.added.empty() && edit.removed.empty()) {
    const auto lists_removed = [](const ManifestFile& manifest) { return manifest.deleted.files != 0; };
    std::ranges::copy_if(untouched, std::back_inserter(merged), lists_removed);
    std::erase_if(untouched, lists_removed);
  }
  for (const ManifestFile& manifest : merged) {
    ReadManifest(io, table, manifest, [&](ManifestEntry& entry) {
      if (entry.IsLive()) output.Carry(std::move(entry));
    });
  }
  finish();
  std::ranges::move(untouched, std::back_inserter(manifests));
  return manifests;
}

// Existing rows count too: those from before an upgrade get their ids here.
void AssignRowIds(const TableMetadata& table, std::vector<ManifestFile>& manifests, Snapshot& snapshot) {
  Int128 next = table.next_row_id;
  for (ManifestFile& manifest : manifests) {
    if (manifest.holds_deletes || manifest.first_row_id) continue;
    manifest.first_row_id = static_cast<int64_t>(next);
    next += Int128{manifest.added.rows.value()} + manifest.existing.rows.value();
    if (next > INT64_MAX) Fail(Code::kInvalid, "the table's row ids are used up");
  }
  snapshot.first_row_id = table.next_row_id;
  snapshot.added_rows = static_cast<int64_t>(next) - table.next_row_id;
}

Change AddToBranch(const TableMetadata& table, const std::string& branch, Snapshot snapshot) {
  const SnapshotRef* old = table.FindRef(branch);
  SnapshotRef ref = old != nullptr ? *old : SnapshotRef();
  ref.snapshot_id = snapshot.id;
  return {{AssertUuid{table.uuid}, AssertRef{branch, old != nullptr ? std::optional(old->snapshot_id) : std::nullopt}},
          {AddSnapshot{std::move(snapshot)}, SetRef{branch, std::move(ref)}}};
}

}  // namespace

const Snapshot* HeadOf(const TableMetadata& table, const std::string& branch) {
  const SnapshotRef* ref = table.FindRef(branch);
  if (ref == nullptr) ref = table.FindRef(kMainBranch);
  if (ref != nullptr && ref->is_tag)
    Fail(Code::kInvalid, "{} is a tag, and only a branch can be written to", Excerpt(branch));
  return ref != nullptr ? table.FindSnapshot(ref->snapshot_id) : nullptr;
}

Snapshot BuildSnapshotOn(FileIo& io, const TableMetadata& table, const Snapshot* head, const Edit& edit, Snapshot seed,
                         std::vector<std::string>& written) {
  CheckAddedFiles(table, edit.added);
  if (table.last_sequence_number == INT64_MAX) Fail(Code::kInvalid, "the table's sequence numbers are used up");
  const int64_t sequence = table.format_version == 1 ? 0 : table.last_sequence_number + 1;
  Snapshot snapshot{.id = seed.id,
                    .parent_id = head != nullptr ? std::optional(head->id) : std::nullopt,
                    .sequence_number = table.format_version == 1 ? std::nullopt : std::optional(sequence),
                    .timestamp_ms = seed.timestamp_ms,
                    .manifest_list = fmt::format("{}/snap-{}-{}.avro", MetadataFolder(table), seed.id, NewUuid()),
                    .summary = edit.summary,
                    .schema_id = seed.schema_id,
                    .extras = std::move(seed.extras)};

  ManifestOutput output(io, table, snapshot.id, written);
  SummaryCounter counter;
  std::vector<ManifestFile> manifests = WriteManifests(io, table, head, edit, snapshot.id, output, counter);
  for (ManifestFile& manifest : manifests) {
    if (manifest.sequence == kUnassignedSequence) manifest.sequence = sequence;
    if (manifest.min_sequence == kUnassignedSequence) manifest.min_sequence = sequence;
  }
  if (table.format_version >= 3) AssignRowIds(table, manifests, snapshot);
  counter.WriteInto(snapshot.summary, head, edit);
  written.push_back(snapshot.manifest_list.value());
  WriteManifestList(io, table, snapshot, manifests);
  return snapshot;
}

Change BuildSnapshot(FileIo& io, const TableMetadata& table, const Edit& edit, Snapshot seed,
                     std::vector<std::string>& written) {
  return AddToBranch(table, edit.branch,
                     BuildSnapshotOn(io, table, HeadOf(table, edit.branch), edit, std::move(seed), written));
}

}  // namespace firn::iceberg

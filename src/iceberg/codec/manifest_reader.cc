#include "iceberg/codec/avro/container_reader.h"
#include "iceberg/codec/damage.h"
#include "iceberg/codec/entry_decoder.h"
#include "iceberg/codec/manifest_fields.h"
#include "iceberg/codec/manifest_file.h"

namespace firn::iceberg {
namespace {

// Reading a missing value as null would have its files pruned wrongly, so only void fields may be missing.
std::vector<Field> ExpectedPartitionFields(const TableMetadata& table, SpecId id) {
  const PartitionSpec* spec = table.FindSpec(id);
  if (spec == nullptr) Fail(Code::kCorrupt, "the table has no partition spec {}", id);
  std::vector<Field> fields = PartitionFields(table, *spec);
  for (size_t i = 0; i < fields.size(); ++i)
    fields[i].required = spec->fields[i].transform.kind != TransformKind::kVoid;
  return fields;
}

class EntryReader {
 public:
  EntryReader(FileIo& io, const ManifestFile& manifest, std::vector<Field> partition_fields,
              std::optional<std::vector<FieldId>> metrics_of)
      : manifest_(manifest),
        container_(io.Open(manifest.path)),
        decoder_(container_.schema(), std::move(partition_fields), std::move(metrics_of)),
        has_sequences_(container_.schema().Find(entry_field::kDataSequence) != nullptr),
        next_row_id_(manifest.first_row_id) {}

  // False at the end.
  bool Next(ManifestEntry& entry) {
    avro::Decoder* row = container_.NextRow();
    if (row == nullptr) {
      RequireAllEntries();
      return false;
    }
    ++entries_;
    decoder_.Read(*row, manifest_.added_snapshot_id, entry);
    entry.file.spec_id = manifest_.spec_id;
    if (entry.IsLive() && (entry.file.content != Content::kData) != manifest_.holds_deletes) {
      Fail(Code::kCorrupt, "it is listed as holding {} files, but {} is not one",
           manifest_.holds_deletes ? "delete" : "data", Excerpt(entry.file.path));
    }
    InheritSequences(entry);
    InheritRowId(entry);
    return true;
  }

 private:
  void InheritSequences(ManifestEntry& entry) const {
    const bool added = entry.status == EntryStatus::kAdded;
    if (added && manifest_.sequence == kUnassignedSequence) return;
    if (added || manifest_.sequence == 0 || !has_sequences_) {
      const int64_t inherited = added ? manifest_.sequence : 0;
      entry.data_sequence = entry.data_sequence.value_or(inherited);
      entry.file_sequence = entry.file_sequence.value_or(inherited);
    } else if (entry.IsLive() && !entry.data_sequence) {
      Fail(Code::kCorrupt, "the existing file {} has no sequence number", Excerpt(entry.file.path));
    }
  }

  void InheritRowId(ManifestEntry& entry) {
    if (!next_row_id_ || manifest_.holds_deletes || !entry.IsLive() || entry.file.first_row_id) return;
    entry.file.first_row_id = next_row_id_;
    if (entry.file.record_count < 0 || __builtin_add_overflow(*next_row_id_, entry.file.record_count, &*next_row_id_)) {
      Fail(Code::kCorrupt, "the row ids of {} are out of range", Excerpt(entry.file.path));
    }
  }

  // This catches a file that was cut between blocks. The recorded length cannot: some writers get it wrong.
  void RequireAllEntries() const {
    const int64_t listed = int64_t{manifest_.added.files.value_or(0)} + manifest_.existing.files.value_or(0) +
                           manifest_.deleted.files.value_or(0);
    if (entries_ < listed) Fail(Code::kCorrupt, "it ends after {} of its {} entries", entries_, listed);
  }

  const ManifestFile& manifest_;
  avro::ContainerReader container_;
  EntryDecoder decoder_;
  bool has_sequences_;  // Version 1 has none.
  std::optional<int64_t> next_row_id_;
  int64_t entries_ = 0;
};

}  // namespace

void ReadManifest(FileIo& io, const TableMetadata& table, const ManifestFile& manifest,
                  const std::function<void(ManifestEntry&)>& visit,
                  const std::optional<std::vector<FieldId>>& metrics_of) {
  EntryReader reader = NamingDamage(manifest.path, [&] {
    return EntryReader(io, manifest, ExpectedPartitionFields(table, manifest.spec_id), metrics_of);
  });
  ManifestEntry entry;
  while (NamingDamage(manifest.path, [&] { return reader.Next(entry); })) visit(entry);
}

void CountEntry(const ManifestEntry& entry, ManifestFile& manifest) {
  EntryCounts& counts = entry.status == EntryStatus::kAdded ? manifest.added
                        : entry.IsLive()                    ? manifest.existing
                                                            : manifest.deleted;
  if (__builtin_add_overflow(counts.files.value(), 1, &*counts.files) ||
      __builtin_add_overflow(counts.rows.value(), entry.file.record_count, &*counts.rows)) {
    Fail(Code::kCorrupt, "a manifest has more files or rows than can be counted");
  }
}

ManifestFile WithCounts(FileIo& io, const ManifestFile& manifest) {
  const auto known = [](const EntryCounts& counts) { return counts.files && counts.rows; };
  if (known(manifest.added) && known(manifest.existing) && known(manifest.deleted)) return manifest;
  return NamingDamage(manifest.path, [&] {
    ManifestFile counted = manifest;
    counted.added = counted.existing = counted.deleted = {0, 0};
    EntryReader reader(io, manifest, {}, std::vector<FieldId>());
    for (ManifestEntry entry; reader.Next(entry);) CountEntry(entry, counted);
    return counted;
  });
}

}  // namespace firn::iceberg

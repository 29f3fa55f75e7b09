#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "iceberg/model/file_io.h"
#include "iceberg/model/manifest.h"

namespace firn::iceberg {

// Streams a manifest's entries, DELETED ones too, with what they inherit filled in: snapshot id, sequence numbers and
// first row id. Partition values have the types of PartitionFields. The visitor may move from the entry.
// A manifest whose sequence number is unassigned has none to pass on.
// With `metrics_of`, the metrics of other columns are skipped, which is much faster.
// A damaged file fails with kCorrupt and its location, perhaps after some entries.
void ReadManifest(FileIo& io, const TableMetadata& table, const ManifestFile& manifest,
                  const std::function<void(ManifestEntry&)>& visit,
                  const std::optional<std::vector<FieldId>>& metrics_of = std::nullopt);

// The same with all its counts of files and rows, for which it is read if version 1 left some out.
ManifestFile WithCounts(FileIo& io, const ManifestFile& manifest);

// Adds the entry to the manifest's counts, which must be known.
void CountEntry(const ManifestEntry& entry, ManifestFile& manifest);

// Writes one manifest, for one spec and either data or deletes, in the table's format version. It streams.
class ManifestWriter {
 public:
  ManifestWriter(FileIo& io, const std::string& location, const TableMetadata& table, SpecId spec, bool holds_deletes,
                 SnapshotId snapshot);
  ~ManifestWriter();

  // Written as it is: what is absent is left to be inherited.
  void Add(const ManifestEntry& entry);
  // Roughly, so far.
  int64_t size_bytes() const;

  // With counts and partition summaries. `sequence` is unassigned, and so is `min_sequence` unless a live entry had
  // one.
  ManifestFile Finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace firn::iceberg

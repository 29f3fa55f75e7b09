#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "iceberg/model/file_io.h"
#include "iceberg/model/manifest.h"
#include "platform/base/error.h"

namespace firn::iceberg {

// A file that a table needs, and the state that it is in.
struct NeededFile {
  enum class Role { kManifestList, kManifest, kContent, kStatistics, kPartitionStatistics };

  Role role;
  std::string path;
  std::set<int64_t> recorded_sizes;     // Those that name it may disagree.
  std::optional<int64_t> size_bytes;    // The real one, if it could be opened.
  std::optional<Error> failure;         // Why it cannot be used. A missing file has kNoSuchObject.
  std::vector<const NeededFile*> next;  // A list's manifests, or a manifest's live files.
  std::vector<ManifestEntry> entries;   // Without metrics. Content has one, or one for each vector that is live in it.

  // A recorded size that is not the real one.
  std::optional<int64_t> WrongSize() const;
};

// Every file of every retained snapshot, and the statistics files, each once. It points into itself, so it only moves.
struct Inventory {
  Inventory() = default;
  Inventory(Inventory&&) = default;

  std::map<std::string, NeededFile, std::less<>> files;
  // Each snapshot's manifest list, or in early version 1 its manifests.
  std::map<SnapshotId, std::vector<const NeededFile*>> roots;

  // Adds the files that the snapshot needs to `seen`, and returns those that were not yet there.
  std::vector<const NeededFile*> FilesOf(SnapshotId snapshot, std::set<const NeededFile*>& seen) const;
};

// Is told, from any thread, how many things of a kind are done.
using ProgressReport = std::function<void(std::string_view things, size_t done, size_t total)>;

enum class Scrutiny {
  kReadAll,
  // Data files of the recorded size are only opened. Equality deletes of another size have their rows counted anew.
  kForCopying,
};

// Goes on after a failure, so that all are found. The files of DELETED entries are never opened.
Inventory TakeInventory(FileIo& io, const TableMetadata& table, Scrutiny scrutiny, const ProgressReport& report);

// Runs work(0) to work(count - 1) on a few more threads than there are cores, since much of it waits for storage.
void TransferEach(std::string_view things, size_t count, const ProgressReport& report,
                  const std::function<void(size_t)>& work);

}  // namespace firn::iceberg

#include "iceberg/data/inventory.h"

#include <atomic>
#include <mutex>

#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/data/read_through.h"
#include "platform/base/parallel.h"

namespace firn::iceberg {
namespace {

using Role = NeededFile::Role;

// Serves a file that is open already, so that measuring and reading it take one request.
class OpenedFile final : public FileIo {
 public:
  explicit OpenedFile(std::shared_ptr<const RandomAccess> bytes) : bytes_(std::move(bytes)) {}

  std::shared_ptr<const RandomAccess> Open(const std::string& /*location*/) override { return bytes_; }
  std::unique_ptr<OutputFile> Create(const std::string& location) override { Refuse(location); }
  void Discard(const std::string& location) override { Refuse(location); }

 private:
  [[noreturn]] static void Refuse(const std::string& location) { Fail(Code::kInternal, "{} is only read", location); }

  std::shared_ptr<const RandomAccess> bytes_;
};

class Surveyor {
 public:
  Surveyor(FileIo& io, const TableMetadata& table, Scrutiny scrutiny) : io_(io), table_(table), scrutiny_(scrutiny) {}

  Inventory Run(const ProgressReport& report) {
    for (const Snapshot& snapshot : table_.snapshots) AddRoots(snapshot);
    for (const StatisticsFile& file : table_.statistics) Add(Role::kStatistics, file.path, file.size_bytes);
    for (const StatisticsFile& file : table_.partition_statistics) {
      Add(Role::kPartitionStatistics, file.path, file.size_bytes);
    }
    Examine(Role::kManifestList, "manifest lists", report, &Surveyor::ReadList);
    Examine(Role::kManifest, "manifests", report, &Surveyor::ReadEntries);
    Examine(Role::kContent, "data and delete files", report, &Surveyor::ReadContent);
    Examine(Role::kStatistics, "statistics files", report, &Surveyor::ReadStatistics);
    Examine(Role::kPartitionStatistics, "partition statistics files", report, &Surveyor::ReadStatistics);
    return std::move(inventory_);
  }

 private:
  // While threads run, it needs the lock.
  NeededFile& Add(Role role, const std::string& path, std::optional<int64_t> recorded_size) {
    NeededFile& file = inventory_.files.try_emplace(path, role, path).first->second;
    if (file.role != role) Fail(Code::kCorrupt, "{} is named as two kinds of file", path);
    if (recorded_size) file.recorded_sizes.insert(*recorded_size);
    return file;
  }

  void AddRoots(const Snapshot& snapshot) {
    std::vector<const NeededFile*>& roots = inventory_.roots[snapshot.id];
    if (snapshot.manifest_list) {
      roots.push_back(&Add(Role::kManifestList, *snapshot.manifest_list, std::nullopt));
      namers_.emplace(roots.back(), &snapshot);
      return;
    }
    for (const std::string& path : snapshot.manifests) {
      roots.push_back(&Add(Role::kManifest, path, std::nullopt));
      namers_.emplace(roots.back(), &snapshot);
    }
  }

  void Examine(Role role, std::string_view things, const ProgressReport& report,
               void (Surveyor::*read)(FileIo&, NeededFile&)) {
    std::vector<NeededFile*> files;
    for (auto& [path, file] : inventory_.files) {
      if (file.role == role) files.push_back(&file);
    }
    TransferEach(things, files.size(), report, [&](size_t index) {
      NeededFile& file = *files[index];
      try {
        std::shared_ptr<const RandomAccess> bytes = io_.Open(file.path);
        file.size_bytes = static_cast<int64_t>(bytes->size());
        OpenedFile opened(std::move(bytes));
        (this->*read)(opened, file);
      } catch (const Error& error) {
        // Storage that does not answer says nothing about the file, and would be waited for again at each.
        if (error.code() == Code::kBusy) throw;
        file.failure = error;
      }
    });
  }

  void ReadList(FileIo& opened, NeededFile& list) {
    std::vector<ManifestFile> manifests = ReadManifestList(opened, *namers_.at(&list));
    const std::scoped_lock lock(mutex_);
    for (ManifestFile& manifest : manifests) {
      list.next.push_back(&Add(Role::kManifest, manifest.path, manifest.length_bytes));
      descriptions_.try_emplace(list.next.back(), std::move(manifest));
    }
  }

  ManifestFile Describe(FileIo& opened, const NeededFile& manifest) const {
    if (const auto listed = descriptions_.find(&manifest); listed != descriptions_.end()) return listed->second;
    return ReadManifestList(opened, {.id = namers_.at(&manifest)->id, .manifests = {manifest.path}}).at(0);
  }

  void ReadEntries(FileIo& opened, NeededFile& manifest) {
    const auto visit = [&](ManifestEntry& entry) {
      if (!entry.IsLive()) return;
      const std::scoped_lock lock(mutex_);
      NeededFile& file = Add(Role::kContent, entry.file.path, entry.file.size_bytes);
      manifest.next.push_back(&file);
      if (identities_.insert({&file, entry.file.content_offset.value_or(0)}).second) {
        file.entries.push_back(std::move(entry));
      }
    };
    ReadManifest(opened, table_, Describe(opened, manifest), visit, std::vector<FieldId>());
  }

  void ReadContent(FileIo& opened, NeededFile& file) {
    if (scrutiny_ == Scrutiny::kForCopying) {
      DataFile& described = file.entries.front().file;
      if (described.content == Content::kData && !file.WrongSize()) return;
      // Engines apply such a file whatever its count. Only a count shows that an Avro file was cut between blocks.
      if (described.content == Content::kEqualityDeletes && file.WrongSize() && described.format != FileFormat::kAvro) {
        described.record_count = -1;
      }
    }
    for (ManifestEntry& entry : file.entries) entry.file.record_count = ReadThrough(opened, table_, entry);
  }

  void ReadStatistics(FileIo& opened, NeededFile& file) {
    if (file.role == Role::kStatistics) {
      ReadThroughStatistics(opened, file.path);
    } else {
      ReadThroughPartitionStatistics(opened, file.path);
    }
  }

  FileIo& io_;
  const TableMetadata& table_;
  const Scrutiny scrutiny_;
  std::mutex mutex_;
  Inventory inventory_;
  std::map<const NeededFile*, const Snapshot*> namers_;         // Of the roots.
  std::map<const NeededFile*, ManifestFile> descriptions_;      // Of the manifests that are in lists.
  std::set<std::pair<const NeededFile*, int64_t>> identities_;  // Of the entries that are kept.
};

}  // namespace

std::optional<int64_t> NeededFile::WrongSize() const {
  for (const int64_t recorded : recorded_sizes) {
    if (size_bytes && recorded != *size_bytes) return recorded;
  }
  return std::nullopt;
}

std::vector<const NeededFile*> Inventory::FilesOf(SnapshotId snapshot, std::set<const NeededFile*>& seen) const {
  std::vector<const NeededFile*> found;
  const auto add = [&](const std::vector<const NeededFile*>& named) {
    for (const NeededFile* file : named) {
      if (seen.insert(file).second) found.push_back(file);
    }
  };
  add(roots.at(snapshot));
  for (size_t i = 0; i < found.size(); ++i) add(found[i]->next);
  return found;
}

Inventory TakeInventory(FileIo& io, const TableMetadata& table, Scrutiny scrutiny, const ProgressReport& report) {
  return Surveyor(io, table, scrutiny).Run(report);
}

void TransferEach(std::string_view things, size_t count, const ProgressReport& report,
                  const std::function<void(size_t)>& work) {
  std::atomic<size_t> done = 0;
  const auto work_and_report = [&](size_t index) {
    work(index);
    report(things, ++done, count);
  };
  ParallelFor(count, work_and_report, std::min<size_t>(CoreCount() + 4, 16));
}

}  // namespace firn::iceberg

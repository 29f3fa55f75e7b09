#include "replication/source/shipment.h"

#include "catalog/warehouse.h"
#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "platform/base/parallel.h"

namespace firn::replication {
namespace {

using iceberg::ManifestFile;
using iceberg::Snapshot;

// Mostly they wait, for the network or for a sync.
constexpr size_t kStreams = 8;

template <typename Read>
auto FromSource(const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    if (catalog::IsUnreadableFile(error)) throw SourceFault(error);
    throw;
  }
}

// A fault of the source's ends the work on that file alone.
template <typename Item, typename Work>
void Try(Item& item, const Work& work) {
  if (item.fault) return;
  try {
    work();
  } catch (const SourceFault& fault) {
    item.fault = fault;
  }
}

template <typename Items, typename Work>
void TryEach(Items& items, const Work& work) {
  std::vector<typename Items::value_type*> all;
  all.reserve(items.size());
  for (auto& item : items) all.push_back(&item);
  ParallelFor(
      all.size(), [&](size_t i) { Try(all[i]->second, [&] { work(all[i]->first, all[i]->second); }); }, kStreams);
}

template <typename Item>
int64_t SizeOfCopy(const Item& item) {
  if (item.fault) throw SourceFault(*item.fault);
  return item.stored.value().size_bytes;
}

}  // namespace

void Shipment::BuildOn(const Snapshot& held) {
  std::vector<std::string> paths;
  std::vector<std::string> copies;
  try {
    for (const ManifestFile& manifest : FromSource([&] { return iceberg::ReadManifestList(files_, held); })) {
      std::optional<std::string> copy = paths_.Find(manifest.path);
      if (!copy || known_.contains(manifest.path)) continue;
      paths.push_back(manifest.path);
      copies.push_back(std::move(*copy));
    }
  } catch (const SourceFault&) {
    return;  // It would only have saved work.
  }
  const std::vector<std::optional<StoredFile>> found = carrier_.Look(copies);
  for (size_t i = 0; i < found.size(); ++i) {
    if (const std::optional<StoredFile>& file = found[i]) known_[paths[i]] = file->size_bytes;
  }
}

void Shipment::FindManifests(const std::vector<const Snapshot*>& snapshots) {
  for (const Snapshot* snapshot : snapshots) lists_[snapshot->id];
  const auto find = [&](const Snapshot& snapshot, Item& list) {
    // An early version 1 snapshot gains a list, without which few engines read it.
    list.copy = paths_.Apply(
        snapshot.manifest_list.value_or(fmt::format("{}/metadata/snap-{}-list.avro", table_.warehouse, snapshot.id)));
    for (ManifestFile& listed : iceberg::ReadManifestList(files_, snapshot)) {
      if (known_.contains(listed.path)) continue;
      Manifest manifest{{paths_.Apply(listed.path)}, std::move(listed)};
      const std::scoped_lock lock(mutex_);
      manifests_.try_emplace(std::string(manifest.listed.path), std::move(manifest));
    }
  };
  ParallelFor(snapshots.size(), [&](size_t i) {
    carrier_.CheckGoesOn();
    Item& list = lists_.at(snapshots[i]->id);
    Try(list, [&] { FromSource([&] { find(*snapshots[i], list); }); });
  });
}

// Entries come as they are written, without what they inherit, because one copy must serve every list that names it.
void Shipment::ReadEntries(const ManifestFile& listed, const std::function<void(iceberg::ManifestEntry&)>& visit) {
  ManifestFile alone = listed;
  alone.first_row_id.reset();
  if (alone.sequence != 0) alone.sequence = iceberg::kUnassignedSequence;
  iceberg::ReadManifest(files_, metadata_, alone, visit);
}

void Shipment::FindContent() {
  const auto note = [&](iceberg::ManifestEntry& entry) {
    if (!entry.IsLive()) return;
    Content content{{paths_.PathOfCopy(entry.file)}};
    if (iceberg::Relocation::Rewrites(entry.file)) content.deletes = std::make_unique<iceberg::DataFile>(entry.file);
    const std::scoped_lock lock(mutex_);
    content_.try_emplace(entry.file.path, std::move(content));
  };
  TryEach(manifests_, [&](const std::string& /*path*/, const Manifest& manifest) {
    carrier_.CheckGoesOn();
    FromSource([&] { ReadEntries(manifest.listed, note); });
  });
}

void Shipment::LookForAll() {
  std::vector<Item*> items;
  std::vector<std::string> copies;
  const auto add = [&](auto& kind) {
    for (auto& [name, item] : kind) {
      // The destination would refuse the whole request over such a path.
      Try(item, [&] {
        if (catalog::IsInWarehouse(paths_.Apply(table_.warehouse), item.copy)) return;
        throw SourceFault({Code::kInvalid, fmt::format("{} is outside the table's warehouse", Excerpt(item.copy))});
      });
      Try(item, [&] { FromSource([&] { objects::CheckKey(catalog::ParseLocation(item.copy).key); }); });
      if (item.fault) continue;
      items.push_back(&item);
      copies.push_back(item.copy);
    }
  };
  add(content_);
  add(manifests_);
  add(lists_);
  std::vector<std::optional<StoredFile>> found = carrier_.Look(copies);
  for (size_t i = 0; i < items.size(); ++i) items[i]->stored = std::move(found[i]);
}

// Without `make` the bytes go as they are. With it, it runs even if the copy is there, as it finds the faults beneath.
void Shipment::Deliver(const std::string& path, Item& item, const Make& make) const {
  std::optional<objects::Object> file = path.empty() ? objects::Object() : store_.Open(catalog::ParseLocation(path));
  if (!file) throw SourceFault({Code::kNoSuchObject, path + " does not exist"});
  const std::string origin = OriginOf(file->info);
  if (make) file = {.bytes = std::make_shared<MemoryBytes>(FromSource(make))};
  if (item.stored && item.stored->origin == origin) return;
  try {
    carrier_.Send(item.copy, origin, *file);
  } catch (const Error& error) {
    if (!item.stored || TroubleOf(error.code()) != Trouble::kRefused || error.code() == Code::kCorrupt) throw;
    throw error.Within(fmt::format("{} has been written again with other content", path));
  }
  item.stored = StoredFile{static_cast<int64_t>(file->bytes->size()), origin};
}

std::string Shipment::RewriteManifest(const Manifest& manifest) {
  const ManifestFile& listed = manifest.listed;
  iceberg::CaughtFile copy;
  iceberg::ManifestWriter writer(copy, manifest.copy, metadata_, listed.spec_id, listed.holds_deletes,
                                 listed.added_snapshot_id);
  ReadEntries(listed, [&](iceberg::ManifestEntry& entry) {
    // A deleted entry's file may be gone, and is never opened.
    if (entry.IsLive()) entry.file.size_bytes = SizeOfCopy(content_.at(entry.file.path));
    if (entry.IsLive() || paths_.Find(entry.file.path)) paths_.Redirect(entry.file);
    writer.Add(entry);
  });
  writer.Finish();
  return copy.Take();
}

int64_t Shipment::LengthOf(const std::string& manifest) const {
  const auto known = known_.find(manifest);
  return known != known_.end() ? known->second : SizeOfCopy(manifests_.at(manifest));
}

std::string Shipment::RewriteList(const Snapshot& snapshot, const std::string& location) {
  std::vector<ManifestFile> manifests = iceberg::ReadManifestList(files_, snapshot);
  for (ManifestFile& manifest : manifests) {
    if (metadata_.format_version >= 2) manifest = iceberg::WithCounts(files_, manifest);
    manifest.length_bytes = LengthOf(manifest.path);
    manifest.path = paths_.Apply(manifest.path);
  }
  Snapshot moved = snapshot;
  moved.manifest_list = location;
  iceberg::CaughtFile copy;
  iceberg::WriteManifestList(copy, metadata_, moved, manifests);
  return copy.Take();
}

void Shipment::Send(const std::vector<const Snapshot*>& snapshots,
                    const std::vector<const iceberg::StatisticsFile*>& statistics) {
  FindManifests(snapshots);
  FindContent();
  for (const iceberg::StatisticsFile* file : statistics) {
    Content& content = content_[file->path];
    Try(content, [&] { content.copy = FromSource([&] { return paths_.Apply(file->path); }); });
  }
  LookForAll();

  TryEach(content_, [&](const std::string& path, Content& content) {
    Deliver(path, content, content.deletes ? Make([&] { return paths_.Rewrite(files_, *content.deletes); }) : Make());
  });
  TryEach(manifests_, [&](const std::string& path, Manifest& manifest) {
    Deliver(path, manifest, [&] { return RewriteManifest(manifest); });
  });
  const auto send_list = [&](size_t i) {
    const Snapshot& snapshot = *snapshots[i];
    Item& list = lists_.at(snapshot.id);
    Try(list,
        [&] { Deliver(snapshot.manifest_list.value_or(""), list, [&] { return RewriteList(snapshot, list.copy); }); });
  };
  ParallelFor(snapshots.size(), send_list, kStreams);
}

Snapshot Shipment::CopyOf(const Snapshot& snapshot) const {
  const Item& list = lists_.at(snapshot.id);
  if (list.fault) throw SourceFault(list.fault->Within(fmt::format("the source cannot read snapshot {}", snapshot.id)));
  Snapshot copy = snapshot;
  copy.manifest_list = list.copy;
  copy.manifests.clear();
  return copy;
}

iceberg::StatisticsFile Shipment::CopyOf(const iceberg::StatisticsFile& file) const {
  const Content& content = content_.at(file.path);
  return {file.snapshot_id, content.copy, SizeOfCopy(content), file.extras};
}

KnownManifests Shipment::ManifestsOf(const Snapshot& snapshot) {
  KnownManifests lengths;
  for (const ManifestFile& listed : iceberg::ReadManifestList(files_, snapshot))
    lengths[listed.path] = LengthOf(listed.path);
  return lengths;
}

}  // namespace firn::replication

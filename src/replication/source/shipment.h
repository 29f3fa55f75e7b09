#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "catalog/storage/table_files.h"
#include "iceberg/data/copy/relocation.h"
#include "iceberg/model/manifest.h"
#include "iceberg/model/table_metadata.h"
#include "replication/source/carrier.h"

namespace firn::replication {

// Manifests that the replica has, with all that they name: the lengths of the copies, by path in the source.
using KnownManifests = std::unordered_map<std::string, int64_t>;

// Gets the files of some snapshots to a replica, each under the key that it has in the source. What a file names goes
// before it, so that it can record real sizes. What is there already is not sent.
class Shipment {
 public:
  Shipment(objects::ObjectStore& store, const catalog::TableRecord& table, const iceberg::TableMetadata& metadata,
           const iceberg::Relocation& paths, const Carrier& carrier, KnownManifests known)
      : store_(store),
        table_(table),
        files_(store, table),
        metadata_(metadata),
        paths_(paths),
        carrier_(carrier),
        known_(std::move(known)) {}

  // The replica has this snapshot, so its manifests need not be read. Before Send.
  void BuildOn(const iceberg::Snapshot& held);
  void Send(const std::vector<const iceberg::Snapshot*>& snapshots,
            const std::vector<const iceberg::StatisticsFile*>& statistics);

  // After Send. Each fails with SourceFault if the source could not read a file that it needs.
  iceberg::Snapshot CopyOf(const iceberg::Snapshot& snapshot) const;
  iceberg::StatisticsFile CopyOf(const iceberg::StatisticsFile& file) const;
  KnownManifests ManifestsOf(const iceberg::Snapshot& snapshot);

 private:
  // One file of the source. A step touches each from one thread.
  struct Item {
    std::string copy;  // Its location in the replica.
    std::optional<StoredFile> stored;
    std::optional<SourceFault> fault;
  };
  struct Content : Item {
    std::unique_ptr<iceberg::DataFile> deletes;  // Set if it is rewritten.
  };
  struct Manifest : Item {
    iceberg::ManifestFile listed;
  };
  using Make = std::function<std::string()>;

  void FindManifests(const std::vector<const iceberg::Snapshot*>& snapshots);
  void FindContent();
  void LookForAll();
  void Deliver(const std::string& path, Item& item, const Make& make) const;
  void ReadEntries(const iceberg::ManifestFile& listed, const std::function<void(iceberg::ManifestEntry&)>& visit);
  std::string RewriteManifest(const Manifest& manifest);
  std::string RewriteList(const iceberg::Snapshot& snapshot, const std::string& location);
  int64_t LengthOf(const std::string& manifest) const;

  objects::ObjectStore& store_;
  const catalog::TableRecord& table_;
  catalog::TableFiles files_;
  const iceberg::TableMetadata& metadata_;
  const iceberg::Relocation& paths_;
  const Carrier& carrier_;
  KnownManifests known_;

  std::mutex mutex_;
  std::map<std::string, Content> content_;  // By path in the source.
  std::map<std::string, Manifest> manifests_;
  std::map<iceberg::SnapshotId, Item> lists_;
};

}  // namespace firn::replication

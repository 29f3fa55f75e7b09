#include "replication/destination/id_clashes.h"

#include <algorithm>

#include "iceberg/codec/manifest_list_file.h"
#include "platform/base/error.h"

namespace firn::replication {

bool RenumberSchemas(iceberg::TableMetadata& replica, const iceberg::TableMetadata& source) {
  iceberg::SchemaId highest;
  for (const iceberg::Schema& schema : replica.schemas) highest = std::max(highest, schema.id);
  for (const iceberg::Schema& schema : source.schemas) highest = std::max(highest, schema.id);
  bool any = false;
  for (const iceberg::Schema& given : source.schemas) {
    const iceberg::Schema* old = replica.FindSchema(given.id);
    if (old == nullptr || old->SameAs(given)) continue;
    if (highest.value == INT32_MAX) Fail(Code::kInvalid, "the schema ids are used up");
    any = true;
    iceberg::Schema moved = *old;
    moved.id = highest = iceberg::SchemaId(highest.value + 1);
    replica.schemas.Append(std::move(moved));
    for (iceberg::Snapshot snapshot : std::exchange(replica.snapshots, {})) {
      if (snapshot.schema_id == given.id) snapshot.schema_id = highest;
      replica.snapshots.Append(std::move(snapshot));
    }
  }
  return any;
}

void CheckSpecs(iceberg::FileIo& files, const iceberg::TableMetadata& replica, const iceberg::TableMetadata& source) {
  for (const iceberg::PartitionSpec& given : source.specs) {
    const iceberg::PartitionSpec* old = replica.FindSpec(given.id);
    if (old == nullptr || old->SameAs(given)) continue;
    for (const iceberg::Snapshot& snapshot : replica.snapshots) {
      const std::vector<iceberg::ManifestFile> manifests = iceberg::ReadManifestList(files, snapshot);
      if (std::ranges::count(manifests, given.id, &iceberg::ManifestFile::spec_id) == 0) continue;
      Fail(Code::kInvalid,
           "the source has given the id {} to a new partition spec, but the replica's snapshot {} uses the old one; "
           "expire that snapshot on the replica",
           given.id, snapshot.id);
    }
  }
}

}  // namespace firn::replication

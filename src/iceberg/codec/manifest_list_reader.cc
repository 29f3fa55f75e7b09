#include "iceberg/codec/avro/container_reader.h"
#include "iceberg/codec/damage.h"
#include "iceberg/codec/manifest_fields.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/model/properties.h"

namespace firn::iceberg {
namespace {

using avro::Decoder;
using avro::Node;
using namespace list_field;

// In memory, where a list is held whole.
constexpr size_t kMaxListBytes = 512 << 20;

class ListDecoder {
 public:
  explicit ListDecoder(const Node& schema) : schema_(schema) {
    schema.RequireFields({kPath, kLength, kSpecId});
    for (const Node& field : schema.children) {
      if (field.id != kPartitions || field.kind == avro::Kind::kNull) continue;
      if (field.kind != avro::Kind::kArray) field.Reject("is not an array");
      field.children.front().RequireFields({kContainsNull});
    }
  }

  ManifestFile Read(Decoder& in, SnapshotId snapshot) {
    ManifestFile manifest{.sequence = 0, .min_sequence = 0, .added_snapshot_id = snapshot};
    const size_t bytes_before = in.bytes_left();
    for (const Node& field : schema_.children) {
      if (in.IsPresent(field)) {
        ReadField(in, field, manifest);
      } else if (field.id == kPath || field.id == kSpecId) {
        field.Reject("is null");
      }
    }
    Hold(sizeof manifest + bytes_before - in.bytes_left());
    return manifest;
  }

 private:
  void Hold(size_t bytes) {
    held_bytes_ += bytes;
    if (held_bytes_ > kMaxListBytes) Fail(Code::kCorrupt, "it unpacks past the limit of {} bytes", kMaxListBytes);
  }

  void ReadField(Decoder& in, const Node& field, ManifestFile& manifest) {
    switch (field.id) {
      case kPath:
        manifest.path = in.Bytes(field);
        break;
      case kLength:
        manifest.length_bytes = in.Long(field);
        break;
      case kSpecId:
        manifest.spec_id = SpecId(in.Int(field));
        break;
      case kContent:
        manifest.holds_deletes = ReadHoldsDeletes(in, field);
        break;
      case kSequence:
        manifest.sequence = in.Long(field);
        if (manifest.sequence < 0) field.Reject("is negative");
        break;
      case kMinSequence:
        manifest.min_sequence = in.Long(field);
        break;
      case kAddedSnapshotId:
        manifest.added_snapshot_id = SnapshotId(in.Long(field));
        break;
      case kAddedFiles:
        manifest.added.files = in.Int(field);
        break;
      case kExistingFiles:
        manifest.existing.files = in.Int(field);
        break;
      case kDeletedFiles:
        manifest.deleted.files = in.Int(field);
        break;
      case kAddedRows:
        manifest.added.rows = in.Long(field);
        break;
      case kExistingRows:
        manifest.existing.rows = in.Long(field);
        break;
      case kDeletedRows:
        manifest.deleted.rows = in.Long(field);
        break;
      case kPartitions:
        in.ForEachItem(field, [&] { manifest.partitions.push_back(ReadSummary(in, field.children.front())); });
        break;
      case kKeyMetadata:
        manifest.key_metadata = in.Bytes(field);
        break;
      case kFirstRowId:
        manifest.first_row_id = in.Long(field);
        break;
      default:
        in.SkipValue(field);
    }
  }

  static bool ReadHoldsDeletes(Decoder& in, const Node& field) {
    const int64_t content = in.Long(field);
    if (content != 0 && content != 1) field.Reject(fmt::format("has the unknown value {}", content));
    return content == 1;
  }

  PartitionSummary ReadSummary(Decoder& in, const Node& record) {
    Hold(sizeof(PartitionSummary));
    if (!in.IsPresent(record)) record.Reject("is null");
    PartitionSummary summary{.contains_null = true};
    for (const Node& field : record.children) {
      if (!in.IsPresent(field)) continue;
      if (field.id == kContainsNull) {
        summary.contains_null = in.Boolean(field);
      } else if (field.id == kContainsNan) {
        summary.contains_nan = in.Boolean(field);
      } else if (field.id == kLowerBound) {
        summary.lower_bound = in.Bytes(field);
      } else if (field.id == kUpperBound) {
        summary.upper_bound = in.Bytes(field);
      } else {
        in.SkipValue(field);
      }
    }
    return summary;
  }

  const Node& schema_;
  size_t held_bytes_ = 0;
};

// A summary's totals may be wrong, but a snapshot that added files has a manifest.
size_t FewestManifests(const StringMap& header, const Snapshot& snapshot) {
  const auto count = [](const StringMap& map, std::string_view key) {
    return ParseInteger<size_t>(property::Text(map, key)).value_or(0);
  };
  return std::max<size_t>(count(header, kManifestCountKey), count(snapshot.summary, "added-data-files") > 0 ? 1 : 0);
}

std::vector<ManifestFile> ReadList(FileIo& io, const Snapshot& snapshot) {
  avro::ContainerReader container(io.Open(*snapshot.manifest_list));
  ListDecoder decoder(container.schema());
  std::vector<ManifestFile> manifests;
  while (Decoder* row = container.NextRow()) manifests.push_back(decoder.Read(*row, snapshot.id));
  if (manifests.size() < FewestManifests(container.metadata(), snapshot)) {
    Fail(Code::kCorrupt, "it ends early, after {} manifests", manifests.size());
  }
  return manifests;
}

ManifestFile DescribeUnlisted(FileIo& io, const std::string& location, SnapshotId snapshot) {
  const std::shared_ptr<const RandomAccess> file = io.Open(location);
  const avro::ContainerReader container(file);
  const std::optional<int32_t> spec = ParseInteger<int32_t>(property::Text(container.metadata(), kSpecIdKey, "0"));
  if (!spec) Fail(Code::kCorrupt, "its {} is not a number", kSpecIdKey);
  return {.path = location,
          .length_bytes = static_cast<int64_t>(file->size()),
          .spec_id = SpecId(*spec),
          .sequence = 0,
          .min_sequence = 0,
          .added_snapshot_id = snapshot};
}

}  // namespace

std::vector<ManifestFile> ReadManifestList(FileIo& io, const Snapshot& snapshot) {
  if (snapshot.manifest_list) return NamingDamage(*snapshot.manifest_list, [&] { return ReadList(io, snapshot); });
  std::vector<ManifestFile> manifests;
  manifests.reserve(snapshot.manifests.size());
  for (const std::string& location : snapshot.manifests) {
    manifests.push_back(NamingDamage(location, [&] { return DescribeUnlisted(io, location, snapshot.id); }));
  }
  return manifests;
}

}  // namespace firn::iceberg

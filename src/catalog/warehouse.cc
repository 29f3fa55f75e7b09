#include "catalog/warehouse.h"

#include <array>

#include "catalog/references/roots.h"
#include "iceberg/codec/metadata_file.h"
#include "iceberg/model/properties.h"
#include "platform/base/random.h"

namespace firn::catalog {
namespace {

namespace property = iceberg::property;

// Leaves room in a key for the names of metadata and pointer files.
constexpr size_t kMaxWarehouseBytes = 900;
constexpr std::string_view kBucketSuffix = "--table-s3";
constexpr std::array<std::string_view, 4> kPathProperties = {property::kDataPath, property::kMetadataPath,
                                                             "write.object-storage.path", "write.folder-storage.path"};

}  // namespace

std::string NewWarehouse(const TableId& table) {
  return fmt::format("s3://{}-{}{}", table.value.substr(0, 18), RandomText(34, "abcdefghijklmnopqrstuvwxyz0123456789"),
                     kBucketSuffix);
}

bool IsWarehouseBucket(std::string_view bucket) { return bucket.ends_with(kBucketSuffix); }
bool HasOwnBucket(std::string_view warehouse) { return IsWarehouseBucket(ParseLocation(warehouse).bucket); }

objects::ObjectPath ParseLocation(std::string_view location) {
  std::optional<objects::ObjectPath> path = objects::ObjectPath::FromUri(location);
  if (!path) Fail(Code::kInvalid, "\"{}\" is not an s3:// location on this server", Excerpt(location));
  return std::move(*path);
}

std::string WarehouseAt(std::string_view location) {
  objects::ObjectPath root = ParseLocation(location);
  while (root.key.ends_with('/')) root.key.pop_back();
  if (root.key.size() > kMaxWarehouseBytes) Fail(Code::kInvalid, "a location may have {} bytes", kMaxWarehouseBytes);
  if (IsWarehouseBucket(root.bucket)) Fail(Code::kInvalid, "{} is not in an ordinary bucket", root.Uri());
  if (NormalKey(root.key) != root.key) Fail(Code::kInvalid, "{} has an empty, . or .. folder", root.Uri());
  return root.Uri();
}

bool IsInWarehouse(std::string_view warehouse, std::string_view location) {
  const std::optional<objects::ObjectPath> path = objects::ObjectPath::FromUri(location);
  if (!path) return false;
  // Hadoop's file systems would resolve "..", and S3's would not.
  const std::string uri = path->Uri() + "/";
  return uri.starts_with(std::string(warehouse) + "/") && uri.find("/../") == std::string::npos;
}

void CheckStaysInWarehouse(std::string_view warehouse, std::string_view location, const StringMap& properties) {
  if (!IsInWarehouse(warehouse, location)) {
    Fail(Code::kInvalid, "the location {} is outside the warehouse, {}", Excerpt(location), warehouse);
  }
  for (const std::string_view name : kPathProperties) {
    if (IsInWarehouse(warehouse, property::Text(properties, name, warehouse))) continue;
    Fail(Code::kInvalid, "the property {} points outside the warehouse, {}", name, warehouse);
  }
}

std::string NextMetadataLocation(std::string_view location, const StringMap& properties,
                                 const std::optional<std::string>& previous) {
  const objects::ObjectPath path =
      ParseLocation(fmt::format("{}/{}", property::Folder(properties, property::kMetadataPath, location, "metadata"),
                                iceberg::NextMetadataFileName(previous, property::GzipsMetadata(properties))));
  objects::CheckKey(path.key);
  return path.Uri();
}

}  // namespace firn::catalog

#include "catalog/metadata/files.h"

#include "catalog/warehouse.h"
#include "iceberg/codec/metadata_file.h"
#include "iceberg/codec/table_json.h"
#include "iceberg/codec/view_json.h"

namespace firn::catalog {
namespace {

template <typename Metadata>
Metadata ReadFile(objects::ObjectStore& store, const std::string& location, Blame blame,
                  Metadata (*read)(const Json&)) {
  const Code code = blame == Blame::kRequest ? Code::kInvalid : Code::kCorrupt;
  const std::optional<objects::Object> file = store.Open(ParseLocation(location));
  if (!file) Fail(code, "the metadata file {} does not exist", location);
  try {
    const JsonDocument document = iceberg::ParseMetadataFile(*file->bytes);
    return read(document.root());
  } catch (const Error& error) {
    throw error.Within("cannot read the metadata file " + location,
                       error.code() == Code::kInternal ? error.code() : code);
  }
}

}  // namespace

TableVersionPtr MakeTableVersion(std::string location, iceberg::TableMetadata metadata) {
  Rope json = iceberg::PrintTableMetadata(metadata);
  return std::make_shared<const TableVersion>(std::move(location), std::move(metadata), std::move(json));
}

TableVersionPtr ReadTableFile(objects::ObjectStore& store, const std::string& location, Blame blame) {
  return MakeTableVersion(location, ReadFile(store, location, blame, iceberg::ReadTableMetadata));
}

ViewVersion ReadViewFile(objects::ObjectStore& store, const std::string& location, Blame blame) {
  ViewVersion version{location, ReadFile(store, location, blame, iceberg::ReadViewMetadata)};
  version.json = iceberg::PrintViewMetadata(version.metadata);
  return version;
}

void WriteMetadataFile(objects::ObjectStore& store, const std::string& location, const Rope& json,
                       const std::optional<objects::Placement>& placement) {
  store.Put(ParseLocation(location), iceberg::EncodeMetadataFile(location, json),
            {{"content-type", "application/json"}}, placement);
}

}  // namespace firn::catalog

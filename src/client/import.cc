#include "client/import.h"

#include <filesystem>

#include "client/source_files.h"
#include "iceberg/codec/metadata_file.h"
#include "iceberg/codec/table_json.h"
#include "iceberg/data/copy/table_copy.h"
#include "iceberg/model/properties.h"
#include "iceberg/ops/locations.h"
#include "platform/base/random.h"

namespace firn::client {
namespace {

using iceberg::PathMap;
using iceberg::TableMetadata;

TableMetadata ReadSource(iceberg::FileIo& s3, const std::string& location) {
  const std::shared_ptr<const RandomAccess> file = OpenAnywhere(s3, location);
  try {
    const JsonDocument document = iceberg::ParseMetadataFile(*file);
    return iceberg::ReadTableMetadata(document.root());
  } catch (const Error& error) {
    throw error.Within(fmt::format("{} is not an Iceberg table's metadata file", location));
  }
}

// The folder that holds the file, or the one above if that is the usual "metadata".
std::string TableFolderOf(const std::string& metadata_file) {
  std::string path = iceberg::NormalizePath(metadata_file);
  if (!path.starts_with("s3://")) path = std::filesystem::absolute(path).lexically_normal().string();
  path.erase(path.rfind('/'));
  if (path.ends_with("/metadata") && path != "s3://metadata") path.erase(path.rfind('/'));
  return path;
}

// Files keep their places within the table. Those from outside it get a folder for each mapping.
PathMap PlacesIn(const std::string& warehouse, const TableMetadata& source, const PathMap& whereabouts) {
  PathMap inside;
  inside.Add(source.location, warehouse);
  PathMap places = inside;
  for (const auto& [prefix, found_at] : whereabouts.mappings()) {
    if (!inside.Find(prefix)) places.Add(prefix, fmt::format("{}/imported/{}", warehouse, NewUuid().substr(0, 8)));
  }
  return places;
}

// Spares the user a long wait for a refusal.
void CheckNameIsFree(Session& session, const TablePath& table) {
  try {
    session.Open(table)->Load();
  } catch (const Error& error) {
    if (error.code() == Code::kNoSuchTable) return;
    throw;
  }
  Fail(Code::kAlreadyExists, "the table {} exists already", table.ToString());
}

// Only the location of the staged table is used: the registered file takes the place of the rest.
std::string NewWarehouse(Session& session, const TablePath& table) {
  const iceberg::Schema placeholder{.fields = {{iceberg::FieldId(1), "placeholder", {iceberg::TypeKind::kInt}}}};
  return session.Stage(table, {.schema = placeholder})->Load().location;
}

std::string WriteMetadataFile(iceberg::FileIo& io, const TableMetadata& table) {
  const std::string name =
      iceberg::NextMetadataFileName(std::nullopt, iceberg::property::GzipsMetadata(table.properties));
  std::string location = iceberg::MetadataFolder(table) + "/" + name;
  io.WriteWhole(location, iceberg::EncodeMetadataFile(location, iceberg::PrintTableMetadata(table)));
  return location;
}

}  // namespace

ImportResult Import(Session& session, iceberg::FileIo& source_s3, const ImportRequest& request, const Clock& clock) {
  const TableMetadata source = ReadSource(source_s3, request.metadata_file);
  CheckNameIsFree(session, request.table);

  PathMap whereabouts;
  for (const auto& [recorded, real] : request.mappings) whereabouts.Add(recorded, real);
  if (!whereabouts.Find(source.location)) whereabouts.Add(source.location, TableFolderOf(request.metadata_file));
  SourceFiles source_files(source_s3, whereabouts);
  const iceberg::CopyPlan plan = iceberg::PlanCopy(source_files, source, request.on_checked);

  const PathMap places = PlacesIn(NewWarehouse(session, request.table), source, whereabouts);
  iceberg::CopiedTable copy = iceberg::CopyTable(plan, {source_files, session.files(), places}, request.on_copied);
  copy.table.uuid = NewUuid();
  copy.table.last_updated_ms = std::max(copy.table.last_updated_ms, EpochMillis(clock.Now()));
  const std::string location = WriteMetadataFile(session.files(), copy.table);
  session.Register(request.table, location);

  ImportResult result{.table = std::move(copy.table),
                      .metadata_location = location,
                      .content_files = copy.content_files,
                      .content_bytes = copy.content_bytes,
                      .left_out = plan.left_out,
                      .warnings = plan.warnings};
  for (const iceberg::NeededFile* file : plan.files) result.corrected_sizes += file->WrongSize() ? 1 : 0;
  for (const auto& [name, value] : source.properties) {
    if (result.table.properties.contains(name)) continue;
    result.warnings.push_back(fmt::format("the property {} is left out, as {} is under no mapping", name, value));
  }
  return result;
}

}  // namespace firn::client

#include <array>

#include "access/audit/trail.h"
#include "api/glue/operations.h"
#include "api/glue/table_input.h"
#include "catalog/glue/glue_writer.h"
#include "iceberg/model/properties.h"

namespace firn::api::glue {
namespace {

using catalog::Annotations;
using catalog::GlueWriter;

constexpr size_t kMaxBatch = 100;

std::vector<Json> ReadBatch(const Json& list) {
  std::vector<Json> entries = list.Items();
  if (entries.size() > kMaxBatch) list.Reject(fmt::format("may have {} entries", kMaxBatch));
  return entries;
}

// As TryEntry, and with a line of its own in the audit log.
std::optional<std::string> TryChange(const Call& call, const std::string& item, const std::function<void()>& change) {
  const auto audit = [&](const Error* failure) {
    if (call.caller.trail) call.caller.trail->EndItem(item, failure);
  };
  return TryEntry([&] {
    try {
      change();
    } catch (const Error& error) {
      audit(&error);
      throw;
    }
    audit(nullptr);
  });
}

catalog::TableName ReadTableName(const Call& call) {
  const std::optional<Json> input = call.body.Find("TableInput");
  const catalog::TableName name = call.Table((input ? *input : call.body).At("Name"));
  if (const std::optional<Json> other = call.body.Find("Name"); other && ReadName(*other) != name.name) {
    other->Reject("must be that of TableInput");
  }
  return name;
}

bool SaysIceberg(const Annotations& annotations, std::string_view parameter) {
  return EqualsIgnoringCase(iceberg::property::Text(annotations.parameters, parameter, ""), "ICEBERG");
}

std::optional<std::string> LocationIn(const std::optional<Json>& input) {
  const std::optional<Json> storage = input ? input->Find("StorageDescriptor") : std::nullopt;
  return storage ? storage->Optional<std::string>("Location") : std::nullopt;
}

void CreateWithMetadata(const Call& call, const Json& format, const Annotations& annotations) {
  format.AllowOnly({"IcebergInput"});
  const Json request = format.At("IcebergInput");
  request.AllowOnly({"MetadataOperation", "Version", "CreateIcebergTableInput"});
  if (request.Get<std::string_view>("MetadataOperation") != "CREATE") {
    request.At("MetadataOperation").Reject("must be CREATE");
  }
  if (annotations.parameters.contains(catalog::kMetadataParameter)) {
    format.Reject("creates metadata, so it takes no metadata_location");
  }
  const std::optional<Json> input = request.Find("CreateIcebergTableInput");
  iceberg::TableDefinition definition =
      input ? ReadIcebergDefinition(*input) : DefinitionOfColumns(annotations.columns);
  if (const auto version = request.Optional<std::string>("Version")) definition.properties["format-version"] = *version;
  const auto location = input ? input->Optional<std::string>("Location") : LocationIn(call.body.Find("TableInput"));
  GlueWriter(call.catalog).CreateTable(call.caller, ReadTableName(call), std::move(definition), location, annotations);
}

void CreateTable(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"CatalogId", "DatabaseName", "Name", "TableInput", "OpenTableFormatInput"});
  const catalog::TableName name = ReadTableName(call);
  const std::optional<Json> input = call.body.Find("TableInput");
  if (input && (input->GetOr<std::string_view>("TableType") == "VIRTUAL_VIEW" || input->Find("ViewOriginalText"))) {
    Fail(Code::kNotImplemented, "CreateTable cannot make a VIRTUAL_VIEW: use Athena's CREATE VIEW");
  }
  const Annotations annotations = input ? ReadAnnotations(*input) : Annotations();
  const auto file = annotations.parameters.find(catalog::kMetadataParameter);
  const GlueWriter writer(call.catalog);
  if (const std::optional<Json> format = call.body.Find("OpenTableFormatInput")) {
    CreateWithMetadata(call, *format, annotations);
  } else if (file != annotations.parameters.end() && SaysIceberg(annotations, catalog::kTableTypeParameter)) {
    writer.RegisterTable(call.caller, name, file->second, annotations);
  } else if (!catalog::IsDefaultCatalog(name.bucket) && SaysIceberg(annotations, "format")) {
    // Without columns the client learns the warehouse first, and then writes the metadata itself.
    const auto& columns = annotations.columns;
    writer.CreateTable(call.caller, name, columns.empty() ? std::nullopt : std::optional(DefinitionOfColumns(columns)),
                       LocationIn(input), annotations);
  } else {
    Fail(Code::kNotImplemented,
         "Hive tables and other formats are not supported, only Iceberg: give OpenTableFormatInput, or the Parameters "
         "table_type=ICEBERG and metadata_location");
  }
}

void UpdateTable(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"CatalogId", "DatabaseName", "Name", "TableInput", "SkipArchive", "VersionId"});
  const Json input = call.body.At("TableInput");
  catalog::GlueUpdate update{.annotations = ReadAnnotations(input),
                             .view_text = input.Optional<std::string>("ViewOriginalText"),
                             .skips_archive = call.body.GetOr("SkipArchive", false)};
  if (const std::optional<Json> id = call.body.Find("VersionId")) update.version = ReadVersionId(*id);
  GlueWriter(call.catalog).UpdateTable(call.caller, ReadTableName(call), update);
}

void DeleteTable(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"CatalogId", "DatabaseName", "Name"});
  GlueWriter(call.catalog).DeleteTable(call.caller, call.Table(call.body.At("Name")));
}

void BatchDeleteTable(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogId", "DatabaseName", "TablesToDelete"});
  out.BeginArray("Errors");
  for (const Json& name : ReadBatch(call.body.At("TablesToDelete"))) {
    const auto error = TryChange(call, name.As<std::string>(), [&] {
      call.catalog.finder.Authorize(call.caller, call.Table(name), {"glue:BatchDeleteTable"});
      GlueWriter(call.catalog).DeleteTable(call.caller, call.Table(name));
    });
    if (error) out.BeginObject().Key("TableName").Raw(name.Print()).Key("ErrorDetail").Raw(*error).EndObject();
  }
  out.EndArray();
}

void DeleteTableVersion(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"CatalogId", "DatabaseName", "TableName", "VersionId"});
  GlueWriter(call.catalog)
      .DeleteVersion(call.caller, call.Table(call.body.At("TableName")), ReadVersionId(call.body.At("VersionId")),
                     "glue:DeleteTableVersion");
}

void BatchDeleteTableVersion(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogId", "DatabaseName", "TableName", "VersionIds"});
  constexpr std::string_view kAction = "glue:BatchDeleteTableVersion";
  const catalog::TableName name = call.Table(call.body.At("TableName"));
  call.reader().CheckTableExists(call.caller, name, kAction);
  out.BeginArray("Errors");
  for (const Json& id : ReadBatch(call.body.At("VersionIds"))) {
    const auto error = TryChange(call, id.As<std::string>(), [&] {
      GlueWriter(call.catalog).DeleteVersion(call.caller, name, ReadVersionId(id), kAction);
    });
    if (!error) continue;
    out.BeginObject().Member("TableName", name.name).Key("VersionId").Raw(id.Print());
    out.Key("ErrorDetail").Raw(*error).EndObject();
  }
  out.EndArray();
}

constexpr auto kOperations = std::to_array<Operation>({
    {"CreateTable", CreateTable},
    {"UpdateTable", UpdateTable},
    {"DeleteTable", DeleteTable},
    {"BatchDeleteTable", BatchDeleteTable},
    {"DeleteTableVersion", DeleteTableVersion},
    {"BatchDeleteTableVersion", BatchDeleteTableVersion},
});

}  // namespace

std::span<const Operation> TableWriteOperations() { return kOperations; }

}  // namespace firn::api::glue

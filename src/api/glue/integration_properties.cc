#include <array>

#include "api/glue/marker_pages.h"
#include "api/glue/operations.h"
#include "ingest/ingestion.h"

namespace firn::api::glue {
namespace {

using ingest::ResourceProperty;
using Listed = ingest::Properties::Listed;

std::string ResourceOf(const Call& call) { return call.body.Get<std::string>("ResourceArn"); }
std::string TableOf(const Call& call) { return json_rpc::BoundedText(call.body.At("TableName"), 1, 255); }

std::optional<std::string> RoleIn(const Json& request, std::string_view member) {
  const std::optional<Json> properties = request.Find(member);
  if (!properties) return std::nullopt;
  properties->AllowOnly({"RoleArn"});
  return properties->Optional<std::string>("RoleArn");
}

void WriteResource(const Call& call, const ResourceProperty& property, JsonWriter& out) {
  out.Member("ResourceArn", property.arn);
  out.Member("ResourcePropertyArn",
             ingest::ScopeOf(call.caller, "glue") + "integrationresourceproperty/" + property.id);
  if (property.source_role)
    out.BeginObject("SourceProcessingProperties").Member("RoleArn", property.source_role).EndObject();
  if (property.target_role)
    out.BeginObject("TargetProcessingProperties").Member("RoleArn", property.target_role).EndObject();
}

template <bool kIsNew>
void PutResource(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"ResourceArn", "SourceProcessingProperties", "TargetProcessingProperties"});
  const ResourceProperty given{.arn = ResourceOf(call),
                               .source_role = RoleIn(call.body, "SourceProcessingProperties"),
                               .target_role = RoleIn(call.body, "TargetProcessingProperties")};
  WriteResource(call, call.ingestion.properties.PutResource(call.caller, given, kIsNew), out);
}

void GetResource(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"ResourceArn"});
  WriteResource(call, call.ingestion.properties.GetResource(call.caller, ResourceOf(call)), out);
}

void DeleteResource(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"ResourceArn"});
  call.ingestion.properties.DeleteResource(call.caller, ResourceOf(call));
}

void ListResources(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"Marker", "MaxRecords", "Filters"});
  std::vector<ResourceProperty> all = call.ingestion.properties.ListResources(call.caller);
  const auto arn_of = [](const ResourceProperty& one) { return one.arn; };
  ApplyFilters<ResourceProperty>(call.body, {{"SourceArn", arn_of}, {"TargetArn", arn_of}}, all);
  const auto write = [&](const ResourceProperty& one, JsonWriter& into) { WriteResource(call, one, into); };
  WriteMarkedPage(call.body, "IntegrationResourcePropertyList", std::move(all), arn_of, write, out);
}

void WritePair(const ingest::TablePair& pair, JsonWriter& out) {
  out.Member("ResourceArn", pair.resource).Member("TableName", pair.name).BeginObject("TargetTableConfig");
  if (pair.settings) pair.settings->Write(out);
  out.Member("IntegrationArn", pair.owner).EndObject();
}

template <bool kIsNew>
void PutTable(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"ResourceArn", "TableName", "SourceTableConfig", "TargetTableConfig"});
  if (const auto source = call.body.Find("SourceTableConfig")) source->AllowOnly({});
  ingest::TablePair pair{ResourceOf(call), TableOf(call), ingest::TableSettings()};
  if (const auto target = call.body.Find("TargetTableConfig")) {
    pair.settings = ingest::TableSettings::Read(*target);
    pair.owner = target->Optional<std::string>("IntegrationArn");
  }
  call.ingestion.properties.PutTable(call.caller, pair, kIsNew);
}

void GetTable(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"ResourceArn", "TableName"});
  WritePair(call.ingestion.properties.GetTable(call.caller, ResourceOf(call), TableOf(call)), out);
}

void DeleteTable(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"ResourceArn", "TableName"});
  call.ingestion.properties.DeleteTable(call.caller, ResourceOf(call), TableOf(call));
}

void ListTables(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"Marker", "MaxRecords", "Filters"});
  std::vector<Listed> all = call.ingestion.properties.ListTables(call.caller);
  ApplyFilters<Listed>(call.body,
                       {{"SourceArn", [](const Listed& one) { return one.source_arn; }},
                        {"TargetArn", [](const Listed& one) { return one.pair.resource; }},
                        {"SourceTableName", [](const Listed& one) { return one.pair.name; }},
                        {"TargetTableName", [](const Listed& one) { return one.pair.TargetName(); }}},
                       all);
  WriteMarkedPage(
      call.body, "IntegrationTablePropertiesList", std::move(all),
      [](const Listed& one) { return one.pair.resource + '\1' + one.pair.name; },
      [](const Listed& one, JsonWriter& into) { WritePair(one.pair, into); }, out);
}

constexpr auto kOperations = std::to_array<Operation>({
    {"CreateIntegrationResourceProperty", PutResource<true>},
    {"UpdateIntegrationResourceProperty", PutResource<false>},
    {"GetIntegrationResourceProperty", GetResource},
    {"DeleteIntegrationResourceProperty", DeleteResource},
    {"ListIntegrationResourceProperties", ListResources},
    {"CreateIntegrationTableProperties", PutTable<true>},
    {"UpdateIntegrationTableProperties", PutTable<false>},
    {"GetIntegrationTableProperties", GetTable},
    {"DeleteIntegrationTableProperties", DeleteTable},
    {"ListIntegrationTableProperties", ListTables},
});

}  // namespace

std::span<const Operation> IntegrationPropertyOperations() { return kOperations; }

}  // namespace firn::api::glue

#include <array>

#include "api/glue/marker_pages.h"
#include "api/glue/operations.h"
#include "ingest/ingestion.h"

namespace firn::api::glue {
namespace {

using ingest::Described;

void WriteInbound(const Described& described, JsonWriter& out) {
  const ingest::Integration& integration = described.integration;
  out.Member("IntegrationArn", integration.arn).Member("SourceArn", integration.source_arn);
  out.Member("TargetArn", integration.target_arn).Member("Status", integration.status);
  json_rpc::WriteTime(out, "CreateTime", integration.created_at);
  integration.WriteConfig(out);
  out.BeginArray("Errors");
  if (integration.error)
    out.BeginObject().Member("ErrorCode", integration.status).Member("ErrorMessage", integration.error).EndObject();
  out.EndArray();
}

void Write(const Described& described, JsonWriter& out) {
  const ingest::Integration& integration = described.integration;
  WriteInbound(described, out);
  out.Member("IntegrationName", integration.name).Member("Description", integration.description);
  out.Member("DataFilter", integration.data_filter).BeginArray("Tags");
  for (const auto& [key, value] : described.tags)
    out.BeginObject().Member("key", key).Member("value", value).EndObject();
  out.EndArray();
}

std::string ArnOf(const Described& described) { return described.integration.arn; }

void Create(const Call& call, JsonWriter& out) {
  call.body.AllowOnly(
      {"IntegrationName", "SourceArn", "TargetArn", "Description", "DataFilter", "Tags", "IntegrationConfig"});
  StringMap tags;
  for (const Json& tag : call.body.ItemsOf("Tags")) tags[tag.Get<std::string>("key")] = tag.GetOr<std::string>("value");
  Write(call.ingestion.integrations.Create(call.caller, call.body, tags), out);
}

void Modify(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"IntegrationIdentifier", "IntegrationName", "Description", "DataFilter", "IntegrationConfig"});
  Write(call.ingestion.integrations.Modify(call.caller, call.body.Get<std::string>("IntegrationIdentifier"), call.body),
        out);
}

void Delete(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"IntegrationIdentifier"});
  Write(call.ingestion.integrations.Delete(call.caller, call.body.Get<std::string>("IntegrationIdentifier")), out);
}

void Describe(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"IntegrationIdentifier", "Marker", "MaxRecords", "Filters"});
  std::vector<Described> all = call.ingestion.integrations.Describe(
      call.caller, "glue:DescribeIntegrations", call.body.Optional<std::string>("IntegrationIdentifier"));
  ApplyFilters<Described>(call.body,
                          {{"Status", [](const Described& one) { return one.integration.status; }},
                           {"IntegrationName", [](const Described& one) { return one.integration.name; }},
                           {"SourceArn", [](const Described& one) { return one.integration.source_arn; }}},
                          all);
  WriteMarkedPage(call.body, "Integrations", std::move(all), ArnOf, Write, out);
}

void DescribeInbound(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"IntegrationArn", "TargetArn", "Marker", "MaxRecords"});
  std::vector<Described> all = call.ingestion.integrations.Describe(call.caller, "glue:DescribeInboundIntegrations",
                                                                    call.body.Optional<std::string>("IntegrationArn"));
  if (const auto target = call.body.Optional<std::string>("TargetArn")) {
    std::erase_if(all, [&](const Described& one) { return one.integration.target_arn != *target; });
  }
  WriteMarkedPage(call.body, "InboundIntegrations", std::move(all), ArnOf, WriteInbound, out);
}

constexpr auto kOperations = std::to_array<Operation>({
    {"CreateIntegration", Create},
    {"ModifyIntegration", Modify},
    {"DeleteIntegration", Delete},
    {"DescribeIntegrations", Describe},
    {"DescribeInboundIntegrations", DescribeInbound},
});

}  // namespace

std::span<const Operation> IntegrationOperations() { return kOperations; }

}  // namespace firn::api::glue

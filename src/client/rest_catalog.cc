#include "client/rest_catalog.h"

#include <array>

#include "iceberg/codec/change_json.h"
#include "iceberg/codec/layout_json.h"
#include "iceberg/codec/schema_json.h"
#include "iceberg/codec/table_json.h"
#include "platform/base/encoding.h"
#include "platform/base/random.h"

namespace firn::client {
namespace {

constexpr std::string_view kService = "s3tables";

constexpr auto kErrorTypes = std::to_array<std::pair<std::string_view, Code>>({
    {"NoSuchWarehouseException", Code::kNoSuchBucket},
    {"NoSuchNamespaceException", Code::kNoSuchNamespace},
    {"NoSuchTableException", Code::kNoSuchTable},
    {"AlreadyExistsException", Code::kAlreadyExists},
    {"CommitFailedException", Code::kConflict},
});

Error RefusalIn(const http::Reply& reply) {
  try {
    const JsonDocument document(reply.body);
    const Json error = document.root().At("error");
    Code code = CodeOfStatus(reply.status);
    for (const auto& [type, meaning] : kErrorTypes) {
      if (type == error.Get<std::string_view>("type")) code = meaning;
    }
    return {code, error.Get<std::string>("message")};
  } catch (const Error&) {
    return {CodeOfStatus(reply.status),
            fmt::format("the endpoint answered with HTTP status {}, and not as an Iceberg catalog", reply.status)};
  }
}

iceberg::TableMetadata MetadataIn(const http::Reply& reply) {
  if (!reply.ok()) throw RefusalIn(reply);
  try {
    const JsonDocument document(reply.body);
    return iceberg::ReadTableMetadata(document.root().At("metadata"));
  } catch (const Error& error) {
    throw error.Within("the server's reply is not a table's metadata", Code::kInternal);
  }
}

http::Request NewRequest(std::string method, const TablePath& table, std::string_view resource) {
  std::string levels = table.space;
  std::ranges::replace(levels, '.', '\x1F');
  http::Request request{.method = std::move(method),
                        .path = fmt::format("/iceberg/v1/{}/namespaces/{}/{}", PercentEncode(table.bucket),
                                            PercentEncode(levels), resource)};
  if (request.method == "POST") {
    request.headers.Add("content-type", "application/json");
    request.headers.Add("idempotency-key", NewUuid());
  }
  return request;
}

std::string ResourceOf(const TablePath& table) { return "tables/" + PercentEncode(table.name); }

}  // namespace

iceberg::TableMetadata RestCatalog::Load(const TablePath& table) const {
  return MetadataIn(endpoint_.Ask(kService, NewRequest("GET", table, ResourceOf(table))));
}

iceberg::TableMetadata RestCatalog::Stage(const TablePath& table, const iceberg::TableDefinition& definition) const {
  JsonWriter out;
  out.BeginObject().Member("name", table.name).Member("stage-create", true).Member("properties", definition.properties);
  iceberg::WriteSchema(out.Key("schema"), definition.schema);
  iceberg::WriteSpec(out.Key("partition-spec"), definition.spec);
  iceberg::WriteSortOrder(out.Key("write-order"), definition.order);
  return MetadataIn(endpoint_.Ask(kService, NewRequest("POST", table, "tables"), out.EndObject().TakeText()));
}

iceberg::TableMetadata RestCatalog::Commit(const TablePath& table, const iceberg::Change& change) const {
  return Change(table, ResourceOf(table), iceberg::PrintChange(change));
}

void RestCatalog::Register(const TablePath& table, const std::string& metadata_location) const {
  JsonWriter out;
  out.BeginObject().Member("name", table.name).Member("metadata-location", metadata_location);
  Change(table, "register", out.EndObject().TakeText());
}

iceberg::TableMetadata RestCatalog::Change(const TablePath& table, std::string_view resource,
                                           std::string_view body) const {
  try {
    const http::Reply reply = endpoint_.Send(kService, NewRequest("POST", table, resource), body);
    try {
      return MetadataIn(reply);
    } catch (const Error& error) {
      // The refusal of a second attempt may be the very effect of the first, if something on the way dropped the key.
      const bool refused = !reply.resent && ((reply.status >= 300 && reply.status < 500) || reply.status == 507);
      throw Error(refused ? error.code() : Code::kOutcomeUnknown, error.what());
    }
  } catch (const Error& error) {
    if (error.code() != Code::kOutcomeUnknown) throw;
    throw error.Within(fmt::format("the change to {} may or may not have landed", table.ToString()));
  }
}

}  // namespace firn::client

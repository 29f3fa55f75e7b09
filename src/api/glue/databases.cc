#include <array>

#include "api/glue/operations.h"
#include "catalog/glue/glue_writer.h"

namespace firn::api::glue {
namespace {

struct PropertyMember {
  std::string_view member;
  std::string_view property;
  size_t most_characters;
};

constexpr auto kPropertyMembers = std::to_array<PropertyMember>(
    {{"Description", catalog::kCommentProperty, 2048}, {"LocationUri", catalog::kLocationProperty, 1024}});

StringMap ReadProperties(const Json& input) {
  input.AllowOnly({"Name", "Description", "LocationUri", "Parameters"});
  auto properties = input.GetOr<StringMap>("Parameters");
  for (const auto& [member, property, most_characters] : kPropertyMembers) {
    const std::optional<Json> given = input.Find(member);
    if (given) properties[std::string(property)] = json_rpc::BoundedText(*given, 0, most_characters);
  }
  return properties;
}

void WriteDatabase(JsonWriter& out, const catalog::BucketName& bucket, catalog::NamespaceRecord database) {
  out.BeginObject().Member("Name", database.name).Member("CatalogId", catalog::CatalogId(bucket));
  for (const PropertyMember& one : kPropertyMembers) {
    const auto found = database.properties.extract(std::string(one.property));
    if (found) out.Member(one.member, found.mapped());
  }
  json_rpc::WriteTime(out.Member("Parameters", database.properties), "CreateTime", database.created_at);
  if (!catalog::IsDefaultCatalog(bucket)) {
    out.BeginObject("FederatedDatabase").Member("Identifier", bucket.Arn());
    out.Member("ConnectionName", kS3TablesConnection).Member("ConnectionType", kS3TablesConnection).EndObject();
  }
  out.EndObject();
}

void CreateDatabase(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"CatalogId", "DatabaseInput"});
  const Json input = call.body.At("DatabaseInput");
  catalog::GlueWriter(call.catalog)
      .CreateDatabase(call.caller, call.Bucket(), ReadName(input.At("Name")), ReadProperties(input));
}

void GetDatabase(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogId", "Name"});
  const catalog::BucketName bucket = call.Bucket();
  WriteDatabase(out.Key("Database"), bucket,
                call.reader().GetDatabase(call.caller, bucket, ReadName(call.body.At("Name"))));
}

// Nothing is shared between accounts, and a reply may hold more attributes than were asked for.
void GetDatabases(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogId", "NextToken", "MaxResults", "ResourceShareType", "AttributesToGet"});
  if (call.body.GetOr<std::string_view>("ResourceShareType", "ALL") != "ALL") {
    call.body.At("ResourceShareType").Reject("can only be ALL");
  }
  const catalog::BucketName bucket = call.Bucket();
  const auto page = call.reader().ListDatabases(call.caller, bucket, call.Paging(100));
  out.BeginArray("DatabaseList");
  for (const catalog::NamespaceRecord& database : page.items) WriteDatabase(out, bucket, database);
  out.EndArray().Member("NextToken", page.next_token);
}

void UpdateDatabase(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"CatalogId", "Name", "DatabaseInput"});
  const std::string name = ReadName(call.body.At("Name"));
  const Json input = call.body.At("DatabaseInput");
  if (ReadName(input.At("Name")) != name) input.At("Name").Reject("must be the same: a database cannot be renamed");
  catalog::GlueWriter(call.catalog).UpdateDatabase(call.caller, call.Bucket(), name, ReadProperties(input));
}

void DeleteDatabase(const Call& call, JsonWriter& /*out*/) {
  call.body.AllowOnly({"CatalogId", "Name"});
  catalog::GlueWriter(call.catalog).DeleteDatabase(call.caller, call.Bucket(), ReadName(call.body.At("Name")));
}

constexpr auto kOperations = std::to_array<Operation>({
    {"CreateDatabase", CreateDatabase},
    {"GetDatabase", GetDatabase},
    {"GetDatabases", GetDatabases},
    {"UpdateDatabase", UpdateDatabase},
    {"DeleteDatabase", DeleteDatabase},
});

}  // namespace

std::span<const Operation> DatabaseOperations() { return kOperations; }

}  // namespace firn::api::glue

#include "api/s3tables/operations.h"

#include "access/policy/request_keys.h"
#include "api/parameters.h"

namespace firn::api::s3tables {

std::string Call::Namespace() const {
  catalog::CheckNamespaceName(path.Get("namespace"));
  return std::string(path.Get("namespace"));
}

catalog::TableName Call::Table() const { return CheckedTableName(Bucket(), path.Get("namespace"), path.Get("name")); }

catalog::TableName Call::OwnTable() const {
  return {{caller.account, region, std::string(path.Get("bucket"))},
          std::string(path.Get("namespace")),
          std::string(path.Get("name"))};
}

catalog::PageRequest Call::Paging(std::string_view limit_parameter) const {
  return {.prefix = std::string(query.Get("prefix")),
          .token = std::string(query.Get("continuationToken")),
          .limit = static_cast<size_t>(IntegerParameter(query, limit_parameter, 1000, 1, 1000))};
}

access::Caller Call::CallerWithSettings() const {
  access::Caller asking = access::policy::SettingTags(caller, body.GetOr<StringMap>("tags"));
  const auto note = [&](const char* key, std::string_view setting, std::string_view member) {
    const std::optional<Json> configuration = body.Find(setting);
    const std::optional<Json> value = configuration ? configuration->Find(member) : std::nullopt;
    if (value) asking.facts[key] = {value->As<std::string>()};
  };
  note("s3tables:SSEAlgorithm", "encryptionConfiguration", "sseAlgorithm");
  note("s3tables:KMSKeyArn", "encryptionConfiguration", "kmsKeyArn");
  note("s3tables:StorageClass", "storageClassConfiguration", "storageClass");
  return asking;
}

catalog::TableName CheckedTableName(catalog::BucketName bucket, std::string_view space, std::string_view name) {
  catalog::CheckNamespaceName(space);
  catalog::CheckTableName(name);
  return {std::move(bucket), std::string(space), std::string(name)};
}

http::Response Reply(JsonWriter& out) { return http::JsonResponse(out.EndObject().TakeRope()); }

}  // namespace firn::api::s3tables

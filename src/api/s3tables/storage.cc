#include "maintenance/storage/storage.h"

#include <array>

#include "api/s3tables/operations.h"

namespace firn::api::s3tables {
namespace {

constexpr std::string_view kStorageClass = "storageClassConfiguration";
constexpr std::string_view kEncryption = "encryptionConfiguration";

Json OnlyMember(const Call& call, std::string_view name) {
  call.body.AllowOnly({name});
  return call.body.At(name);
}

http::Response StorageClassReply(const std::string& name) {
  return Reply(JsonWriter().BeginObject().BeginObject(kStorageClass).Member("storageClass", name).EndObject());
}

http::Response EncryptionReply(const std::string& json) {
  return Reply(JsonWriter().BeginObject().Key(kEncryption).Raw(json));
}

http::Response GetBucketClass(const Call& call) {
  return StorageClassReply(call.storage.settings().StorageClass(call.caller, call.Bucket()));
}

http::Response GetTableClass(const Call& call) {
  return StorageClassReply(call.storage.settings().StorageClass(call.caller, call.Table()));
}

http::Response PutBucketClass(const Call& call) {
  call.storage.settings().PutStorageClass(call.CallerWithSettings(), call.Bucket(), OnlyMember(call, kStorageClass));
  return http::EmptyResponse(200);
}

http::Response GetBucketEncryption(const Call& call) {
  return EncryptionReply(call.storage.settings().Encryption(call.caller, call.Bucket()));
}

http::Response GetTableEncryption(const Call& call) {
  return EncryptionReply(call.storage.settings().Encryption(call.caller, call.Table()));
}

http::Response PutBucketEncryption(const Call& call) {
  call.storage.settings().PutEncryption(call.CallerWithSettings(), call.Bucket(), OnlyMember(call, kEncryption));
  return http::EmptyResponse(200);
}

http::Response DeleteBucketEncryption(const Call& call) {
  call.storage.settings().DeleteEncryption(call.caller, call.Bucket());
  return http::EmptyResponse(204);
}

http::Response GetMetrics(const Call& call) {
  const std::string id = call.storage.settings().Metrics(call.caller, call.Bucket());
  return Reply(JsonWriter().BeginObject().Member("tableBucketARN", call.Bucket().Arn()).Member("id", id));
}

http::Response PutMetrics(const Call& call) {
  call.body.AllowOnly({});
  call.storage.settings().PutMetrics(call.caller, call.Bucket());
  return http::EmptyResponse(204);
}

http::Response DeleteMetrics(const Call& call) {
  call.storage.settings().DeleteMetrics(call.caller, call.Bucket());
  return http::EmptyResponse(204);
}

constexpr auto kRoutes = std::to_array<Route>({
    {"GetTableBucketStorageClass", "GET", "/buckets/{bucket}/storage-class", GetBucketClass},
    {"PutTableBucketStorageClass", "PUT", "/buckets/{bucket}/storage-class", PutBucketClass},
    {"GetTableStorageClass", "GET", "/tables/{bucket}/{namespace}/{name}/storage-class", GetTableClass},
    {"GetTableBucketEncryption", "GET", "/buckets/{bucket}/encryption", GetBucketEncryption},
    {"PutTableBucketEncryption", "PUT", "/buckets/{bucket}/encryption", PutBucketEncryption},
    {"DeleteTableBucketEncryption", "DELETE", "/buckets/{bucket}/encryption", DeleteBucketEncryption},
    {"GetTableEncryption", "GET", "/tables/{bucket}/{namespace}/{name}/encryption", GetTableEncryption},
    {"GetTableBucketMetricsConfiguration", "GET", "/buckets/{bucket}/metrics", GetMetrics},
    {"PutTableBucketMetricsConfiguration", "PUT", "/buckets/{bucket}/metrics", PutMetrics},
    {"DeleteTableBucketMetricsConfiguration", "DELETE", "/buckets/{bucket}/metrics", DeleteMetrics},
});

}  // namespace

std::span<const Route> StorageRoutes() { return kRoutes; }

}  // namespace firn::api::s3tables

#pragma once

#include <span>

#include "maintenance/maintenance.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"
#include "platform/http/message.h"

namespace firn::maintenance {
class Storage;
}

namespace firn::replication {
class Replication;
}

namespace firn::ingest {
struct Ingestion;
}

namespace firn::api::s3tables {

struct BodyStream {
  Source* source;
  std::optional<uint64_t> bytes;
};

struct Call {
  catalog::Catalog& catalog;
  maintenance::Maintenance& maintenance;
  maintenance::Storage& storage;
  replication::Replication& replication;
  const ingest::Ingestion& ingestion;
  const access::Caller& caller;
  const std::string& region;
  const http::Fields& path;
  const http::Fields& query;
  Json body;
  BodyStream content;  // In place of `body`, for the operation that takes a file.

  catalog::BucketName Bucket() const { return catalog::BucketName::FromArn(path.Get("bucket")); }
  std::string Namespace() const;
  catalog::TableName Table() const;
  // Firn's own operations name a bucket of the caller's account and region by its name alone.
  catalog::TableName OwnTable() const;
  catalog::PageRequest Paging(std::string_view limit_parameter) const;
  // The caller, with the condition keys for the tags, encryption and storage class that the body sets.
  access::Caller CallerWithSettings() const;
};

// Checks the names, since this API answers 400 to a bad one even when it is only looked up.
catalog::TableName CheckedTableName(catalog::BucketName bucket, std::string_view space, std::string_view name);

// Ends the object.
http::Response Reply(JsonWriter& out);

struct Route {
  std::string_view operation;
  std::string_view method;
  std::string_view path;
  http::Response (*handle)(const Call&) = nullptr;  // Null: not implemented.
  std::string_view parameters;                      // Of the query, with spaces between.
};

std::span<const Route> BucketRoutes();
std::span<const Route> ExtensionRoutes();
std::span<const Route> FileRoutes();
std::span<const Route> MaintenanceRoutes();
std::span<const Route> NamespaceRoutes();
std::span<const Route> OverviewRoutes();
std::span<const Route> PolicyRoutes();
std::span<const Route> ReplicationRoutes();
std::span<const Route> StorageRoutes();
std::span<const Route> TableRoutes();
std::span<const Route> TagRoutes();
std::span<const Route> UnimplementedRoutes();

}  // namespace firn::api::s3tables

#pragma once

#include <string>

#include "api/iceberg_rest/operations.h"
#include "api/iceberg_rest/service.h"

// Vended credentials, and the settings with which a client reaches Firn's S3 API.
namespace firn::api::iceberg_rest {

StringMap StorageSettings(const Call& call);

// Whether the client asks for keys, and the server vends them.
bool Vends(const Call& call);

// A LoadTableResult, with keys to the table's warehouse if Vends. A table without a location is a staged one.
http::Response TableReply(const Call& call, const catalog::TableName& name, const std::string& warehouse,
                          const std::string& location, const Rope& metadata);

// The warehouse of the table in the path, which the caller may load, or of the staged one that the query names.
std::string AskedWarehouse(const Call& call);

http::Response LoadCredentials(const Call& call);

}  // namespace firn::api::iceberg_rest

#pragma once

#include <span>

#include "api/json_rpc.h"
#include "catalog/default_catalog.h"
#include "catalog/grants/grant_rows.h"

namespace firn::catalog {
struct Catalog;
}

namespace firn::api::lakeformation {

inline constexpr std::string_view kInternalError = "InternalServiceException";

struct Call {
  catalog::Catalog& catalog;
  const access::Caller& caller;
  const std::string& region;
  Json body;

  // The catalog in that member of the object; or else the request's CatalogId; or else the caller's default catalog.
  catalog::BucketName CatalogIn(const Json& object, std::string_view key = "CatalogId") const;
  catalog::PageRequest Paging() const;
};

using Operation = json_rpc::Operation<Call>;

std::span<const Operation> PermissionOperations();
std::span<const Operation> FilterOperations();
std::span<const Operation> SettingOperations();

std::string_view ErrorName(Code code);

// The shapes that operations share.
struct Resource {
  catalog::grants::Target target;
  catalog::grants::ColumnNames columns;
};

Resource ReadResource(const Call& call, const Json& resource);
void WriteResource(JsonWriter& out, const catalog::grants::Target& target, const catalog::grants::ColumnNames& columns);
catalog::grants::Target ReadTable(const Call& call, const Json& table);
std::string ReadPrincipal(const Json& principal);
void WritePrincipal(JsonWriter& out, std::string_view arn);

// Each reads or writes members of an object.
catalog::grants::Target ReadFilterName(const Call& call, const Json& object);
void WriteFilterName(JsonWriter& out, const catalog::TableName& table, const std::string& name);
catalog::grants::ColumnNames ReadColumns(const Json& object);
void WriteColumns(JsonWriter& out, const catalog::grants::ColumnNames& columns);

}  // namespace firn::api::lakeformation

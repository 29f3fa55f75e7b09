#pragma once

#include <functional>
#include <span>

#include "api/json_rpc.h"
#include "catalog/default_catalog.h"
#include "catalog/glue/glue_reader.h"

namespace firn::ingest {
struct Ingestion;
}

namespace firn::api::glue {

// By this clients know a table bucket's catalog and databases.
inline constexpr std::string_view kS3TablesConnection = "aws:s3tables";

struct Call {
  catalog::Catalog& catalog;
  const ingest::Ingestion& ingestion;
  const access::Caller& caller;
  const std::string& region;
  Json body;

  catalog::GlueReader reader() const { return catalog::GlueReader(catalog); }
  // That of CatalogId, or else the caller's default catalog.
  catalog::BucketName Bucket() const;
  // In the database of DatabaseName.
  catalog::TableName Table(const Json& name) const;
  catalog::PageRequest Paging(int64_t most) const;
};

using Operation = json_rpc::Operation<Call>;

std::span<const Operation> CatalogOperations();
std::span<const Operation> DatabaseOperations();
std::span<const Operation> TableReadOperations();
std::span<const Operation> TableWriteOperations();
std::span<const Operation> OptimizerOperations();
std::span<const Operation> PolicyOperations();
std::span<const Operation> ConnectionOperations();
std::span<const Operation> IntegrationOperations();
std::span<const Operation> IntegrationPropertyOperations();

// Glue folds the names of databases and tables to lower case.
std::string ReadName(const Json& name);
int64_t ReadVersionId(const Json& id);

// For an entry of a batch: does the work, and returns the ErrorDetail if the entry is at fault.
std::optional<std::string> TryEntry(const std::function<void()>& work);

}  // namespace firn::api::glue

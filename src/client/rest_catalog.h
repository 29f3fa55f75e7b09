#pragma once

#include <string>

#include "client/endpoint.h"
#include "client/session.h"

namespace firn::client {

// The calls of Iceberg REST that a session makes. Thread-safe.
//
// Changes carry an idempotency key, so that resending one cannot apply it twice. One that may have landed fails only
// with kOutcomeUnknown.
class RestCatalog {
 public:
  explicit RestCatalog(const Endpoint& endpoint) : endpoint_(endpoint) {}

  iceberg::TableMetadata Load(const TablePath& table) const;
  iceberg::TableMetadata Stage(const TablePath& table, const iceberg::TableDefinition& definition) const;
  iceberg::TableMetadata Commit(const TablePath& table, const iceberg::Change& change) const;
  void Register(const TablePath& table, const std::string& metadata_location) const;

 private:
  iceberg::TableMetadata Change(const TablePath& table, std::string_view resource, std::string_view body) const;

  const Endpoint& endpoint_;
};

}  // namespace firn::client

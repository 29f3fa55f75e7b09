#pragma once

#include "api/json_rpc.h"

namespace firn::catalog {
struct Catalog;
}

namespace firn::ingest {
struct Ingestion;
}

namespace firn::api::glue {

// The Glue Data Catalog, and zero-ETL integrations.
class Service final : public json_rpc::Service {
 public:
  Service(catalog::Catalog& catalog, const ingest::Ingestion& ingestion, Reception& reception)
      : json_rpc::Service(reception, "AWSGlue"), catalog_(catalog), ingestion_(ingestion) {}

  std::string_view name() const override { return "glue"; }
  std::vector<std::string_view> Operations() const override;

 private:
  void Perform(const json_rpc::Request& request, Trace& trace, JsonWriter& out) override;
  std::string_view ErrorType(std::string_view operation, Code code) const override;

  catalog::Catalog& catalog_;
  const ingest::Ingestion& ingestion_;
};

}  // namespace firn::api::glue

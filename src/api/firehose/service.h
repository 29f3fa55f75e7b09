#pragma once

#include "api/json_rpc.h"

namespace firn::ingest {
struct Ingestion;
}

namespace firn::api::firehose {

// Amazon Data Firehose, with Iceberg tables as the one kind of destination.
class Service final : public json_rpc::Service {
 public:
  Service(ingest::Ingestion& ingestion, Reception& reception)
      : json_rpc::Service(reception, "Firehose_20150804"), ingestion_(ingestion) {}

  std::string_view name() const override { return "firehose"; }
  std::vector<std::string_view> Operations() const override;

 private:
  void Perform(const json_rpc::Request& request, Trace& trace, JsonWriter& out) override;
  std::string_view ErrorType(std::string_view operation, Code code) const override;

  ingest::Ingestion& ingestion_;
};

}  // namespace firn::api::firehose

#pragma once

#include "api/reception.h"

namespace firn::catalog {
struct Catalog;
}

namespace firn::maintenance {
class Maintenance;
class Storage;
}  // namespace firn::maintenance

namespace firn::replication {
class Replication;
}

namespace firn::ingest {
struct Ingestion;
}

namespace firn::api::s3tables {

// The S3 Tables API. It also turns away requests that are signed for a service that Firn does not have.
class Service final : public Protocol {
 public:
  Service(catalog::Catalog& catalog, maintenance::Maintenance& maintenance, maintenance::Storage& storage,
          replication::Replication& replication, const ingest::Ingestion& ingestion, Reception& reception)
      : catalog_(catalog),
        maintenance_(maintenance),
        storage_(storage),
        replication_(replication),
        ingestion_(ingestion),
        reception_(reception) {}

  std::string_view name() const override { return "s3tables"; }
  std::vector<std::string_view> Operations() const override;
  http::Response Handle(const http::Request& request, Trace& trace) override;
  http::Response Refuse(const http::Request& request, const Error& error) const override;

 private:
  catalog::Catalog& catalog_;
  maintenance::Maintenance& maintenance_;
  maintenance::Storage& storage_;
  replication::Replication& replication_;
  const ingest::Ingestion& ingestion_;
  Reception& reception_;
};

}  // namespace firn::api::s3tables

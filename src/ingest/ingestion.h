#pragma once

#include "ingest/firehose/streams.h"
#include "ingest/integrations/connections.h"
#include "ingest/integrations/integrations.h"
#include "ingest/integrations/properties.h"

namespace firn::ingest {

// Ingestion's parts, wired together. Its jobs begin at once, so all of the catalog's followers must have been added.
struct Ingestion {
  Ingestion(catalog::Catalog& catalog, const access::Vault& vault, Options settings)
      : options(std::move(settings)), context{catalog, vault, options, meters} {}

  // For good. What is not committed is read from the sources again.
  void Stop() {
    integration_jobs.runner().Stop();
    delivery_jobs.runner().Stop();
  }

  const Options options;
  Meters meters;
  const Context context;
  IntegrationJobs integration_jobs{context};
  firehose::DeliveryJobs delivery_jobs{context};

  // The operations, each of which takes its caller.
  const Connections connections{context};
  const Properties properties{context};
  const Integrations integrations{context, integration_jobs};
  const firehose::Streams streams{context, delivery_jobs};
};

}  // namespace firn::ingest

#pragma once

#include "ingest/context.h"
#include "ingest/integrations/integration.h"

// Who may connect a source to a target. Each fails, naming what is missing.
namespace firn::ingest {

// The caller must have the right to the source, and the catalog's policy must let them create integrations into it.
void CheckMayIntegrate(const Context& context, const access::Caller& caller, const Integration& integration);

// The target's role, as whom the integration works. The catalog's policy must let Glue in, and if the source has a
// role, that must have the right to it.
access::Caller AssumeTargetRole(const Context& context, const Integration& integration);

}  // namespace firn::ingest

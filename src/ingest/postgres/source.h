#pragma once

#include <memory>

#include "ingest/integrations/source.h"

namespace firn::ingest::postgres {

std::unique_ptr<SourceKind> NewSource(const Context& context);

}  // namespace firn::ingest::postgres

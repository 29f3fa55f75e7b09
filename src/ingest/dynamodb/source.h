#pragma once

#include <memory>

#include "ingest/integrations/source.h"

namespace firn::ingest::dynamodb {

std::unique_ptr<SourceKind> NewSource(const Context& context);

}  // namespace firn::ingest::dynamodb

#include "maintenance/outcome.h"

#include <algorithm>

namespace firn::maintenance {

void Outcome::ComeBackBy(Instant at) { again_at = std::min(at, again_at.value_or(at)); }

}  // namespace firn::maintenance

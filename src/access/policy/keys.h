#pragma once

#include <string_view>

namespace firn::access::policy {

// Whether Firn gives requests this condition key wherever AWS does. A condition on any other would never see a value,
// so a Deny with it would protect nothing. The key is in any case.
bool IsSuppliedKey(std::string_view key);

// Whether Firn checks actions of this service, such as "s3tables". The name is in lower case.
bool IsServedService(std::string_view service);

}  // namespace firn::access::policy

#pragma once

#include "api/iceberg_rest/operations.h"

namespace firn::api::iceberg_rest {

// Remote signing. A read, a new file or a part is signed for the store itself, if clients can reach one. Anything else,
// such as a delete or an overwrite, is signed for Firn's own S3 API, whose rules then decide.
http::Response SignRequest(const Call& call);

}  // namespace firn::api::iceberg_rest

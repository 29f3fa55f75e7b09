#pragma once

#include "platform/http/message.h"

namespace firn::api::iceberg_rest {

// The specification's error, whose type is the name of the Java exception that clients raise for it.
http::Response ErrorResponse(const http::Request& request, const Error& error);

}  // namespace firn::api::iceberg_rest

#pragma once

#include "api/reception.h"

// OAuth2 tokens, for clients that cannot sign. The client id is an access key id, and its secret the key's.
namespace firn::api::iceberg_rest {

inline constexpr std::string_view kTokenPath = "/iceberg/v1/oauth/tokens";

http::Response GetToken(Reception& reception, const http::Request& request, Trace& trace);
http::Response RefuseToken(const Error& error);

}  // namespace firn::api::iceberg_rest

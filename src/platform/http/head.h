#pragma once

#include <string>

#include "platform/http/buffered_source.h"
#include "platform/http/message.h"

// The first lines of a message, on the wire.
namespace firn::http {

inline constexpr size_t kMaxHeadBytes = 64 << 10;

// Fills in the request's method, target, headers and length, and returns whether the client would send another on
// this connection. On failure the request holds what was understood so far, which decides the refusal's shape.
bool ReadRequestHead(BufferedSource& input, Request& request);

std::string PrintResponseHead(const Response& response, bool keep_alive);

}  // namespace firn::http

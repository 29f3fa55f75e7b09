#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/http/message.h"

namespace firn::http {

// Fails with kMalformed on a broken escape.
std::string DecodePath(std::string_view encoded);

// Splits first and decodes after, so an escaped slash stays inside its segment. A final slash is ignored.
std::vector<std::string> PathSegments(std::string_view path);

// Matches a pattern such as "/tables/{bucket}", and returns the segments in braces by name.
std::optional<Fields> MatchPath(std::string_view pattern, const std::vector<std::string>& segments);

}  // namespace firn::http

#pragma once

#include <string_view>

#include "platform/http/message.h"

namespace firn::api {

// Fails with kInvalid unless the parameter is absent or a whole number in the range.
int64_t IntegerParameter(const http::Fields& query, std::string_view name, int64_t fallback, int64_t lowest,
                         int64_t highest);

// In any letter case, since PyIceberg sends "True".
bool FlagParameter(const http::Fields& query, std::string_view name);

std::optional<std::string> TextParameter(const http::Fields& query, std::string_view name);

// The first parameter that is neither among `known`, a list with spaces between, nor one that signers and SDKs add.
std::optional<std::string> UnknownParameter(const http::Fields& query, std::string_view known);

// Whether a header such as If-None-Match, which may hold a list or "*", names this ETag. Quotes are optional.
bool NamesEtag(std::string_view header, std::string_view etag);
std::string_view Unquote(std::string_view etag);
inline std::string Quote(const std::string& etag) { return '"' + etag + '"'; }

}  // namespace firn::api

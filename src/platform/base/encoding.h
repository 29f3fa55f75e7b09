#pragma once

#include <optional>
#include <string>
#include <string_view>

// Bytes as text. Decoders return nothing for text that is not in their form.
namespace firn {

std::string ToHex(std::string_view bytes);
std::optional<std::string> FromHex(std::string_view text);

std::string ToBase64(std::string_view bytes);
std::optional<std::string> FromBase64(std::string_view text);

// Escapes all but RFC 3986's unreserved characters and those in `keep`.
std::string PercentEncode(std::string_view bytes, std::string_view keep = {});
std::optional<std::string> PercentDecode(std::string_view text);

}  // namespace firn

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Unpredictable values, fit for secrets. Thread-safe.
namespace firn {

std::string RandomBytes(size_t count);
std::string RandomText(size_t length, std::string_view alphabet);

// Version 4, in the usual lower-case form.
std::string NewUuid();
std::string FormatUuid(std::string_view sixteen_bytes);
bool IsUuid(std::string_view text);

}  // namespace firn

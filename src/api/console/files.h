#pragma once

#include <span>
#include <string_view>

#include "platform/http/message.h"

namespace firn::api::console {

struct File {
  std::string_view path;  // Beneath /console/.
  std::string_view content;
};

// The built console. cmake/embed_console.cmake writes this function.
std::span<const File> EmbeddedFiles();

// A script, style or image; for any other path the page, which finds its view from the URL.
http::Response ServeFile(std::string_view path);

}  // namespace firn::api::console

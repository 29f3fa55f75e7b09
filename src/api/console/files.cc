#include "api/console/files.h"

#include <algorithm>

#include "platform/base/encoding.h"
#include "platform/base/random.h"
#include "platform/base/text.h"

namespace firn::api::console {
namespace {

constexpr std::string_view kNoncePlace = "NONCE_GOES_HERE";  // See console/vite.config.ts.
constexpr std::string_view kPolicy =
    "default-src 'none'; script-src 'nonce-{0}'; style-src 'nonce-{0}'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

const File& Require(std::string_view path) {
  const std::span<const File> files = EmbeddedFiles();
  const auto found = std::ranges::find(files, path, &File::path);
  if (found == files.end()) Fail(Code::kNoSuchObject, "the console has no file {}", Excerpt(path));
  return *found;
}

std::string TypeOf(std::string_view path) {
  if (path.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (path.ends_with(".css")) return "text/css; charset=utf-8";
  return path.ends_with(".svg") ? "image/svg+xml" : "text/plain; charset=utf-8";
}

http::Response Page() {
  const std::string nonce = ToHex(RandomBytes(16));
  std::string page(Require("index.html").content);
  for (size_t at = 0; (at = page.find(kNoncePlace, at)) != std::string::npos;)
    page.replace(at, kNoncePlace.size(), nonce);
  http::Response response{.body = std::move(page)};
  response.headers.Add("Content-Type", "text/html; charset=utf-8");
  response.headers.Add("Content-Security-Policy", fmt::format(kPolicy, nonce));
  response.headers.Add("Cross-Origin-Opener-Policy", "same-origin");
  response.headers.Add("Referrer-Policy", "no-referrer");
  return response;
}

}  // namespace

http::Response ServeFile(std::string_view path) {
  if (!path.starts_with("assets/")) return Page();
  http::Response response{.body = std::string(Require(path).content)};
  response.headers.Add("Content-Type", TypeOf(path));
  response.headers.Add("Cache-Control", "max-age=31536000, immutable");  // Its name holds its hash.
  return response;
}

}  // namespace firn::api::console

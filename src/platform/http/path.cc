#include "platform/http/path.h"

#include "platform/base/encoding.h"
#include "platform/base/text.h"

namespace firn::http {

std::string DecodePath(std::string_view encoded) {
  std::optional<std::string> decoded = PercentDecode(encoded);
  if (!decoded) Fail(Code::kMalformed, "the path has a broken percent escape: {}", Excerpt(encoded));
  return std::move(*decoded);
}

std::vector<std::string> PathSegments(std::string_view path) {
  ConsumePrefix(path, "/");
  if (path.ends_with('/')) path.remove_suffix(1);
  std::vector<std::string> segments;
  for (const std::string_view segment : Split(path, '/')) segments.push_back(DecodePath(segment));
  return segments;
}

std::optional<Fields> MatchPath(std::string_view pattern, const std::vector<std::string>& segments) {
  ConsumePrefix(pattern, "/");
  Fields parameters;
  for (const std::string& segment : segments) {
    const auto [expected, rest] = SplitOnce(pattern, '/');
    if (expected.starts_with('{')) {
      parameters.Add(std::string(expected.substr(1, expected.size() - 2)), segment);
    } else if (expected.empty() || expected != segment) {
      return std::nullopt;
    }
    pattern = rest;
  }
  if (!pattern.empty()) return std::nullopt;
  return parameters;
}

}  // namespace firn::http

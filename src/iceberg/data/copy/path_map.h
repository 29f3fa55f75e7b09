#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/base/text.h"

namespace firn::iceberg {

// Replaces the start of a path. A prefix is literal and ends at a slash, and the longest one that fits counts. The
// spellings s3, s3a and s3n are one, and so are a local path and its file: URI.
class PathMap {
 public:
  // Replaces an earlier mapping of the same prefix.
  void Add(std::string_view from, std::string_view to);

  std::optional<std::string> Find(std::string_view path) const;
  // Fails with kInvalid for a path under no mapping.
  std::string Apply(std::string_view path) const;

  const StringMap& mappings() const { return mappings_; }

 private:
  StringMap mappings_;  // Without final slashes.
};

// The one spelling that PathMap compares.
std::string NormalizePath(std::string_view path);

}  // namespace firn::iceberg

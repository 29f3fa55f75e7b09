#include "iceberg/data/copy/path_map.h"

#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

std::string_view WithoutFinalSlashes(std::string_view path) { return path.substr(0, path.find_last_not_of('/') + 1); }

}  // namespace

std::string NormalizePath(std::string_view path) {
  if (ConsumePrefix(path, "s3a://") || ConsumePrefix(path, "s3n://")) return "s3://" + std::string(path);
  if (ConsumePrefix(path, "file:")) ConsumePrefix(path, "//");
  ConsumePrefix(path, "./");
  return std::string(path);
}

void PathMap::Add(std::string_view from, std::string_view to) {
  mappings_.insert_or_assign(std::string(WithoutFinalSlashes(NormalizePath(from))),
                             std::string(WithoutFinalSlashes(to)));
}

std::optional<std::string> PathMap::Find(std::string_view path) const {
  const std::string normal = NormalizePath(path);
  for (size_t end = normal.size(); end != std::string::npos;) {
    const auto found = mappings_.find(std::string_view(normal).substr(0, end));
    if (found != mappings_.end()) return found->second + normal.substr(end);
    end = end == 0 ? std::string::npos : normal.rfind('/', end - 1);
  }
  return std::nullopt;
}

std::string PathMap::Apply(std::string_view path) const {
  std::optional<std::string> mapped = Find(path);
  if (!mapped) Fail(Code::kInvalid, "{} is outside the table's location, and under no mapping", path);
  return std::move(*mapped);
}

}  // namespace firn::iceberg

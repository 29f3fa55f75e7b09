#include "platform/base/local_paths.h"

#include <atomic>

#include "platform/base/digest.h"
#include "platform/base/log.h"

namespace firn {
namespace {

std::atomic<bool> concealed = false;

}  // namespace

void ConcealLocalPaths() { concealed = true; }

std::string MentionFile(std::string_view path) {
  if (!concealed) return std::string(path);
  const std::string tag = Sha256Hex(path).substr(0, 8);
  Log(LogLevel::kError, "an error names a file").With("file", tag).With("path", path);
  return "the server's file " + tag;
}

}  // namespace firn

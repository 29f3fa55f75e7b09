#include "platform/base/error.h"

#include <cerrno>
#include <system_error>

#include "platform/base/local_paths.h"

namespace firn {

Error Error::Within(std::string_view context, Code code) const {
  return {code, fmt::format("{}: {}", context, what())};
}

void FailWithErrno(std::string_view action, std::string_view subject) {
  const int number = errno;
  Code code = Code::kInternal;
  if (number == ENOSPC || number == EDQUOT || number == EFBIG) code = Code::kStorageFull;
  if (number == EMFILE || number == ENFILE) code = Code::kBusy;
  const std::string named = subject.find('/') == std::string_view::npos ? std::string(subject) : MentionFile(subject);
  Fail(code, "cannot {} {}: {}", action, named, std::generic_category().message(number));
}

namespace internal {

void Throw(Code code, fmt::string_view format, fmt::format_args arguments) {
  throw Error(code, fmt::vformat(format, arguments));
}

void BrokenInvariant(const char* condition, std::source_location where) {
  const std::string_view file = where.file_name();
  Fail(Code::kInternal, "bug in Firn: {} is false at {}:{}", condition, file.substr(file.rfind('/') + 1), where.line());
}

}  // namespace internal
}  // namespace firn

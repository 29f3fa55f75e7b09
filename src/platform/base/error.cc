#include "platform/base/error.h"

#include <cerrno>
#include <system_error>

namespace firn {

Error Error::Within(std::string_view context, Code code) const {
  return {code, fmt::format("{}: {}", context, what())};
}

void FailWithErrno(std::string_view action, std::string_view subject) {
  const int number = errno;
  Code code = Code::kInternal;
  if (number == ENOSPC || number == EDQUOT || number == EFBIG) code = Code::kStorageFull;
  if (number == EMFILE || number == ENFILE) code = Code::kBusy;
  Fail(code, "cannot {} {}: {}", action, subject, std::generic_category().message(number));
}

namespace internal {

void Throw(Code code, fmt::string_view format, fmt::format_args arguments) {
  throw Error(code, fmt::vformat(format, arguments));
}

void BrokenInvariant(const char* condition, std::source_location where) {
  Fail(Code::kInternal, "bug in Firn: {} is false at {}:{}", condition, where.file_name(), where.line());
}

}  // namespace internal
}  // namespace firn

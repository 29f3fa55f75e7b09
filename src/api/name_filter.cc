#include "api/name_filter.h"

#include <unicode/regex.h>

#include <memory>

#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::api {
namespace {

constexpr int32_t kMaxSteps = 10;  // ICU's, of about a millisecond each.

std::string WithHiveStars(const std::string& expression) {
  std::string pattern;
  for (const char c : expression) {
    const bool repeats = !pattern.empty() && HasOnly(pattern.substr(pattern.size() - 1), ".)]\\");
    const bool follows_class = pattern.size() >= 2 && pattern[pattern.size() - 2] == '\\';
    if (c == '*' && !repeats && !follows_class) pattern += '.';
    pattern += c;
  }
  return pattern;
}

void Check(UErrorCode status) {
  if (status == U_REGEX_TIME_OUT) Fail(Code::kInvalid, "the Expression takes too long to match");
  if (status > U_ZERO_ERROR)
    Fail(Code::kInvalid, "the Expression is not a regular expression: {}", u_errorName(status));
}

}  // namespace

std::function<bool(const std::string&)> NameFilter(const std::string& expression) {
  if (expression.empty()) return [](const std::string&) { return true; };
  UErrorCode status = U_ZERO_ERROR;
  const auto matcher = std::make_shared<icu::RegexMatcher>(icu::UnicodeString::fromUTF8(WithHiveStars(expression)),
                                                           UREGEX_CASE_INSENSITIVE, status);
  matcher->setTimeLimit(kMaxSteps, status);
  Check(status);
  return [matcher](const std::string& name) {
    const icu::UnicodeString text = icu::UnicodeString::fromUTF8(name);
    UErrorCode outcome = U_ZERO_ERROR;
    const bool matches = matcher->reset(text).matches(outcome) != 0;
    Check(outcome);
    return matches;
  };
}

}  // namespace firn::api

#include "platform/aws/arn.h"

#include "platform/base/text.h"

namespace firn::aws {

std::optional<Arn> Arn::Parse(std::string_view text) {
  if (!ConsumePrefix(text, "arn:aws:")) return std::nullopt;
  Arn arn;
  for (std::string* part : {&arn.service, &arn.region, &arn.account}) {
    const size_t colon = text.find(':');
    if (colon == std::string_view::npos) return std::nullopt;
    *part = text.substr(0, colon);
    text.remove_prefix(colon + 1);
  }
  arn.resource = text;
  return arn;
}

bool IsRegionName(std::string_view text) {
  return !text.empty() && text.size() <= 63 && HasOnly(text, "abcdefghijklmnopqrstuvwxyz0123456789-");
}

bool IsAccountId(std::string_view text) { return text.size() == 12 && HasOnly(text, "0123456789"); }

}  // namespace firn::aws

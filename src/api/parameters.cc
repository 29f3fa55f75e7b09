#include "api/parameters.h"

#include <algorithm>

#include "platform/base/text.h"

namespace firn::api {

int64_t IntegerParameter(const http::Fields& query, std::string_view name, int64_t fallback, int64_t lowest,
                         int64_t highest) {
  if (!query.Has(name)) return fallback;
  const std::optional<int64_t> value = ParseInteger(query.Get(name));
  if (!value || *value < lowest || *value > highest) {
    Fail(Code::kInvalid, "{} must be a whole number from {} to {}", name, lowest, highest);
  }
  return *value;
}

bool FlagParameter(const http::Fields& query, std::string_view name) {
  const std::string value = AsciiLower(query.Find(name).value_or("false"));
  if (value != "true" && value != "false") Fail(Code::kInvalid, "{} must be true or false", name);
  return value == "true";
}

std::optional<std::string> TextParameter(const http::Fields& query, std::string_view name) {
  return query.Has(name) ? std::optional(std::string(query.Get(name))) : std::nullopt;
}

std::optional<std::string> UnknownParameter(const http::Fields& query, std::string_view known) {
  const std::vector<std::string_view> names = Split(known, ' ');
  for (const auto& [name, value] : query) {
    if (std::ranges::count(names, name) == 0 && name != "x-id" && !AsciiLower(name).starts_with("x-amz-")) {
      return Excerpt(name);
    }
  }
  return std::nullopt;
}

bool NamesEtag(std::string_view header, std::string_view etag) {
  return std::ranges::any_of(Split(header, ','),
                             [etag](std::string_view one) { return Trim(one) == "*" || Unquote(one) == etag; });
}

std::string_view Unquote(std::string_view etag) {
  etag = Trim(etag);
  ConsumePrefix(etag, "W/");
  if (ConsumePrefix(etag, "\"") && etag.ends_with('"')) etag.remove_suffix(1);
  return etag;
}

}  // namespace firn::api

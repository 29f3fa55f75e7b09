// URLs, read as strictly as java.net.URI reads them. One that it refuses gives NULL.

#include <unicode/uchar.h>

#include <algorithm>

#include "platform/base/encoding.h"
#include "platform/base/text.h"
#include "sql/natives/adapter.h"
#include "sql/natives/utf8.h"

namespace firn::sql::natives {
namespace {

using Text = std::string_view;

constexpr Text kReserved = ";/?:@&=+$,[]";

struct Url {
  Text scheme;
  Text host;
  std::optional<int32_t> port;
  Text path;
  Text query;
  Text fragment;
};

bool IsAlphanumeric(char byte) { return IsLetter(byte) || IsDigit(byte); }

bool IsWord(Text text, Text marks) {
  return std::ranges::all_of(text, [&](char byte) { return IsAlphanumeric(byte) || marks.find(byte) != Text::npos; });
}

// Whether it has only escapes, unreserved characters, visible ones beyond ASCII, and these marks.
bool IsPart(Text text, Text marks) {
  while (!text.empty()) {
    const Text one = TakeFirst(text);
    if (one.size() > 1) {
      const auto code_point = static_cast<UChar32>(CodePointOf(one));
      if (u_isJavaSpaceChar(code_point) || u_isISOControl(code_point)) return false;
    } else if (one == "%") {
      if (text.size() < 2 || !FromHex(text.substr(0, 2))) return false;
    } else if (!IsWord(one, "_-!.~'()*") && !IsWord(one, marks)) {
      return false;
    }
  }
  return true;
}

bool IsHost(Text host) {
  if (host.starts_with('[')) {
    return host.ends_with(']') && std::ranges::count(host, ':') >= 2 &&
           HasOnly(host.substr(1, host.size() - 2), "0123456789abcdefABCDEF:.");
  }
  std::vector<Text> labels = Split(host, '.');
  if (labels.size() == 4 && std::ranges::all_of(labels, [](Text label) { return !!ParseInteger<uint8_t>(label); })) {
    return true;
  }
  if (labels.size() > 1 && labels.back().empty()) labels.pop_back();
  const auto is_label = [](Text label) {
    return !label.empty() && IsWord(label, "-") && !label.starts_with('-') && !label.ends_with('-');
  };
  return std::ranges::all_of(labels, is_label) && (labels.size() == 1 || IsLetter(labels.back()[0]));
}

// An authority may be valid and yet name no host, as one with an underscore does.
bool ReadAuthority(Text authority, Url& url) {
  const size_t at = authority.find('@');
  const Text user = at == Text::npos ? "" : authority.substr(0, at);
  const Text server = authority.substr(at + 1);
  const size_t colon = server.find(':', server.starts_with('[') ? server.find(']') : 0);
  const Text host = server.substr(0, colon);
  const Text digits = colon == Text::npos ? "" : server.substr(colon + 1);
  const std::optional<int32_t> port = ParseInteger<int32_t>(digits);
  if (IsPart(user, ";:&=+$,") && IsHost(host) && (digits.empty() || (port && IsDigit(digits[0])))) {
    url.host = host;
    url.port = port;
    return true;
  }
  return IsPart(authority, "$,;:@&=+");
}

std::optional<Url> ParseUrl(Text text) {
  Url url;
  auto [rest, fragment] = SplitOnce(text, '#');
  url.fragment = fragment;
  if (!IsPart(fragment, kReserved)) return std::nullopt;
  if (const size_t colon = rest.find_first_of(":/?"); colon != Text::npos && rest[colon] == ':') {
    url.scheme = rest.substr(0, colon);
    rest.remove_prefix(colon + 1);
    if (colon == 0 || !IsLetter(url.scheme[0]) || !IsWord(url.scheme, "+-.") || rest.empty()) return std::nullopt;
    if (!rest.starts_with('/')) return IsPart(rest, kReserved) ? std::optional(url) : std::nullopt;
  }
  if (ConsumePrefix(rest, "//")) {
    const Text authority = rest.substr(0, rest.find_first_of("/?"));
    if (text.end() == rest.begin() || !ReadAuthority(authority, url)) return std::nullopt;
    rest.remove_prefix(authority.size());
  }
  std::tie(url.path, url.query) = SplitOnce(rest, '?');
  return IsPart(url.path, ":@&=+$,;/") && IsPart(url.query, kReserved) ? std::optional(url) : std::nullopt;
}

std::string Unescape(Text text) {
  const std::optional<std::string> bytes = PercentDecode(text);
  if (!bytes) BadArgument("URLDecoder: Illegal escape (%) pattern");
  return RepairUtf8(*bytes);
}

std::string Decode(Text text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  return Unescape(spaced);
}

std::string Encode(Text text) {
  std::string encoded;
  for (const char byte : text) {
    if (IsWord({&byte, 1}, "-_.* ")) {
      encoded += byte == ' ' ? '+' : byte;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<uint8_t>(byte));
    }
  }
  CheckTextSize(encoded.size());
  return encoded;
}

template <Text Url::* kPart>
std::optional<std::string> Extract(Text text) {
  const std::optional<Url> url = ParseUrl(text);
  return url ? std::optional(Unescape((*url).*kPart)) : std::nullopt;
}

std::optional<int64_t> ExtractPort(Text text) { return ParseUrl(text).value_or(Url()).port; }

std::optional<std::string> ExtractParameter(Text text, Text name) {
  const Text query = ParseUrl(text).value_or(Url()).query;
  if (query.empty()) return std::nullopt;
  for (const Text parameter : Split(query, '&')) {
    if (const auto [key, value] = SplitOnce(parameter, '='); key == name) return Decode(value);
  }
  return std::nullopt;
}

}  // namespace

void AddUrls(Registry& registry) {
  registry.Add<Extract<&Url::scheme>>("firn_url_protocol");
  registry.Add<Extract<&Url::host>>("firn_url_host");
  registry.Add<ExtractPort>("firn_url_port");
  registry.Add<Extract<&Url::path>>("firn_url_path");
  registry.Add<Extract<&Url::query>>("firn_url_query");
  registry.Add<Extract<&Url::fragment>>("firn_url_fragment");
  registry.Add<ExtractParameter>("firn_url_parameter");
  registry.Add<Encode>("firn_url_encode");
  registry.Add<Decode>("firn_url_decode");
}

}  // namespace firn::sql::natives

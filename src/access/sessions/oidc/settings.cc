#include "access/sessions/oidc/settings.h"

#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::access::oidc {

Settings Settings::Parse(std::string_view text) {
  Settings settings;
  for (const std::string_view part : Split(text, ' ')) {
    if (part.empty()) continue;
    const auto [name, value] = SplitOnce(part, '=');
    const auto set_once = [&](std::string& target) {
      if (!target.empty()) Fail(Code::kInvalid, "{} is given twice; put a comma between providers", name);
      target = value;
    };
    if (value.empty()) Fail(Code::kInvalid, "\"{}\" is not NAME=VALUE", part);
    if (name == "issuer") {
      set_once(settings.issuer);
    } else if (name == "audience") {
      settings.audiences.emplace_back(value);
    } else if (name == "keys") {
      set_once(settings.keys);
    } else if (name == "ca") {
      set_once(settings.ca_bundle);
    } else {
      Fail(Code::kInvalid, "\"{}\" is not issuer, audience, keys or ca", name);
    }
  }
  if (settings.issuer.empty() || settings.audiences.empty()) {
    Fail(Code::kInvalid, "a provider needs issuer=URL and audience=NAME");
  }
  Url::Parse(settings.issuer);
  if (IsUrl(settings.keys)) Url::Parse(settings.keys);
  return settings;
}

std::string Settings::Name() const {
  const size_t start = issuer.find("://") + 3;
  return issuer.substr(start, issuer.find_last_not_of('/') + 1 - start);
}

std::vector<std::string> NamesOf(const std::vector<Settings>& providers) {
  std::vector<std::string> names;
  names.reserve(providers.size());
  for (const Settings& provider : providers) names.push_back(provider.Name());
  return names;
}

Url Url::Parse(std::string_view text) {
  std::string_view rest = text;
  const bool secure = ConsumePrefix(rest, "https://");
  const bool plain = !secure && ConsumePrefix(rest, "http://");
  const std::string_view host = SplitOnce(rest, '/').first;
  const std::string_view name = SplitOnce(host, ':').first;
  const bool local = name == "localhost" || name == "127.0.0.1" || host.starts_with("[::1]");
  if (!(secure || (plain && local)) || host.empty() ||
      !HasOnly(AsciiLower(host), "abcdefghijklmnopqrstuvwxyz0123456789-_.:[]")) {
    Fail(Code::kInvalid, "\"{}\" is not an https:// URL, nor an http:// one on this machine", Excerpt(text));
  }
  const size_t path = text.size() - rest.size() + host.size();
  return {std::string(text.substr(0, path)), std::string(text.substr(path))};
}

}  // namespace firn::access::oidc

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace firn::access::oidc {

// An OpenID Connect provider whose tokens the operator accepts.
struct Settings {
  std::string issuer;  // Exactly as in its tokens.
  std::vector<std::string> audiences;
  std::string keys;  // The URL or file of its key set. If empty, the issuer says where that is.
  std::string ca_bundle;

  // Reads "issuer=URL audience=NAME [audience=NAME]... [keys=URL|FILE] [ca=FILE]". Fails with kInvalid.
  static Settings Parse(std::string_view text);

  // As in its ARN and its condition keys: the issuer without the scheme or a final slash.
  std::string Name() const;
};

std::vector<std::string> NamesOf(const std::vector<Settings>& providers);

struct Url {
  std::string origin;  // SCHEME://HOST[:PORT]
  std::string path;    // Perhaps empty.

  // Fails with kInvalid unless it is HTTPS, or HTTP on this machine.
  static Url Parse(std::string_view text);
};

inline bool IsUrl(std::string_view text) { return text.find("://") != std::string_view::npos; }

}  // namespace firn::access::oidc

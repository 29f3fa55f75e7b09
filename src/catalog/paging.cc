#include "catalog/paging.h"

#include <algorithm>

#include "platform/base/digest.h"
#include "platform/base/encoding.h"
#include "platform/base/error.h"

namespace firn::catalog {

// The checksum makes a cut or mistyped token an error instead of a wrong page.
std::string PageToken(const std::string& last_key) { return ToHex(Digest(Algorithm::kCrc32, last_key) + last_key); }

std::string PageRequest::After() const {
  if (token.empty()) return "";
  const std::string bytes = FromHex(token).value_or("");
  std::string key = bytes.substr(std::min<size_t>(bytes.size(), 4));
  if (PageToken(key) != token) Fail(Code::kInvalid, "the continuation token is not valid");
  return key;
}

// A space sorts before every character of a name, and a tilde after.
std::string PageRequest::Lowest() const { return token.empty() ? prefix : std::max(prefix, After() + " "); }

}  // namespace firn::catalog

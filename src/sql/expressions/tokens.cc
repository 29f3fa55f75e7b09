#include "sql/expressions/tokens.h"

#include <algorithm>
#include <atomic>
#include <cctype>

#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::sql {
namespace {

bool IsWordCharacter(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; }

}  // namespace

std::string_view TakeToken(std::string_view& text) {
  size_t length = 1;
  if (text[0] == '\'' || text[0] == '"') {
    length = std::min(text.find(text[0], 1), text.size() - 1) + 1;
  } else if (IsWordCharacter(text[0])) {
    while (length < text.size() && IsWordCharacter(text[length])) ++length;
  }
  const std::string_view token = text.substr(0, length);
  text.remove_prefix(length);
  return token;
}

std::vector<std::string_view> TakeList(std::string_view& text) {
  std::vector<std::string_view> items;
  std::string_view item = text.substr(1);
  int depth = 0;
  do {
    FIRN_CHECK(!text.empty());
    const std::string_view token = TakeToken(text);
    if (HasOnly(token, "([{")) ++depth;
    if (HasOnly(token, ")]}")) --depth;
    if (depth == 0 || (depth == 1 && token == ",")) {
      items.push_back(Trim(item.substr(0, item.size() - text.size() - 1)));
      item = text;
    }
  } while (depth > 0);
  return items;
}

bool HasToken(std::string_view text, std::string_view token) {
  while (!text.empty()) {
    if (TakeToken(text) == token) return true;
  }
  return false;
}

uint64_t FreshNumber() {
  static std::atomic<uint64_t> count = 0;
  return ++count;
}

}  // namespace firn::sql

#include "cli/shell.h"

#include "platform/base/text.h"

namespace firn::cli {

std::string ShellWord(std::string_view text) {
  if (!text.empty() && HasOnly(AsciiLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_-+./:"))
    return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

}  // namespace firn::cli

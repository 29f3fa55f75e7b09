#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sql/syntax/refusal.h"

namespace firn::sql {

struct Token {
  enum class Kind {
    kWord,
    kDigitWord,  // Such as 2025_sales, which only DDL takes as a name.
    kQuoted,
    kBackquoted,
    kString,
    kUnicodeString,  // U&'...', with its escapes still in it.
    kBinaryString,   // X'...', likewise.
    kInteger,
    kDecimal,
    kDouble,
    kSymbol,
    kUnclosed,  // A quote or comment that runs to the end.
    kEnd,
  };

  Kind kind = Kind::kEnd;
  std::string text;  // Without its quotes.
  std::string key;   // A word in lower case, or a symbol. Otherwise empty.
  Position at;
  size_t begin = 0;  // In bytes.
  size_t end = 0;
};

// Never fails: what is no token becomes a symbol that no rule accepts. The last token is kEnd.
std::vector<Token> Tokenize(std::string_view text);

}  // namespace firn::sql

#include "sql/syntax/lexer.h"

#include <algorithm>
#include <array>

#include "platform/base/text.h"

namespace firn::sql {
namespace {

using Kind = Token::Kind;

bool IsDigit(char c) { return c >= '0' && c <= '9'; }
bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool IsWordPart(char c) { return IsLetter(c) || IsDigit(c); }

char Unescaped(char c) {
  switch (c) {
    case 'n':
      return '\n';
    case 'r':
      return '\r';
    case 't':
      return '\t';
    default:
      return c;
  }
}

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  std::vector<Token> Run() {
    std::vector<Token> tokens;
    do {
      SkipBlanks();
      Token token{.at = at_, .begin = offset_};
      token.kind = Read(token);
      token.end = offset_;
      // Hive's DDL has backslash escapes. In CREATE, either of these words shows that the dialect is Trino's.
      if (tokens.empty()) backslashes_ = token.key == "create" || token.key == "alter";
      if (token.key == "as" || token.key == "with") backslashes_ = false;
      tokens.push_back(std::move(token));
    } while (tokens.back().kind != Kind::kEnd);
    return tokens;
  }

 private:
  char Peek(size_t ahead = 0) const { return offset_ + ahead < text_.size() ? text_[offset_ + ahead] : '\0'; }
  bool Sees(std::string_view prefix) const { return text_.substr(offset_).starts_with(prefix); }
  bool AtEnd() const { return offset_ == text_.size(); }

  std::string_view Take(size_t count = 1) {
    const std::string_view taken = text_.substr(offset_, count);
    for (const char c : taken) {
      if (c == '\n') {
        at_ = {at_.line + 1, 1};
      } else if ((c & 0xC0) != 0x80) {
        ++at_.column;
      }
    }
    offset_ += taken.size();
    return taken;
  }

  void SkipBlanks() {
    while (true) {
      if (Peek() == ' ' || Peek() == '\t' || Peek() == '\r' || Peek() == '\n') {
        Take();
      } else if (Sees("--")) {
        Take(text_.find_first_of("\r\n", offset_) - offset_);
      } else if (const size_t end = Sees("/*") ? text_.find("*/", offset_ + 2) : std::string_view::npos;
                 end != std::string_view::npos) {
        Take(end + 2 - offset_);
      } else {
        return;
      }
    }
  }

  Kind Read(Token& token) {
    if (AtEnd()) return Kind::kEnd;
    if (Sees("/*")) {
      Take(text_.size());
      return Kind::kUnclosed;
    }
    if (Sees("U&'") || Sees("u&'")) return ReadQuoted(token, 2, Kind::kUnicodeString);
    if (Sees("X'") || Sees("x'")) return ReadQuoted(token, 1, Kind::kBinaryString);
    if (Peek() == '\'') return ReadQuoted(token, 0, Kind::kString);
    if (Peek() == '"') return ReadQuoted(token, 0, Kind::kQuoted);
    if (Peek() == '`') return ReadQuoted(token, 0, Kind::kBackquoted);
    if (IsDigit(Peek()) || (Peek() == '.' && IsDigit(Peek(1)))) return ReadNumber(token);
    if (IsLetter(Peek())) {
      token.text = Take(WordEnd(0));
      token.key = AsciiLower(token.text);
      return Kind::kWord;
    }
    constexpr std::array<std::string_view, 7> kPairs = {"<>", "!=", "<=", ">=", "||", "->", "=>"};
    const bool pair = std::ranges::any_of(kPairs, [&](std::string_view symbol) { return Sees(symbol); });
    token.key = token.text = Take(pair ? 2 : std::max<size_t>(1, Utf8SequenceLength(text_.substr(offset_))));
    return Kind::kSymbol;
  }

  Kind ReadQuoted(Token& token, size_t prefix, Kind kind) {
    Take(prefix);
    const char quote = Take().front();
    while (!AtEnd()) {
      const char c = Take().front();
      if (c == '\\' && backslashes_ && kind == Kind::kString && !AtEnd()) {
        token.text += Unescaped(Take().front());
      } else if (c != quote) {
        token.text += c;
      } else if (Peek() == quote) {
        token.text += Take();
      } else {
        return kind;
      }
    }
    return Kind::kUnclosed;
  }

  size_t WordEnd(size_t from) const {
    while (IsWordPart(Peek(from))) ++from;
    return from;
  }

  size_t DigitsEnd(size_t from) const {
    while (IsDigit(Peek(from))) from += Peek(from + 1) == '_' && IsDigit(Peek(from + 2)) ? 2U : 1U;
    return from;
  }

  Kind ReadNumber(Token& token) {
    Kind kind = Kind::kInteger;
    size_t length = DigitsEnd(0);
    if (Peek(length) == '.') {
      kind = Kind::kDecimal;
      length = DigitsEnd(length + 1);
    }
    if (Peek(length) == 'e' || Peek(length) == 'E') {
      const size_t digits = length + (Peek(length + 1) == '+' || Peek(length + 1) == '-' ? 2 : 1);
      if (IsDigit(Peek(digits))) {
        kind = Kind::kDouble;
        length = DigitsEnd(digits);
      }
    }
    if (WordEnd(0) > length) {
      const bool radix = Peek() == '0' && std::string_view("xXoObB").find(Peek(1)) != std::string_view::npos;
      kind = radix ? Kind::kInteger : Kind::kDigitWord;
      length = WordEnd(0);
    }
    token.text = Take(length);
    return kind;
  }

  std::string_view text_;
  size_t offset_ = 0;
  Position at_{1, 1};
  bool backslashes_ = false;
};

}  // namespace

std::vector<Token> Tokenize(std::string_view text) { return Lexer(text).Run(); }

}  // namespace firn::sql

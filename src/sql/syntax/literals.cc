#include "platform/base/text.h"
#include "sql/syntax/grammar.h"

namespace firn::sql::grammar {
namespace {

using Kind = Expr::Kind;

bool IsString(const Token& token) {
  return token.kind == Token::Kind::kString || token.kind == Token::Kind::kUnicodeString;
}

bool IsNumber(const Token& token) {
  return token.kind == Token::Kind::kInteger || token.kind == Token::Kind::kDecimal ||
         token.kind == Token::Kind::kDouble;
}

void AppendUtf8(uint32_t code, std::string& out) {
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  const int followers = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out += static_cast<char>((0xFF80U >> followers) | (code >> (6 * followers)));
  for (int i = followers - 1; i >= 0; --i) out += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

std::string DecodeUnicode(const Token& token, char escape) {
  std::string out;
  std::string_view rest = token.text;
  const std::string_view mark(&escape, 1);
  while (!rest.empty()) {
    if (!ConsumePrefix(rest, mark) || rest.starts_with(escape)) {
      out += rest.front();
      rest.remove_prefix(1);
      continue;
    }
    const size_t digits = ConsumePrefix(rest, "+") ? 6 : 4;
    const auto code = rest.size() < digits ? std::nullopt : ParseInteger<uint32_t>(rest.substr(0, digits), 16);
    if (!code || *code > 0x10FFFF || (*code >= 0xD800 && *code <= 0xDFFF)) {
      Refuse("SYNTAX_ERROR", token.at, "the string has an invalid Unicode escape");
    }
    AppendUtf8(*code, out);
    rest.remove_prefix(digits);
  }
  return out;
}

Expr ReadBinary(Cursor& in) {
  const Token& token = in.Take();
  std::string digits = token.text;
  std::erase_if(digits, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  Expr binary = Node(Kind::kBinary, token.at);
  for (size_t i = 0; i < digits.size(); i += 2) {
    const auto byte = ParseInteger<uint8_t>(std::string_view(digits).substr(i, 2), 16);
    if (!byte || i + 1 == digits.size()) {
      Refuse("SYNTAX_ERROR", token.at, "a binary literal needs an even number of hexadecimal digits");
    }
    binary.text += static_cast<char>(*byte);
  }
  return binary;
}

Expr ReadNumber(Cursor& in) {
  const Position at = in.at();
  const std::string sign = in.Accept("-") ? "-" : "";
  const Token& token = in.Take();
  std::string text = AsciiLower(token.text);
  std::erase(text, '_');
  if (token.kind != Token::Kind::kInteger) {
    return Node(token.kind == Token::Kind::kDecimal ? Kind::kDecimal : Kind::kDouble, at, sign + text);
  }
  std::string_view digits = text;
  int base = 10;
  if (ConsumePrefix(digits, "0x")) {
    base = 16;
  } else if (ConsumePrefix(digits, "0o")) {
    base = 8;
  } else if (ConsumePrefix(digits, "0b")) {
    base = 2;
  }
  const auto value = ParseInteger(sign + std::string(digits), base);
  if (!value) Refuse("SYNTAX_ERROR", at, "invalid numeric literal: {}{}", sign, Excerpt(token.text));
  return Node(Kind::kInteger, at, std::to_string(*value));
}

Expr ReadInterval(Cursor& in) {
  Expr interval = Node(Kind::kInterval, in.Take().at);
  interval.negative = in.Accept("-");
  if (!interval.negative) in.Accept("+");
  interval.text = ReadString(in);
  do {
    interval.names.emplace_back(in.ExpectAny({"year", "month", "day", "hour", "minute", "second"}));
  } while (interval.names.size() < 2 && in.Accept("to"));
  return interval;
}

Expr ReadTypedLiteral(Cursor& in) {
  TypeName type{.at = in.at()};
  type.name = in.Accept("double precision") ? "double" : AsciiLower(in.Take().text);
  Expr literal = Node(Kind::kTypedLiteral, type.at, ReadString(in));
  literal.type = std::make_shared<const TypeName>(std::move(type));
  return literal;
}

}  // namespace

std::string ReadString(Cursor& in) {
  if (!IsString(in.Peek())) in.Unexpected("<string>");
  const Token& token = in.Take();
  if (token.kind == Token::Kind::kString) return token.text;
  if (!in.Accept("uescape")) return DecodeUnicode(token, '\\');
  const Token& escape = in.Take();
  if (escape.kind != Token::Kind::kString || escape.text.size() != 1 || escape.text[0] <= ' ' ||
      HasOnly(escape.text, "0123456789abcdefABCDEF+'\"")) {
    Refuse("SYNTAX_ERROR", escape.at, "invalid Unicode escape character");
  }
  return DecodeUnicode(token, escape.text[0]);
}

int64_t ReadCount(Cursor& in) {
  if (in.Peek().kind != Token::Kind::kInteger) in.Unexpected("<integer>");
  return ParseInteger(ReadNumber(in).text).value();
}

std::optional<Expr> AcceptLiteral(Cursor& in) {
  const Token& token = in.Peek();
  if (in.Accept("null")) return Node(Kind::kNull, token.at);
  if (in.Accept("true") || in.Accept("false")) return Node(Kind::kBoolean, token.at, token.key);
  if (IsString(token)) return Node(Kind::kString, token.at, ReadString(in));
  if (token.kind == Token::Kind::kBinaryString) return ReadBinary(in);
  if (IsNumber(in.Peek(in.Sees("-") ? 1 : 0))) return ReadNumber(in);
  if (in.Sees("interval") && IsString(in.Peek(in.SeesAny({"+", "-"}, 1) ? 2 : 1))) return ReadInterval(in);
  if (in.SeesIdentifier() && IsString(in.Peek(in.Sees("double precision") ? 2 : 1))) return ReadTypedLiteral(in);
  if (!in.Accept("?")) return std::nullopt;
  Expr parameter = Node(Kind::kParameter, token.at);
  parameter.number = in.NextParameter();
  return parameter;
}

}  // namespace firn::sql::grammar

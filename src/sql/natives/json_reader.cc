#include "sql/natives/json_reader.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>
#include <vector>

#include "platform/base/text.h"
#include "sql/natives/java_text.h"
#include "sql/natives/utf8.h"
#include "sql/syntax/refusal.h"

namespace firn::sql::natives {
namespace {

using Token = JsonReader::Token;

constexpr std::string_view kEscapes = "\"\\bfnrt/";
constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t/";

bool IsSpace(char byte) { return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r'; }

void SkipSpace(std::string_view& text) {
  while (!text.empty() && IsSpace(text[0])) text.remove_prefix(1);
}

bool SkipDigits(std::string_view& text) {
  const size_t size = text.size();
  while (!text.empty() && IsDigit(text[0])) text.remove_prefix(1);
  return text.size() < size;
}

// Of the \uXXXX that starts the text.
std::optional<uint16_t> UnitOf(std::string_view text) {
  return text.size() >= 6 && text.starts_with("\\u") ? ParseInteger<uint16_t>(text.substr(2, 4), 16) : std::nullopt;
}

// Java compares UTF-16, where U+E000 to U+FFFF follow all other characters.
bool JavaLess(std::string_view a, std::string_view b) {
  const auto rank = [](char byte) { return static_cast<uint8_t>(byte) + ((byte & 0xFE) == 0xEE ? 0x10 : 0); };
  return std::ranges::lexicographical_compare(a, b, {}, rank, rank);
}

}  // namespace

Token JsonReader::Next() { return failed() ? token_ : token_ = Read(); }

bool JsonReader::Take(char character) {
  SkipSpace(rest_);
  if (!rest_.starts_with(character)) return false;
  rest_.remove_prefix(1);
  return true;
}

Token JsonReader::Read() {
  if (closers_.empty()) {
    SkipSpace(rest_);
    return rest_.empty() ? Token::kEnd : ReadValue();
  }
  if (token_ == Token::kKey) return Take(':') ? ReadValue() : Token::kInvalid;
  if (Take(closers_.back())) {
    closers_.pop_back();
    return Token::kEnd;
  }
  if (!AtContainer() && !Take(',')) return Token::kInvalid;
  if (closers_.back() == ']') return ReadValue();
  return Take('"') ? ReadString(Token::kKey) : Token::kInvalid;
}

Token JsonReader::ReadValue() {
  if (Take('"')) return ReadString(Token::kString);
  has_escapes_ = false;
  if (const bool is_object = Take('{'); is_object || Take('[')) {
    if (closers_.size() == kMaxDepth) Refuse("NOT_SUPPORTED", {}, "JSON is nested more than {} deep", kMaxDepth);
    closers_ += is_object ? '}' : ']';
    return is_object ? Token::kObject : Token::kArray;
  }
  if (rest_.empty() || !IsLetter(rest_[0])) return ReadNumber();
  size_t length = 1;
  while (length < rest_.size() && (IsLetter(rest_[length]) || IsDigit(rest_[length]))) ++length;
  raw_ = rest_.substr(0, length);
  rest_.remove_prefix(length);
  if (raw_ == "true") return Token::kTrue;
  if (raw_ == "false") return Token::kFalse;
  return raw_ == "null" ? Token::kNull : Token::kInvalid;
}

Token JsonReader::ReadString(Token token) {
  has_escapes_ = false;
  for (size_t at = 0; at < rest_.size() && static_cast<uint8_t>(rest_[at]) >= ' '; ++at) {
    if (rest_[at] == '"') {
      raw_ = rest_.substr(0, at);
      rest_.remove_prefix(at + 1);
      return token;
    }
    if (rest_[at] != '\\') continue;
    has_escapes_ = true;
    const bool is_unit = UnitOf(rest_.substr(at)).has_value();
    ++at;
    if (at == rest_.size() || (!is_unit && kEscapes.find(rest_[at]) == std::string_view::npos)) break;
  }
  return Token::kInvalid;
}

Token JsonReader::ReadNumber() {
  const std::string_view start = rest_;
  ConsumePrefix(rest_, "-");
  if (rest_.size() > 1 && rest_[0] == '0' && IsDigit(rest_[1])) return Token::kInvalid;
  if (!SkipDigits(rest_) || (ConsumePrefix(rest_, ".") && !SkipDigits(rest_))) return Token::kInvalid;
  if (ConsumePrefix(rest_, "e") || ConsumePrefix(rest_, "E")) {
    if (!ConsumePrefix(rest_, "+")) ConsumePrefix(rest_, "-");
    if (!SkipDigits(rest_)) return Token::kInvalid;
  }
  raw_ = start.substr(0, start.size() - rest_.size());
  return closers_.empty() && !rest_.empty() && !IsSpace(rest_[0]) ? Token::kInvalid : Token::kNumber;
}

void JsonReader::SkipValue() {
  if (!AtContainer()) return;
  for (const size_t depth = closers_.size(); closers_.size() >= depth && !failed();) Next();
}

std::string JsonReader::Text() const {
  if (!has_escapes_) return std::string(raw_);
  std::string text;
  for (std::string_view rest = raw_; !rest.empty();) {
    if (const std::optional<uint16_t> unit = UnitOf(rest)) {
      rest.remove_prefix(6);
      char32_t code_point = *unit;
      if (const char32_t low = UnitOf(rest).value_or(0); (*unit & 0xFC00) == 0xD800 && (low & 0xFC00) == 0xDC00) {
        code_point = 0x10000 + ((code_point & 0x3FF) << 10 | (low & 0x3FF));
        rest.remove_prefix(6);
      }
      AppendCodePoint(text, code_point >> 11 == 0xD800 >> 11 ? U'?' : code_point);
    } else if (ConsumePrefix(rest, "\\")) {
      text += kEscaped[kEscapes.find(TakeFirst(rest))];
    } else {
      text += TakeFirst(rest);
    }
  }
  return text;
}

double JsonReader::Number() const { return std::strtod(std::string(raw_).c_str(), nullptr); }

std::string JsonReader::PrintObject(Keys keys) {
  std::vector<std::pair<std::string, std::string>> members;
  while (NextItem()) {
    std::string key = Text();
    Next();
    members.emplace_back(std::move(key), Print(keys));
  }
  if (keys == Keys::kSorted) std::ranges::stable_sort(members, JavaLess, &decltype(members)::value_type::first);
  std::string json = "{";
  for (size_t i = 0; i < members.size(); ++i) {
    if (keys == Keys::kSorted && i + 1 < members.size() && members[i].first == members[i + 1].first) continue;
    json.append(json.size() > 1 ? "," : "").append(JsonString(members[i].first)).append(":").append(members[i].second);
  }
  return json + '}';
}

std::string JsonReader::Print(Keys keys) {
  if (token_ == Token::kObject) return PrintObject(keys);
  if (token_ == Token::kArray) {
    std::string json = "[";
    while (NextItem()) json.append(json.size() > 1 ? "," : "").append(Print(keys));
    return json + ']';
  }
  if (token_ == Token::kString) return JsonString(Text());
  if (token_ != Token::kNumber || AtInteger()) return raw_ == "-0" ? "0" : std::string(raw_);
  const double number = Number();
  return std::isinf(number) ? JsonString(DoubleText(number)) : DoubleText(number);
}

std::string JsonString(std::string_view text) {
  std::string json = "\"";
  while (!text.empty()) {
    const std::string_view character = TakeFirst(text);
    const char32_t code_point = CodePointOf(character);
    if (code_point >= 0x10000) {
      json += fmt::format("\\u{:04X}\\u{:04X}", 0xD7C0 + (code_point >> 10), 0xDC00 + (code_point & 0x3FF));
    } else if (code_point >= ' ' && code_point != '"' && code_point != '\\') {
      json += character;
    } else if (const size_t escape = kEscaped.find(character); escape != std::string_view::npos) {
      json += {'\\', kEscapes[escape]};
    } else {
      json += fmt::format("\\u{:04X}", uint32_t{code_point});
    }
  }
  return json + '"';
}

}  // namespace firn::sql::natives

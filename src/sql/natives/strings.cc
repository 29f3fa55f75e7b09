// Strings. Positions and lengths count code points, from 1.

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "platform/base/text.h"
#include "sql/natives/adapter.h"
#include "sql/natives/utf8.h"

namespace firn::sql::natives {
namespace {

using Text = std::string_view;
constexpr size_t kNowhere = Text::npos;

int64_t Length(Text text) { return static_cast<int64_t>(CountCodePoints(text)); }

std::string Chr(int64_t code_point) {
  if (code_point < 0 || code_point > 0x10FFFF || (code_point >= 0xD800 && code_point <= 0xDFFF)) {
    BadArgument("Not a valid Unicode code point: {}", code_point);
  }
  std::string text;
  AppendCodePoint(text, static_cast<char32_t>(code_point));
  return text;
}

int32_t CodePoint(Text text) {
  if (Length(text) != 1) BadArgument("Input string must be a single character string");
  return static_cast<int32_t>(CodePointOf(text));
}

// One code point for another, so that ß stays as it is. DuckDB's upper() makes ẞ of it.
template <bool kUpper>
std::string ChangeCase(Text text) noexcept {
  if (IsAscii(text)) return kUpper ? AsciiUpper(text) : AsciiLower(text);
  std::string changed;
  while (!text.empty()) {
    const auto code_point = static_cast<UChar32>(CodePointOf(TakeFirst(text)));
    AppendCodePoint(changed, static_cast<char32_t>(kUpper ? u_toupper(code_point) : u_tolower(code_point)));
  }
  return changed;
}

std::string Reverse(Text text) {
  std::string reversed;
  while (!text.empty()) reversed += TakeLast(text);
  return reversed;
}

Text SubstrToEnd(Text text, int64_t start) noexcept {
  if (start == 0) return {};
  if (start > 0) return text.substr(FirstCodePoints(text, static_cast<size_t>(start - 1)).size());
  Text before = text;
  for (; start < 0; ++start) {
    if (before.empty()) return {};
    TakeLast(before);
  }
  return text.substr(before.size());
}

Text Substr(Text text, int64_t start, int64_t length) noexcept {
  return length <= 0 ? Text() : FirstCodePoints(SubstrToEnd(text, start), static_cast<size_t>(length));
}

// Occurrences may overlap. A negative instance counts from the end.
int64_t Strpos(Text text, Text part, int64_t instance) {
  if (instance == 0) BadArgument("'instance' must be a positive or negative number.");
  if (part.empty()) return 1;
  size_t at = instance > 0 ? text.find(part) : text.rfind(part);
  for (; at != kNowhere && instance > 1; --instance) at = text.find(part, at + 1);
  for (; at != kNowhere && instance < -1; ++instance) at = at == 0 ? kNowhere : text.rfind(part, at - 1);
  return at == kNowhere ? 0 : Length(text.substr(0, at)) + 1;
}

std::string Replace(Text text, Text search, Text replacement) {
  std::string result;
  if (search.empty()) result = replacement;
  while (!text.empty()) {
    if (search.empty()) {
      result += TakeFirst(text);
    } else {
      const size_t at = text.find(search);
      result += text.substr(0, at);
      if (at == kNowhere) break;
      text.remove_prefix(at + search.size());
    }
    result += replacement;
    CheckTextSize(result.size());
  }
  return result;
}

template <bool kLeft, bool kRight, typename Predicate>
Text TrimWhile(Text text, Predicate is_trimmed) {
  for (Text rest = text; kLeft && !rest.empty() && is_trimmed(TakeFirst(rest));) text = rest;
  for (Text rest = text; kRight && !rest.empty() && is_trimmed(TakeLast(rest));) text = rest;
  return text;
}

template <bool kLeft, bool kRight>
Text TrimSpace(Text text) noexcept {
  return TrimWhile<kLeft, kRight>(text,
                                  [](Text one) { return u_isWhitespace(static_cast<UChar32>(CodePointOf(one))); });
}

template <bool kLeft, bool kRight>
Text TrimAny(Text text, Text characters) noexcept {
  return TrimWhile<kLeft, kRight>(text, [&](Text one) { return characters.find(one) != kNowhere; });
}

template <bool kLeft>
std::string Pad(Text text, int64_t length, Text padding) {
  if (length < 0 || length > INT32_MAX) BadArgument("Target length must be in the range [0..2147483647]");
  if (padding.empty()) BadArgument("Padding string must not be empty");
  const int64_t missing = length - Length(text);
  if (missing <= 0) return std::string(FirstCodePoints(text, static_cast<size_t>(length)));
  const auto [repeats, more] = std::div(missing, Length(padding));
  CheckTextSize(static_cast<size_t>(repeats) * padding.size());
  std::string filler;
  for (int64_t i = 0; i < repeats; ++i) filler += padding;
  filler += FirstCodePoints(padding, static_cast<size_t>(more));
  return kLeft ? filler.append(text) : filler.insert(0, text);
}

std::vector<Text> SplitUpTo(Text text, Text delimiter, int64_t limit) {
  if (limit <= 0) BadArgument("Limit must be positive");
  if (limit > INT32_MAX) BadArgument("Limit is too large");
  if (delimiter.empty()) BadArgument("The delimiter may not be the empty string");
  std::vector<Text> parts;
  for (size_t at = 0; --limit > 0 && (at = text.find(delimiter)) != kNowhere;) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + delimiter.size());
  }
  parts.push_back(text);
  return parts;
}

std::optional<Text> SplitPart(Text text, Text delimiter, int64_t index) {
  if (index <= 0) BadArgument("Index must be greater than zero");
  if (delimiter.empty()) return index > Length(text) ? std::optional<Text>() : Substr(text, index, 1);
  for (; index > 1; --index) {
    const size_t at = text.find(delimiter);
    if (at == kNowhere) return std::nullopt;
    text.remove_prefix(at + delimiter.size());
  }
  return text.substr(0, text.find(delimiter));
}

// The keys, and then the values.
std::vector<std::vector<Text>> SplitToPairs(Text text, Text between_entries, Text within_entry) {
  if (between_entries.empty()) BadArgument("entryDelimiter is empty");
  if (within_entry.empty()) BadArgument("keyValueDelimiter is empty");
  if (between_entries == within_entry) BadArgument("entryDelimiter and keyValueDelimiter must not be the same");
  std::vector<Text> entries = SplitUpTo(text, between_entries, INT32_MAX);
  if (entries.back().empty()) entries.pop_back();
  std::vector<std::vector<Text>> columns(2);
  for (const Text entry : entries) {
    const std::vector<Text> pair = SplitUpTo(entry, within_entry, 3);
    if (pair.size() != 2) {
      BadArgument("Key-value delimiter must appear exactly once in each entry. Bad input: '{}'", Excerpt(entry));
    }
    columns[0].push_back(pair[0]);
    columns[1].push_back(pair[1]);
  }
  return columns;
}

std::string Translate(Text text, Text from, Text to) {
  std::string result;
  while (!text.empty()) {
    const Text character = TakeFirst(text);
    const size_t at = from.find(character);
    result += at == kNowhere ? character : Substr(to, Length(from.substr(0, at)) + 1, 1);
  }
  return result;
}

int64_t HammingDistance(Text left, Text right) {
  int64_t distance = 0;
  while (!left.empty() && !right.empty()) distance += TakeFirst(left) != TakeFirst(right) ? 1 : 0;
  if (!left.empty() || !right.empty()) {
    BadArgument("The input strings to hamming_distance function must have the same length");
  }
  return distance;
}

int64_t LevenshteinDistance(Text left, Text right) {
  std::u32string longer = CodePointsOf(left);
  std::u32string shorter = CodePointsOf(right);
  if (longer.size() < shorter.size()) longer.swap(shorter);
  if (!shorter.empty() && longer.size() * (shorter.size() - 1) > 1'000'000) {
    BadArgument("The combined inputs for Levenshtein distance are too large: their lengths' product is past 1000000");
  }
  std::vector<int64_t> costs(shorter.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char32_t character : longer) {
    int64_t diagonal = costs[0]++;
    for (size_t i = 1; i < costs.size(); ++i) {
      const int64_t replacing = diagonal + (character == shorter[i - 1] ? 0 : 1);
      diagonal = std::exchange(costs[i], std::min({replacing, costs[i] + 1, costs[i - 1] + 1}));
    }
  }
  return costs.back();
}

bool LuhnCheck(Text digits) {
  if (!std::ranges::all_of(digits, IsDigit)) BadArgument("Input contains a character other than a digit");
  int64_t sum = 0;
  for (size_t i = 0; i < digits.size(); ++i) {
    const int value = (digits[digits.size() - 1 - i] - '0') * (i % 2 == 0 ? 1 : 2);
    sum += value / 10 + value % 10;
  }
  return !digits.empty() && sum % 10 == 0;
}

std::string Soundex(Text text) {
  constexpr Text kCodes = "01230120022455012623010202";
  std::string code;
  char last = '0';
  while (!text.empty() && code.size() < 4) {
    const Text character = TakeFirst(text);
    if (!u_isalpha(static_cast<UChar32>(CodePointOf(character)))) continue;
    if (!IsAscii(character)) BadArgument("The character is not mapped: {}", character);
    const char letter = AsciiUpper(character)[0];
    if (!code.empty() && (letter == 'H' || letter == 'W')) continue;
    const char digit = kCodes[static_cast<size_t>(letter - 'A')];
    if (code.empty()) {
      code += letter;
    } else if (digit != '0' && digit != last) {
      code += digit;
    }
    last = digit;
  }
  if (!code.empty()) code.resize(4, '0');
  return code;
}

std::string Normalize(Text text, Text form) {
  if (form != "NFC" && form != "NFD" && form != "NFKC" && form != "NFKD") {
    BadArgument("Normalization form must be one of [NFD, NFC, NFKD, NFKC]");
  }
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getInstance(
      nullptr, form.size() == 3 ? "nfc" : "nfkc", form.ends_with('C') ? UNORM2_COMPOSE : UNORM2_DECOMPOSE, status);
  FIRN_CHECK(U_SUCCESS(status));
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  normalizer->normalizeUTF8(0, text, sink, nullptr, status);
  FIRN_CHECK(U_SUCCESS(status));
  return result;
}

std::string FromUtf8(BytesView bytes, Text replacement) {
  if (Length(replacement) > 1) BadArgument("Replacement character string must empty or a single character");
  return RepairUtf8(bytes, replacement);
}

// Skips NULLs unless they have a stand-in.
std::optional<std::string> JoinTexts(const std::optional<std::vector<std::optional<Text>>>& parts,
                                     std::optional<Text> separator, std::optional<Text> for_null) {
  if (!parts || !separator) return std::nullopt;
  std::string result;
  Text before;
  for (const std::optional<Text>& part : *parts) {
    if (!part && !for_null) continue;
    result.append(std::exchange(before, *separator)).append(part ? *part : *for_null);
    CheckTextSize(result.size());
  }
  return result;
}

}  // namespace

void AddStrings(Registry& registry) {
  registry.Add<Chr>("firn_chr");
  registry.Add<CodePoint>("firn_codepoint");
  registry.Add<ChangeCase<true>>("firn_upper");
  registry.Add<ChangeCase<false>>("firn_lower");
  registry.Add<Reverse>("firn_reverse");
  registry.Add<SubstrToEnd>("firn_substr_to_end");
  registry.Add<Substr>("firn_substr");
  registry.Add<Strpos>("firn_strpos");
  registry.Add<Replace>("firn_replace");
  registry.Add<TrimSpace<true, true>>("firn_trim");
  registry.Add<TrimSpace<true, false>>("firn_ltrim");
  registry.Add<TrimSpace<false, true>>("firn_rtrim");
  registry.Add<TrimAny<true, true>>("firn_trim_any");
  registry.Add<TrimAny<true, false>>("firn_ltrim_any");
  registry.Add<TrimAny<false, true>>("firn_rtrim_any");
  registry.Add<Pad<true>>("firn_lpad");
  registry.Add<Pad<false>>("firn_rpad");
  registry.Add<SplitUpTo>("firn_split");
  registry.Add<SplitPart>("firn_split_part");
  registry.Add<SplitToPairs>("firn_split_to_pairs");
  registry.Add<Translate>("firn_translate");
  registry.Add<HammingDistance>("firn_hamming_distance");
  registry.Add<LevenshteinDistance>("firn_levenshtein_distance");
  registry.Add<LuhnCheck>("firn_luhn_check");
  registry.Add<Soundex>("firn_soundex");
  registry.Add<Normalize>("firn_normalize");
  registry.Add<FromUtf8>("firn_from_utf8");
  registry.Add<JoinTexts>("firn_join");
}

}  // namespace firn::sql::natives

#include "access/policy/pattern.h"

#include <algorithm>

#include "platform/base/error.h"

namespace firn::access::policy {
namespace {

// Wildcards are kept as bytes that UTF-8 never uses, so that a plain * or ? needs no escape.
constexpr char kAnyText = '\xff';
constexpr char kAnyCharacter = '\xfe';
constexpr std::string_view kWildcards = "\xff\xfe";
constexpr int kArnColons = 5;

void CheckLength(std::string_view text) {
  if (text.size() <= Pattern::kMaxTextBytes) return;
  Fail(Code::kInvalid, "a policy cannot judge a value of over {} bytes: {}", Pattern::kMaxTextBytes, Excerpt(text));
}

size_t CharacterLength(std::string_view text, size_t at) {
  return std::max<size_t>(1, Utf8SequenceLength(text.substr(at)));
}

// Only the latest * is ever tried again, since it can take whatever an earlier one could.
bool Glob(std::string_view pattern, std::string_view text) {
  size_t in_pattern = 0;
  size_t in_text = 0;
  size_t after_star = 0;
  size_t star_end = 0;
  while (in_text < text.size()) {
    const bool more = in_pattern < pattern.size();
    if (more && pattern[in_pattern] == kAnyText) {
      after_star = ++in_pattern;
      if (after_star == pattern.size()) return true;
      star_end = in_text;
    } else if (more && pattern[in_pattern] == kAnyCharacter) {
      ++in_pattern;
      in_text += CharacterLength(text, in_text);
    } else if (more && pattern[in_pattern] == text[in_text]) {
      ++in_pattern;
      ++in_text;
    } else if (after_star > 0) {
      in_pattern = after_star;
      star_end += CharacterLength(text, star_end);
      in_text = star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of(kAnyText, in_pattern) == std::string_view::npos;
}

bool Glob(std::string_view pattern, std::string_view text, Pattern::Extent extent) {
  if (extent == Pattern::Extent::kItself) return Glob(pattern, text);
  if (extent == Pattern::Extent::kEachExtension) return pattern.ends_with(kAnyText) && Glob(pattern, text);
  // Some extension matches if a start of the pattern takes all of the text.
  size_t in_text = 0;
  for (const char wanted : pattern) {
    if (in_text == text.size() || wanted == kAnyText) return true;
    if (wanted != kAnyCharacter && wanted != text[in_text]) return false;
    in_text += wanted == kAnyCharacter ? CharacterLength(text, in_text) : 1;
  }
  return in_text == text.size();
}

bool GlobArn(std::string_view pattern, std::string_view arn, Pattern::Extent extent) {
  if (pattern.size() == 1 && pattern.front() == kAnyText) return true;
  if (std::ranges::count(arn, ':') < kArnColons) return false;
  for (int part = 0; part < kArnColons; ++part) {
    const auto [wanted, more_wanted] = SplitOnce(pattern, ':');
    const auto [given, more_given] = SplitOnce(arn, ':');
    if (!Glob(wanted, given)) return false;
    if (wanted.size() == pattern.size()) return pattern.ends_with(kAnyText);
    pattern = more_wanted;
    arn = more_given;
  }
  return Glob(pattern, arn, extent);
}

}  // namespace

Pattern::Pattern(std::string_view text, Syntax syntax) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (syntax.variables && text.substr(at).starts_with("${")) {
      const size_t close = text.find('}', at);
      if (close == std::string_view::npos) Fail(Code::kInvalid, "a variable is not closed in {}", Excerpt(text));
      AddVariable(text.substr(at + 2, close - at - 2));
      at = close;
    } else if (syntax.wildcards && (text[at] == '*' || text[at] == '?')) {
      End() += text[at] == '*' ? kAnyText : kAnyCharacter;
    } else {
      End() += text[at];
    }
  }
}

void Pattern::AddVariable(std::string_view inside) {
  if (inside == "*" || inside == "?" || inside == "$") {
    End() += inside;
    return;
  }
  const auto [key, rest] = SplitOnce(inside, ',');
  Variable variable{.key = AsciiLower(Trim(key))};
  if (key.size() < inside.size()) {
    const std::string_view quoted = Trim(rest);
    if (quoted.size() < 2 || !quoted.starts_with('\'') || !quoted.ends_with('\'')) {
      Fail(Code::kInvalid, "the default of the variable {} must be in single quotes", Excerpt(key));
    }
    variable.fallback = quoted.substr(1, quoted.size() - 2);
  }
  variables_.push_back(std::move(variable));
}

std::optional<std::string_view> Pattern::Resolve(const KeyLookup& keys, std::string& buffer) const {
  if (variables_.empty()) return head_;
  buffer = head_;
  for (const Variable& variable : variables_) {
    std::vector<std::string> values = keys(variable.key);
    if (values.empty() && variable.fallback) values.push_back(*variable.fallback);
    if (values.size() != 1 || !IsUtf8(values.front())) return std::nullopt;
    CheckLength(values.front());
    buffer.append(values.front()).append(variable.tail);
  }
  return buffer;
}

bool Pattern::Matches(std::string_view text, const KeyLookup& keys) const {
  CheckLength(text);
  std::string buffer;
  const std::optional<std::string_view> pattern = Resolve(keys, buffer);
  return pattern && Glob(*pattern, text);
}

bool Pattern::EqualsIgnoringCase(std::string_view text, const KeyLookup& keys) const {
  std::string buffer;
  const std::optional<std::string_view> pattern = Resolve(keys, buffer);
  return pattern && firn::EqualsIgnoringCase(*pattern, text);
}

bool Pattern::MatchesArn(std::string_view arn, const KeyLookup& keys, Extent extent) const {
  CheckLength(arn);
  std::string buffer;
  const std::optional<std::string_view> pattern = Resolve(keys, buffer);
  return pattern && GlobArn(*pattern, arn, extent);
}

std::string_view Pattern::FixedPrefix() const {
  return std::string_view(head_).substr(0, head_.find_first_of(kWildcards));
}

std::vector<std::string> Pattern::Keys() const {
  std::vector<std::string> keys;
  keys.reserve(variables_.size());
  for (const Variable& variable : variables_) keys.push_back(variable.key);
  return keys;
}

}  // namespace firn::access::policy

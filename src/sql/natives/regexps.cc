// Regular expressions in Java's syntax, matched by ICU.

#include <unicode/regex.h>

#include <map>
#include <memory>

#include "platform/base/text.h"
#include "sql/natives/adapter.h"
#include "sql/natives/regexp_syntax.h"
#include "sql/natives/utf8.h"

namespace firn::sql::natives {
namespace {

using Text = std::string_view;

// Walks the matches of one pattern in one text. A thread has one at a time.
class Matches {
 public:
  Matches(Text text, Text pattern) : compiled_(Compile(pattern)), text_(text) {
    compiled_.input = icu::UnicodeString::fromUTF8(text);
    compiled_.matcher->reset(compiled_.input);
  }

  void SkipTo(int64_t code_points) { start_ = compiled_.input.moveIndex32(0, static_cast<int32_t>(code_points)); }

  bool Next() {
    UErrorCode status = U_ZERO_ERROR;
    const int64_t start = std::exchange(start_, 0);
    const bool found = (start > 0 ? compiled_.matcher->find(start, status) : compiled_.matcher->find(status)) != 0;
    if (U_FAILURE(status)) {
      Refuse("EXCEEDED_FUNCTION_MEMORY_LIMIT", {}, "the regular expression backtracks too much ({})",
             u_errorName(status));
    }
    return found;
  }

  int64_t groups() const { return compiled_.matcher->groupCount(); }

  void CheckGroup(int64_t group) const {
    if (group < 0) BadArgument("Group cannot be negative");
    if (group > groups()) BadArgument("Pattern has {} groups. Cannot access group {}", groups(), group);
  }

  int64_t GroupNamed(Text name) const {
    const auto found = compiled_.groups.find(name);
    if (found == compiled_.groups.end()) BadArgument("Illegal replacement sequence: unknown group {{ {} }}", name);
    return found->second;
  }

  // A part of the text.
  std::optional<Text> Group(int64_t group = 0) {
    UErrorCode status = U_ZERO_ERROR;
    const int32_t start = compiled_.matcher->start(static_cast<int32_t>(group), status);
    if (start < 0) return std::nullopt;
    const size_t first = ByteAt(start);
    return text_.substr(first, ByteAt(compiled_.matcher->end(static_cast<int32_t>(group), status)) - first);
  }

  // The text between the last match and this one, and that after the last.
  Text TakeGap() {
    const Text match = Group().value();
    const auto start = static_cast<size_t>(match.data() - text_.data());
    const size_t from = std::exchange(taken_, start + match.size());
    return text_.substr(from, start - from);
  }
  Text Rest() const { return text_.substr(taken_); }

 private:
  struct Compiled {
    icu::UnicodeString input;
    std::unique_ptr<icu::RegexMatcher> matcher;
    std::map<std::string, int, std::less<>> groups;
  };

  static Compiled& Compile(Text pattern) {
    constexpr size_t kMaxRemembered = 64;
    constexpr int32_t kMaxBacktrackingBytes = 64 << 20;
    thread_local std::map<std::string, Compiled, std::less<>> remembered;
    if (const auto found = remembered.find(pattern); found != remembered.end()) return found->second;
    IcuPattern translated = TranslatePattern(pattern);
    UErrorCode status = U_ZERO_ERROR;
    auto matcher =
        std::make_unique<icu::RegexMatcher>(icu::UnicodeString::fromUTF8(translated.text), UREGEX_UNIX_LINES, status);
    if (U_FAILURE(status)) BadArgument("invalid regular expression {}: {}", Excerpt(pattern), u_errorName(status));
    matcher->setStackLimit(kMaxBacktrackingBytes, status);
    if (remembered.size() == kMaxRemembered) remembered.clear();
    return remembered[std::string(pattern)] = {{}, std::move(matcher), std::move(translated.groups)};
  }

  // ICU counts UTF-16 units. Walking on from the last answer keeps a scan of all matches linear.
  size_t ByteAt(int32_t unit) {
    if (static_cast<size_t>(compiled_.input.length()) == text_.size()) return static_cast<size_t>(unit);
    Text before = text_.substr(0, byte_);
    while (unit_ > unit) unit_ -= TakeLast(before).size() == 4 ? 2 : 1;
    Text after = text_.substr(before.size());
    while (unit_ < unit) unit_ += TakeFirst(after).size() == 4 ? 2 : 1;
    return byte_ = text_.size() - after.size();
  }

  Compiled& compiled_;
  Text text_;
  int32_t start_ = 0;
  size_t taken_ = 0;
  size_t byte_ = 0;
  int32_t unit_ = 0;
};

bool Like(Text text, Text pattern) { return Matches(text, pattern).Next(); }

int64_t Count(Text text, Text pattern) {
  int64_t count = 0;
  for (Matches matches(text, pattern); matches.Next();) ++count;
  return count;
}

std::optional<Text> Extract(Text text, Text pattern, int64_t group) {
  Matches matches(text, pattern);
  matches.CheckGroup(group);
  return matches.Next() ? matches.Group(group) : std::nullopt;
}

std::vector<std::optional<Text>> ExtractAll(Text text, Text pattern, int64_t group) {
  Matches matches(text, pattern);
  matches.CheckGroup(group);
  std::vector<std::optional<Text>> found;
  while (matches.Next()) found.push_back(matches.Group(group));
  return found;
}

std::vector<std::vector<std::optional<Text>>> GroupsOfAll(Text text, Text pattern) {
  std::vector<std::vector<std::optional<Text>>> found;
  size_t bytes = 0;
  for (Matches matches(text, pattern); matches.Next();) {
    found.emplace_back();
    for (int64_t group = 1; group <= matches.groups(); ++group) {
      CheckTextSize(bytes += found.back().emplace_back(matches.Group(group)).value_or("").size() + 1);
    }
  }
  return found;
}

int64_t Find(Text text, Text pattern, int64_t start, int64_t occurrence) {
  if (start < 1) BadArgument("start position cannot be smaller than 1");
  if (occurrence < 1) BadArgument("occurrence cannot be smaller than 1");
  const size_t skipped = FirstCodePoints(text, static_cast<size_t>(start - 1)).size();
  Matches matches(text, pattern);
  if (skipped == text.size()) return -1;
  matches.SkipTo(start - 1);
  for (; occurrence > 0; --occurrence) {
    if (!matches.Next()) return -1;
  }
  return static_cast<int64_t>(CountCodePoints(matches.TakeGap())) + 1;
}

std::vector<Text> SplitAtMatches(Text text, Text pattern) {
  Matches matches(text, pattern);
  std::vector<Text> parts;
  while (matches.Next()) parts.push_back(matches.TakeGap());
  parts.push_back(matches.Rest());
  return parts;
}

// Reads what follows a dollar sign: a name in braces, or as many digits as make the number of a group.
int64_t TakeGroup(Text& replacement, const Matches& matches) {
  if (ConsumePrefix(replacement, "{")) {
    const auto [name, rest] = SplitOnce(replacement, '}');
    replacement = rest;
    return matches.GroupNamed(name);
  }
  if (replacement.empty() || !IsDigit(replacement[0])) BadArgument("Illegal replacement sequence: $ needs a group");
  int64_t group = TakeFirst(replacement)[0] - '0';
  if (group > matches.groups()) BadArgument("Illegal replacement sequence: unknown group {}", group);
  while (!replacement.empty() && IsDigit(replacement[0]) && group * 10 + (replacement[0] - '0') <= matches.groups()) {
    group = group * 10 + (TakeFirst(replacement)[0] - '0');
  }
  return group;
}

std::string Replace(Text text, Text pattern, Text replacement) {
  Matches matches(text, pattern);
  std::string result;
  while (matches.Next()) {
    result += matches.TakeGap();
    for (Text rest = replacement; !rest.empty(); CheckTextSize(result.size())) {
      if (ConsumePrefix(rest, "$")) {
        result += matches.Group(TakeGroup(rest, matches)).value_or("");
      } else if (ConsumePrefix(rest, "\\") && rest.empty()) {
        BadArgument("Illegal replacement sequence: it ends with a backslash");
      } else {
        result += TakeFirst(rest);
      }
    }
  }
  return result.append(matches.Rest());
}

// Puts the replacements between the parts that SplitAtMatches made.
std::optional<std::string> Weave(const std::vector<std::optional<Text>>& parts,
                                 const std::vector<std::optional<Text>>& replacements) {
  std::string result(parts.at(0).value());
  for (size_t i = 0; i < replacements.size(); ++i) {
    if (!replacements[i]) return std::nullopt;
    CheckTextSize(result.append(*replacements[i]).append(parts.at(i + 1).value()).size());
  }
  return result;
}

}  // namespace

void AddRegexps(Registry& registry) {
  registry.Add<Like>("firn_regexp_like");
  registry.Add<Count>("firn_regexp_count");
  registry.Add<Extract>("firn_regexp_extract");
  registry.Add<ExtractAll>("firn_regexp_extract_all");
  registry.Add<GroupsOfAll>("firn_regexp_groups");
  registry.Add<Find>("firn_regexp_position");
  registry.Add<SplitAtMatches>("firn_regexp_split");
  registry.Add<Replace>("firn_regexp_replace");
  registry.Add<Weave>("firn_weave");
}

}  // namespace firn::sql::natives

#include "sql/natives/regexp_syntax.h"

#include <algorithm>
#include <array>

#include "platform/base/text.h"
#include "sql/natives/adapter.h"
#include "sql/natives/utf8.h"

namespace firn::sql::natives {
namespace {

using Text = std::string_view;

constexpr size_t kMaxPatternBytes = 64 << 10;
constexpr int kMaxClassDepth = 50;
constexpr Text kDigits = "0123456789";
constexpr std::array<Text, 8> kPosixClasses = {"alpha", "alnum", "blank", "digit", "lower", "space", "upper", "xdigit"};

// To Trino these classes are ASCII, while a word's boundary is not. ICU's \b would also skip combining marks.
constexpr Text kAsciiClassLetters = "dsw";
constexpr std::array<Text, 3> kAsciiClasses = {"0-9", R"(\t-\r\x20)", "0-9A-Z_a-z"};
constexpr Text kWordCharacter = R"([\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\xb2\xb3\xb9\xbc-\xbe])";

// Passes on only what the two engines are known to agree on, and escapes every literal that is not a letter or digit.
class Translator {
 public:
  explicit Translator(Text pattern) : pattern_(pattern), rest_(pattern) {}

  IcuPattern Run() && {
    while (!rest_.empty()) CopyItem();
    // ICU refuses an empty pattern.
    if (out_.empty()) out_ = "(?:)";
    return {std::move(out_), std::move(names_)};
  }

 private:
  [[noreturn]] void Unsupported(Text what) const {
    Refuse("NOT_SUPPORTED", {}, "{} is not supported in a regular expression: {}", what, Excerpt(pattern_));
  }

  [[noreturn]] void Invalid(Text why) const {
    BadArgument("invalid regular expression {}: {}", Excerpt(pattern_), why);
  }

  bool Take(Text prefix) { return ConsumePrefix(rest_, prefix); }

  bool Copy(Text prefix) {
    if (!Take(prefix)) return false;
    out_ += prefix;
    return true;
  }

  Text TakeUntil(char end) {
    if (rest_.find(end) == Text::npos) Invalid(fmt::format("{} is missing", end));
    const auto [taken, rest] = SplitOnce(rest_, end);
    rest_ = rest;
    return taken;
  }

  void PutLiteral(char32_t code_point) { out_ += fmt::format("\\x{{{:x}}}", uint32_t{code_point}); }
  void CopyLiteral() { PutLiteral(CodePointOf(TakeFirst(rest_))); }

  void CopyItem() {
    const bool starts_branch = std::exchange(starts_branch_, false);
    if (Take("\\")) return CopyEscape(false);
    if (Take("[")) return CopyClass(1);
    if (Take("(")) return CopyGroupStart(starts_branch);
    if (CopyRepetition()) return;
    if (Text(".^$*+?|)").find(rest_[0]) == Text::npos) return CopyLiteral();
    // To Trino, no line starts after the last newline.
    out_ += is_multiline_ && rest_[0] == '^' ? R"((?:^(?!(?<=\n)\z)))" : rest_.substr(0, 1);
    rest_.remove_prefix(1);
  }

  // Any other brace is a literal.
  bool CopyRepetition() {
    if (!rest_.starts_with('{') || rest_.find('}') == Text::npos) return false;
    const Text repetition = rest_.substr(0, rest_.find('}') + 1);
    const auto [least, most] = SplitOnce(repetition.substr(1, repetition.size() - 2), ',');
    return !least.empty() && HasOnly(least, kDigits) && HasOnly(most, kDigits) && Copy(repetition);
  }

  void CopyGroupStart(bool starts_branch) {
    out_ += '(';
    starts_branch_ = true;
    if (Copy("?:") || Copy("?=") || Copy("?!") || Copy("?>") || Copy("?<=") || Copy("?<!")) return;
    if (Take("?<")) {
      if (!names_.emplace(TakeUntil('>'), groups_ + 1).second) Invalid("two groups have one name");
    } else if (Copy("?")) {
      const Text flags = rest_.substr(0, rest_.find_first_of(":)"));
      if (flags.size() == rest_.size() || !HasOnly(flags, "imsx-")) Invalid("undefined group option");
      if (!HasOnly(flags, "ims-")) Unsupported("the flag x");
      is_multiline_ = is_multiline_ || flags.find('m') != Text::npos;
      Copy(flags);
      // Trino reads a(?i)b|c as a(?i:b|c).
      if (Copy(")") && !starts_branch && rest_.find('|') != Text::npos) Unsupported("a flag within an alternative");
      Copy(":");
      return;
    }
    ++groups_;
  }

  void CopyClass(int depth) {
    if (depth > kMaxClassDepth) Unsupported("so deep a nesting of classes");
    out_ += '[';
    Copy("^");
    if (rest_.starts_with(']')) CopyLiteral();
    bool may_start_range = false;
    bool is_first = true;
    while (!Copy("]")) {
      if (rest_.empty()) Invalid("] is missing");
      const bool is_range = may_start_range && !rest_.starts_with("-]") && Copy("-");
      if (rest_.empty()) Invalid("] is missing");
      // Trino loses the hyphen of [a-z-.], and takes [\w-.] for a range.
      if (!std::exchange(is_first, false) && !may_start_range && rest_.starts_with('-') && !rest_.starts_with("-]")) {
        Unsupported("a hyphen after a range or a class, unless it is last or escaped,");
      }
      const bool is_single = CopyClassItem(depth);
      if (is_range && !is_single) Invalid("a range ends with a class");
      may_start_range = is_single && !is_range;
    }
  }

  // Says whether it was a single character.
  bool CopyClassItem(int depth) {
    if (Take("[:")) {
      const Text name = TakeUntil(':');
      if (!Take("]") || std::ranges::find(kPosixClasses, name) == kPosixClasses.end()) Unsupported("this [:class:]");
      out_ += Property('p', name);
    } else if (Take("[")) {
      CopyClass(depth + 1);
    } else if (Take("\\")) {
      const bool is_class = !rest_.empty() && Text("dDsSwWpP").find(rest_[0]) != Text::npos;
      CopyEscape(true);
      return !is_class;
    } else if (!Copy("&&")) {
      CopyLiteral();
      return true;
    }
    return false;
  }

  void CopyCode(size_t digits, int base, char32_t most) {
    const std::optional<uint32_t> code = ParseInteger<uint32_t>(rest_.substr(0, digits), base);
    if (!code || rest_.size() < digits || *code > most) Unsupported("this character code");
    rest_.remove_prefix(digits);
    PutLiteral(*code);
  }

  std::string Property(char letter, Text name) const {
    for (const Text differing : {"Punct", "Graph", "Print"}) {
      if (EqualsIgnoringCase(name, differing)) Unsupported(fmt::format("\\p{{{}}}", name));
    }
    return fmt::format("\\{}{{{}}}", letter, EqualsIgnoringCase(name, "XDigit") ? "ASCII_Hex_Digit" : name);
  }

  void CopyQuoted() {
    while (!rest_.empty() && !Take("\\E")) CopyLiteral();
  }

  void CopyNamedReference() {
    const auto group = names_.find(TakeUntil('>'));
    if (group == names_.end()) Invalid("undefined name");
    out_ += fmt::format("\\{}", group->second);
  }

  void CopyEscape(bool in_class) {
    if (rest_.empty()) Invalid("it ends with a backslash");
    if (!IsLetter(rest_[0]) && !IsDigit(rest_[0])) return CopyLiteral();
    const char letter = TakeFirst(rest_)[0];
    if (letter == 'v') return PutLiteral('\v');
    if (letter == 'x') return CopyCode(2, 16, 0x7F);
    if (letter == 'u') return CopyCode(4, 16, 0xFFFF);
    if (letter == '0') return CopyCode(2, 8, 0x7F);
    if (letter == 'Q' && !in_class) return CopyQuoted();
    const char lower = static_cast<char>(letter | 0x20);
    if (const size_t index = kAsciiClassLetters.find(lower); index != Text::npos) {
      out_ += fmt::format("[{}{}]", letter == lower ? "" : "^", kAsciiClasses[index]);
    } else if (lower == 'b' && !in_class) {
      out_ += fmt::format("(?{0}(?<={1})(?!{1})|(?<!{1})(?={1}))", letter == lower ? ':' : '!', kWordCharacter);
    } else if (lower == 'p' && Take("{")) {
      // Outside a class, the flag i does not widen a property.
      out_ += in_class ? Property(letter, TakeUntil('}')) : "(?-i:" + Property(letter, TakeUntil('}')) + ")";
    } else if (letter == 'k' && !in_class && Take("<")) {
      CopyNamedReference();
    } else if (Text(in_class ? "tnrfae" : "tnrfaeAZzG").find(letter) != Text::npos ||
               (!in_class && IsDigit(letter) && (rest_.empty() || !IsDigit(rest_[0])))) {
      out_ += {'\\', letter};
    } else {
      Unsupported(fmt::format("\\{}", letter));
    }
  }

  Text pattern_;
  Text rest_;
  std::string out_;
  std::map<std::string, int, std::less<>> names_;
  int groups_ = 0;
  bool starts_branch_ = true;
  bool is_multiline_ = false;
};

}  // namespace

IcuPattern TranslatePattern(std::string_view pattern) {
  if (pattern.size() > kMaxPatternBytes) {
    Refuse("NOT_SUPPORTED", {}, "a regular expression may have {} bytes", kMaxPatternBytes);
  }
  return Translator(pattern).Run();
}

}  // namespace firn::sql::natives

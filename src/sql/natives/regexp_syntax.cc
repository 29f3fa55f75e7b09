#include "sql/natives/regexp_syntax.h"

#include <algorithm>
#include <array>
#include <vector>

#include "platform/base/text.h"
#include "sql/natives/adapter.h"
#include "sql/natives/utf8.h"

namespace firn::sql::natives {
namespace {

using Text = std::string_view;

constexpr size_t kMaxPatternBytes = 64 << 10;
constexpr int kMaxClassDepth = 50;
constexpr Text kDigits = "0123456789";
constexpr std::array<Text, 11> kPosixClasses = {"alpha", "alnum", "ascii", "blank", "cntrl", "digit",
                                                "lower", "punct", "space", "upper", "xdigit"};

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
    out_.append(flag_groups_.front(), ')');
    // ICU refuses an empty pattern.
    if (out_.empty()) out_ = "(?:)";
    return {std::move(out_), std::move(names_)};
  }

 private:
  // What stands in a class.
  enum class Item { kNothing, kSingle, kRange, kNamedClass, kOther };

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
    starts_branch_ = rest_[0] == '|';
    if (rest_[0] == ')' && flag_groups_.size() > 1) {
      out_.append(flag_groups_.back(), ')');
      flag_groups_.pop_back();
    }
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
    flag_groups_.push_back(0);
    if (Copy("?:") || Copy("?=") || Copy("?!") || Copy("?>") || Copy("?<=") || Copy("?<!")) return;
    if (Take("?<")) {
      if (!names_.emplace(TakeUntil('>'), groups_ + 1).second) Invalid("two groups have one name");
    } else if (Copy("?")) {
      const Text flags = rest_.substr(0, rest_.find_first_of(":)"));
      if (flags.size() == rest_.size() || !HasOnly(flags, "imsx-")) Invalid("undefined group option");
      if (!HasOnly(flags, "ims-")) Unsupported("the flag x");
      is_multiline_ = is_multiline_ || flags.find('m') != Text::npos;
      Copy(flags);
      if (Copy(":")) return;
      Take(")");
      flag_groups_.pop_back();
      // Trino reads a(?i)b|c as a(?i:b|c).
      out_ += starts_branch ? ')' : ':';
      if (!starts_branch) ++flag_groups_.back();
      return;
    }
    ++groups_;
  }

  void CopyClass(int depth) {
    if (depth > kMaxClassDepth) Unsupported("so deep a nesting of classes");
    out_ += '[';
    Copy("^");
    Item last = Item::kNothing;
    std::string last_single = "\\x{0}";
    while (last == Item::kNothing || !Copy("]")) {
      const bool has_hyphen = last != Item::kNothing && !rest_.starts_with("-]") && Take("-");
      if (rest_.empty()) Invalid("] is missing");
      // Trino drops the second hyphen of [a-z-.]. In [\w-.] it sees a range, from the last single character or from
      // NUL.
      const bool is_range = has_hyphen && last != Item::kRange;
      if (has_hyphen && (last == Item::kOther || last_single.empty() || (!is_range && rest_.starts_with('-')))) {
        Unsupported("this hyphen, unless it is last or escaped,");
      }
      if (is_range) out_ += last == Item::kSingle ? "-" : last_single + "-";
      const size_t start = out_.size();
      const Item item = CopyClassItem(depth);
      if (has_hyphen && item != Item::kSingle) Invalid("a range ends with a class");
      if (item != Item::kNamedClass) last_single = item == Item::kSingle ? out_.substr(start) : "";
      last = is_range ? Item::kRange : item;
    }
  }

  Item CopyClassItem(int depth) {
    if (Take("[:")) {
      const Text name = TakeUntil(':');
      if (!Take("]") || std::ranges::find(kPosixClasses, name) == kPosixClasses.end()) Unsupported("this [:class:]");
      out_ += Property('p', name);
      return Item::kNamedClass;
    }
    if (Take("[")) {
      CopyClass(depth + 1);
      return Item::kOther;
    }
    if (Take("\\")) {
      const bool is_class = !rest_.empty() && Text("dDsSwWpP").find(rest_[0]) != Text::npos;
      CopyEscape(true);
      return is_class ? Item::kNamedClass : Item::kSingle;
    }
    if (Copy("&&")) return Item::kOther;
    CopyLiteral();
    return Item::kSingle;
  }

  void CopyCode(size_t digits, int base, char32_t most) {
    const std::optional<uint32_t> code = ParseInteger<uint32_t>(rest_.substr(0, digits), base);
    if (!code || rest_.size() < digits || *code > most) Unsupported("this character code");
    rest_.remove_prefix(digits);
    PutLiteral(*code);
  }

  void CopyHexCode() {
    if (!Take("{")) return CopyCode(2, 16, 0x7F);
    CopyCode(rest_.find('}'), 16, 0x10FFFF);
    Take("}");
  }

  std::string Property(char letter, Text name) const {
    for (const Text differing : {"Graph", "Print"}) {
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
    if (letter == 'x') return CopyHexCode();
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
  // For the pattern and each open group, how many groups its flags have opened, which end with it.
  std::vector<size_t> flag_groups_ = {0};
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

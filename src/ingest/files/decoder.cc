#include "ingest/files/decoder.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "ingest/files/spelling.h"
#include "platform/base/text.h"

namespace firn::ingest {
namespace {

using namespace std::string_view_literals;

constexpr size_t kChunkBytes = 64 << 10;
constexpr size_t kLongestCharacter = 4;
constexpr char kNeverUtf8 = '\xFF';

constexpr std::array<std::pair<std::string_view, const char*>, 5> kByteOrderMarks = {{{"\xEF\xBB\xBF", "UTF-8"},
                                                                                      {"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                                                                      {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                                                                      {"\xFF\xFE", "UTF-16LE"},
                                                                                      {"\xFE\xFF", "UTF-16BE"}}};

bool IsHigh(char c) { return static_cast<unsigned char>(c) >= 0x80; }
bool IsInWord(std::string_view bytes, size_t at) {
  return at < bytes.size() && (IsLetter(bytes[at]) || IsDigit(bytes[at]));
}

// Delimiters, digits and line ends have a zero byte, always on the same side.
std::string UnmarkedUtf16(std::string_view bytes) {
  std::array<size_t, 2> zeros{};
  for (size_t i = 0; i < bytes.size(); ++i) zeros[i % 2] += bytes[i] == '\0' ? 1U : 0U;
  const auto [fewer, more] = std::minmax(zeros[0], zeros[1]);
  if (more * 16 < bytes.size() || more < 2 || fewer * 4 > more) return "";
  return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
}

// Mostly is enough: a damaged line should be reported, and not turn the rest into other letters.
bool IsMostlyUtf8(std::string_view bytes) {
  int balance = 0;
  while (!bytes.empty()) {
    const size_t length = Utf8SequenceLength(bytes);
    if (length != 1) balance += length == 0 ? -1 : 1;
    bytes.remove_prefix(std::max<size_t>(length, 1));
  }
  return balance >= 0;
}

enum class Likelihood { kNo, kPerhaps, kYes };

// Western text can be valid Shift_JIS, but then has no two kana or common kanji side by side.
Likelihood IsShiftJis(std::string_view bytes) {
  Likelihood likelihood = Likelihood::kNo;
  bool after_common = false;
  for (size_t i = 0; i < bytes.size(); ++i) {
    const auto lead = static_cast<unsigned char>(bytes[i]);
    const bool common = lead >= 0x81 && lead <= 0x9F;
    if (lead == 0x80 || lead == 0xA0 || lead > 0xFC) return Likelihood::kNo;
    if (common && after_common) likelihood = Likelihood::kYes;
    if (common && !IsInWord(bytes, i - 1)) likelihood = std::max(likelihood, Likelihood::kPerhaps);
    after_common = common;
    if ((!common && lead < 0xE0) || ++i == bytes.size()) continue;
    const auto trail = static_cast<unsigned char>(bytes[i]);
    if (trail < 0x40 || trail == 0x7F || trail > 0xFC) return Likelihood::kNo;
  }
  return likelihood;
}

// Accents and signs stand alone or within words of ASCII letters, while other scripts make whole words of such bytes.
bool IsWestern(std::string_view bytes) {
  if (bytes.find_first_of("\x81\x8D\x8F\x90\x9D") != std::string_view::npos) return false;
  int likely = 0;
  int unlikely = 0;
  for (size_t start = 0; start < bytes.size(); ++start) {
    size_t end = start;
    while (end < bytes.size() && IsHigh(bytes[end])) ++end;
    if (end == start) continue;
    const bool in_word = IsInWord(bytes, start - 1) || IsInWord(bytes, end);
    ++(end - start == 1 || (end - start <= 3 && in_word) ? likely : unlikely);
    start = end;
  }
  return likely > 10 * unlikely;
}

std::string GuessLegacyEncoding(std::string_view bytes) {
  const Likelihood japanese = IsShiftJis(bytes);
  if (japanese == Likelihood::kYes) return "Shift_JIS";
  if (japanese == Likelihood::kNo && IsWestern(bytes)) return "Windows-1252";
  Fail(Code::kInvalid,
       "the text is not UTF-8, and its bytes do not show what it is; name it with --encoding, such as shift_jis, "
       "windows-1252, windows-1251, gbk or euc-kr");
}

}  // namespace

Decoder::Decoder(Source& source, std::string encoding) : source_(source) {
  Refill();
  for (const auto& [mark, name] : kByteOrderMarks) {
    if (!bytes_.starts_with(mark)) continue;
    bytes_.erase(0, mark.size());
    encoding = name;
    break;
  }
  if (encoding.empty() || EqualsIgnoringCase(encoding, "UTF-16")) {
    if (std::string wide = UnmarkedUtf16(bytes_); !wide.empty()) encoding = std::move(wide);
  }
  if (!encoding.empty()) Use(std::move(encoding));
}

void Decoder::Refill() {
  if (ended_) return;
  const size_t kept = bytes_.size();
  bytes_.resize(kept + kChunkBytes);
  const size_t read = ReadFully(source_, std::span(bytes_).subspan(kept));
  bytes_.resize(kept + read);
  ended_ = read < kChunkBytes;
}

void Decoder::Use(std::string encoding) {
  encoding_ = std::move(encoding);
  std::string name = AsciiLower(encoding_);
  std::erase_if(name, [](char c) { return c == '-' || c == '_'; });
  if (name == "utf8") return;
  // What Windows saves as Shift_JIS has more characters than the standard, and a backslash for its yen sign.
  iconv_t converter = iconv_open("UTF-8", name == "shiftjis" || name == "sjis" ? "CP932" : encoding_.c_str());
  // A suffix such as //IGNORE would drop characters.
  const bool known = reinterpret_cast<intptr_t>(converter) != -1;
  if (known) converter_ = std::shared_ptr<void>(converter, iconv_close);
  if (!known || name.find('/') != std::string::npos) {
    Fail(Code::kInvalid, "--encoding {} is not known; `iconv -l` lists the names", encoding_);
  }
}

bool Decoder::AppendTo(std::string& text) {
  if (bytes_.size() < kChunkBytes) Refill();
  if (bytes_.empty()) return false;
  if (encoding_.empty() && !IsAscii(bytes_)) {
    Refill();
    guessed_ = !IsMostlyUtf8(bytes_);
    Use(guessed_ ? GuessLegacyEncoding(bytes_) : "UTF-8");
  }
  if (!converter_) {
    text += bytes_;
    bytes_.clear();
    return true;
  }
  char* in = bytes_.data();
  size_t in_left = bytes_.size();
  size_t out_left = (in_left + 1) * kLongestCharacter;
  text.resize(text.size() + out_left);
  char* out = text.data() + text.size() - out_left;
  const bool stopped = iconv(converter_.get(), &in, &in_left, &out, &out_left) == static_cast<size_t>(-1);
  const bool invalid = stopped && (errno == EILSEQ || (errno == EINVAL && ended_));
  // Some converters hold a letter back in case an accent follows.
  if (!stopped && ended_) iconv(converter_.get(), nullptr, nullptr, &out, &out_left);
  text.resize(text.size() - out_left);
  bytes_.erase(0, bytes_.size() - in_left);
  if (invalid) {
    text += kNeverUtf8;
    bytes_.clear();
    ended_ = true;
  }
  return true;
}

}  // namespace firn::ingest

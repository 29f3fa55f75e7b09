#include "platform/objects/local/key_path.h"

#include "platform/base/encoding.h"
#include "platform/base/text.h"

namespace firn::objects {
namespace {

constexpr char kEscape = '^';
constexpr std::string_view kContinuesMark = "^+";
// File systems take 255 bytes, which leaves room for a mark.
constexpr size_t kMaxNameBytes = 253;

void AppendNames(std::string_view segment, std::vector<std::string>& names) {
  std::string name;
  while (!segment.empty()) {
    const size_t length = std::max<size_t>(Utf8SequenceLength(segment), 1);
    std::string unit(segment.substr(0, length));
    if (unit[0] == kEscape || unit[0] == '\0') unit = kEscape + AsciiUpper(ToHex(unit));
    if (name.size() + unit.size() > kMaxNameBytes) names.push_back(std::exchange(name, {}).append(kContinuesMark));
    name += unit;
    segment.remove_prefix(length);
  }
  if (name.empty()) name = "^";
  if (name == ".") name = "^2E";
  if (name == "..") name = "^2E^2E";
  names.push_back(std::move(name));
}

}  // namespace

std::vector<std::string> NamesOfKey(std::string_view key) {
  std::vector<std::string> names;
  for (const std::string_view segment : Split(key, '/')) AppendNames(segment, names);
  return names;
}

std::optional<DecodedName> DecodeName(std::string_view name) {
  DecodedName decoded{.continues = name.ends_with(kContinuesMark)};
  if (decoded.continues || name.ends_with(kSetAsideMark)) name.remove_suffix(2);
  if (name == "^") return decoded;
  for (size_t at = name.find(kEscape); at != std::string_view::npos; at = name.find(kEscape)) {
    const std::optional<std::string> byte = FromHex(name.substr(at + 1, 2));
    if (!byte || byte->empty()) return std::nullopt;
    decoded.text.append(name.substr(0, at)).append(*byte);
    name.remove_prefix(at + 3);
  }
  decoded.text += name;
  return decoded;
}

}  // namespace firn::objects

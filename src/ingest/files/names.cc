#include "ingest/files/names.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <array>

namespace firn::ingest {
namespace {

// In NFKC, so that full-width letters and separately stored accents match their usual forms.
std::vector<int32_t> CodePoints(std::string_view text) {
  constexpr auto kForm = static_cast<utf8proc_option_t>(  // NOLINT(clang-analyzer-optin.core.EnumCastOutOfRange)
      UTF8PROC_STABLE | UTF8PROC_COMPAT | UTF8PROC_COMPOSE | UTF8PROC_IGNORE);
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  const auto count = utf8proc_decompose(bytes, std::ssize(text), nullptr, 0, kForm);
  if (count <= 0) return {};
  std::vector<int32_t> points(static_cast<size_t>(count));
  utf8proc_decompose(bytes, std::ssize(text), points.data(), count, kForm);
  points.resize(static_cast<size_t>(utf8proc_normalize_utf32(points.data(), count, kForm)));
  return points;
}

bool IsUpper(int32_t point) { return utf8proc_category(point) == UTF8PROC_CATEGORY_LU; }
bool IsLower(int32_t point) { return utf8proc_category(point) == UTF8PROC_CATEGORY_LL; }

// Letters, the marks on them, and digits.
bool IsInWord(int32_t point) {
  const utf8proc_category_t category = utf8proc_category(point);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

// As at the P of "unitPrice" and the S of "HTTPStatus", but not at the D of "IDs".
bool StartsWord(const std::vector<int32_t>& points, size_t at) {
  if (at == 0 || !IsUpper(points[at])) return false;
  const auto lower_at = [&](size_t index) { return index < points.size() && IsLower(points[index]); };
  return lower_at(at - 1) || (lower_at(at + 1) && (points[at + 1] != 's' || lower_at(at + 2)));
}

}  // namespace

std::string SnakeCase(std::string_view name) {
  const std::vector<int32_t> points = CodePoints(name);
  std::string result;
  for (size_t i = 0; i < points.size(); ++i) {
    if (!IsInWord(points[i])) continue;
    if (!result.empty() && (!IsInWord(points[i - 1]) || StartsWord(points, i))) result += '_';
    std::array<uint8_t, 4> bytes{};
    const auto length = utf8proc_encode_char(utf8proc_tolower(points[i]), bytes.data());
    result.append(bytes.begin(), bytes.begin() + length);
  }
  return result;
}

std::string TakeFreeName(const std::string& name, std::set<std::string>& taken) {
  std::string free = name;
  for (int suffix = 2; !taken.insert(free).second; ++suffix) free = fmt::format("{}_{}", name, suffix);
  return free;
}

std::vector<std::string> ColumnNames(const std::vector<std::string>& given) {
  std::vector<std::string> names(given.size());
  std::set<std::string> taken;
  for (size_t i = 0; i < given.size(); ++i) {
    if (!given[i].empty() && SnakeCase(given[i]) == given[i] && taken.insert(given[i]).second) names[i] = given[i];
  }
  for (size_t i = 0; i < given.size(); ++i) {
    if (!names[i].empty()) continue;
    const std::string name = SnakeCase(given[i]);
    names[i] = TakeFreeName(name.empty() ? fmt::format("column_{}", i + 1) : name, taken);
  }
  return names;
}

}  // namespace firn::ingest

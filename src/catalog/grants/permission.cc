#include "catalog/grants/permission.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::catalog::grants {
namespace {

using enum Permission;

// In the order of Permission.
constexpr auto kNames = std::to_array<std::string_view>(
    {"ALL", "SELECT", "ALTER", "DROP", "DELETE", "INSERT", "DESCRIBE", "CREATE_DATABASE", "CREATE_TABLE"});

struct Meaningful {
  std::string_view noun;
  Permissions permissions;
};

constexpr Permissions kOnTables = Permissions::Of({kAll, kSelect, kAlter, kDrop, kDelete, kInsert, kDescribe});

// In the order of Level.
constexpr auto kMeaningful = std::to_array<Meaningful>({
    {"a catalog", Permissions::Of({kAll, kDescribe, kCreateDatabase})},
    {"a database", Permissions::Of({kAll, kAlter, kDrop, kDescribe, kCreateTable})},
    {"tables", kOnTables},
    {"a table", kOnTables},
    {"columns", Permissions::Of({kSelect})},
    {"a data filter", Permissions::Of({kSelect})},
});

}  // namespace

Permissions Permissions::Parse(const std::vector<std::string>& names, Level level) {
  const auto& [noun, meaningful] = kMeaningful.at(static_cast<size_t>(level));
  Permissions set;
  for (const std::string& name : names) {
    const Permissions one{int64_t{1} << (std::ranges::find(kNames, name) - kNames.begin())};
    if (!one.Without(meaningful).empty()) {
      Fail(Code::kInvalid, "the permission {} is not supported on {}: use {}", Excerpt(name), noun,
           fmt::to_string(fmt::join(meaningful.Names(), ", ")));
    }
    set = set.With(one);
  }
  return set;
}

std::vector<std::string_view> Permissions::Names() const {
  std::vector<std::string_view> names;
  for (size_t i = 0; i < kNames.size(); ++i) {
    if ((bits & (int64_t{1} << i)) != 0) names.push_back(kNames.at(i));
  }
  return names;
}

}  // namespace firn::catalog::grants

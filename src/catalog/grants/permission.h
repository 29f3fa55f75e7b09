#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace firn::catalog::grants {

// The numbers of both are stored.
enum class Permission { kAll, kSelect, kAlter, kDrop, kDelete, kInsert, kDescribe, kCreateDatabase, kCreateTable };
// What a grant is on.
enum class Level { kCatalog, kDatabase, kAllTables, kTable, kColumns, kFilter };

struct Permissions {
  int64_t bits = 0;

  static constexpr Permissions Of(std::initializer_list<Permission> permissions) {
    Permissions set;
    for (const Permission one : permissions) set.bits |= int64_t{1} << static_cast<int>(one);
    return set;
  }
  // Reads Lake Formation's names. Fails with kInvalid for one that means nothing at that level.
  static Permissions Parse(const std::vector<std::string>& names, Level level);
  std::vector<std::string_view> Names() const;

  bool empty() const { return bits == 0; }
  bool HasAll() const { return (bits & Of({Permission::kAll}).bits) != 0; }
  // ALL stands for every permission.
  bool Covers(Permissions others) const { return HasAll() || others.Without(*this).empty(); }
  bool Covers(Permission one) const { return Covers(Of({one})); }
  Permissions With(Permissions others) const { return {bits | others.bits}; }
  Permissions Without(Permissions others) const { return {bits & ~others.bits}; }
  bool operator==(const Permissions&) const = default;
};

}  // namespace firn::catalog::grants

#pragma once

#include <compare>
#include <cstddef>
#include <functional>
#include <utility>

namespace firn {

// An identifier that cannot be mixed up with one of another kind.
template <typename Tag, typename T>
struct Id {
  using Value = T;

  constexpr Id() = default;
  constexpr explicit Id(T raw) : value(std::move(raw)) {}
  auto operator<=>(const Id&) const = default;
  friend T format_as(const Id& id) { return id.value; }  // NOLINT(readability-identifier-naming): fmt's hook.

  T value{};
};

}  // namespace firn

template <typename Tag, typename T>
struct std::hash<firn::Id<Tag, T>> {  // NOLINT(bugprone-std-namespace-modification): a permitted specialisation.
  size_t operator()(const firn::Id<Tag, T>& id) const { return std::hash<T>{}(id.value); }
};

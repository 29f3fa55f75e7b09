#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "platform/base/text.h"

namespace boost::json {
class value;  // NOLINT(readability-identifier-naming)
}

namespace firn {

// A view of one value in a JsonDocument, which must outlive it. Asking for the wrong type or a missing member
// fails with kInvalid and the value's path.
class Json {
 public:
  bool IsNull() const;
  bool IsString() const;
  bool IsBool() const;
  bool IsNumber() const;
  bool IsInteger() const;
  bool IsArray() const;
  bool IsObject() const;

  // T is bool, int32_t, int64_t, double, std::string, std::string_view, StringMap, an Id, or a vector of these.
  template <typename T>
  T As() const {
    if constexpr (requires { typename T::Value; }) {
      return T(As<typename T::Value>());
    } else {
      T values;
      for (const Json& item : Items()) values.push_back(item.As<typename T::value_type>());
      return values;
    }
  }

  // A null member counts as absent.
  std::optional<Json> Find(std::string_view key) const;
  Json At(std::string_view key) const;

  template <typename T>
  T Get(std::string_view key) const {
    return At(key).As<T>();
  }

  template <typename T>
  std::optional<T> Optional(std::string_view key) const {
    const std::optional<Json> member = Find(key);
    return member ? std::optional<T>(member->As<T>()) : std::nullopt;
  }

  template <typename T>
  T GetOr(std::string_view key, T fallback = {}) const {
    const std::optional<Json> member = Find(key);
    return member ? member->As<T>() : std::move(fallback);
  }

  std::vector<Json> Items() const;
  // The items of an array member that may be absent.
  std::vector<Json> ItemsOf(std::string_view key) const;
  std::vector<std::pair<std::string_view, Json>> Members() const;

  // Refuses any other member by name, so that no parameter is silently ignored.
  void AllowOnly(std::initializer_list<std::string_view> keys) const;

  // The value as JSON text.
  std::string Print() const;

  // Fails with kInvalid and "<path> <complaint>".
  [[noreturn]] void Reject(std::string_view complaint) const;

 private:
  friend class JsonDocument;
  Json(const boost::json::value* root, const boost::json::value* value) : root_(root), value_(value) {}

  const boost::json::value* root_;
  const boost::json::value* value_;
};

template <>
bool Json::As<bool>() const;
template <>
int32_t Json::As<int32_t>() const;
template <>
int64_t Json::As<int64_t>() const;
template <>
double Json::As<double>() const;
template <>
std::string Json::As<std::string>() const;
template <>
std::string_view Json::As<std::string_view>() const;
template <>
StringMap Json::As<StringMap>() const;

class JsonDocument {
 public:
  static constexpr size_t kMaxDepth = 200;

  // Fails with kMalformed, naming the place. A leading byte-order mark is skipped.
  explicit JsonDocument(std::string_view text, size_t max_depth = kMaxDepth);

  Json root() const& { return {root_.get(), root_.get()}; }

 private:
  std::shared_ptr<const boost::json::value> root_;
};

}  // namespace firn

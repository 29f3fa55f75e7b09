#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/base/id.h"
#include "platform/base/rope.h"
#include "platform/base/text.h"

namespace firn {

// Prints JSON without building a tree, and can splice in text that was printed earlier.
// Bytes that are not UTF-8 become U+FFFD, so the output is always valid.
class JsonWriter {
 public:
  JsonWriter& BeginObject() { return Open('{'); }
  JsonWriter& BeginObject(std::string_view key) { return Key(key).BeginObject(); }
  JsonWriter& EndObject() { return Close('}'); }
  JsonWriter& BeginArray() { return Open('['); }
  JsonWriter& BeginArray(std::string_view key) { return Key(key).BeginArray(); }
  JsonWriter& EndArray() { return Close(']'); }
  JsonWriter& Key(std::string_view key);

  JsonWriter& Null() { return Raw("null"); }
  JsonWriter& Value(std::string_view text);
  JsonWriter& Value(const StringMap& map);

  template <std::integral T>
  JsonWriter& Value(T value) {
    if constexpr (std::same_as<T, bool>) {
      return Raw(value ? "true" : "false");
    } else {
      return Raw(std::to_string(value));
    }
  }

  template <typename Tag, typename T>
  JsonWriter& Value(const Id<Tag, T>& id) {
    return Value(id.value);
  }

  template <typename T>
  JsonWriter& Value(const std::vector<T>& values) {
    BeginArray();
    for (const T& value : values) Value(value);
    return EndArray();
  }

  template <typename T>
  JsonWriter& Member(std::string_view key, const T& value) {
    return Key(key).Value(value);
  }

  // An absent value prints nothing.
  template <typename T>
  JsonWriter& Member(std::string_view key, const std::optional<T>& value) {
    return value ? Member(key, *value) : *this;
  }

  // The text must be one JSON value, or inside an array several with commas between.
  JsonWriter& Raw(std::string_view json);
  JsonWriter& Splice(SharedText json);
  JsonWriter& Splice(const Rope& json);

  // Each leaves the writer spent.
  std::string TakeText();
  Rope TakeRope();

 private:
  JsonWriter& Open(char bracket);
  JsonWriter& Close(char bracket);
  void Separate();
  void Seal();

  Rope sealed_;
  std::string tail_;
  bool after_value_ = false;
};

}  // namespace firn

#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace firn::ingest {

// Unlike a JsonDocument, it keeps each number's digits and any repeated key.
struct JsonValue {
  enum class Kind { kNull, kBoolean, kNumber, kString, kArray, kObject };

  Kind kind = Kind::kNull;
  std::string key;   // In its parent object.
  std::string text;  // Of a boolean, number or string.
  std::vector<JsonValue> children;

  bool IsNested() const { return kind >= Kind::kArray; }
  std::string Print() const;
};

class JsonParser {
 public:
  static constexpr size_t kMaxDepth = 32;

  JsonParser();
  ~JsonParser();

  // The result is valid until the next call. NaN, Infinity and trailing commas are accepted. Fails with kMalformed.
  const JsonValue& Parse(std::string_view text);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace firn::ingest

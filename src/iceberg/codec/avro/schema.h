#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace firn::iceberg::avro {

enum class Kind {
  kNull,
  kBoolean,
  kInt,
  kLong,
  kFloat,
  kDouble,
  kBytes,
  kString,
  kFixed,
  kEnum,
  kRecord,
  kArray,
  kMap,
  kUnion,
};

inline constexpr int32_t kNoId = -1;

// A type together with its place in its parent. References to named types are expanded, and a union of null and one
// other type is that type with a `null_branch`, so decoding is a walk that looks nothing up.
struct Node {
  Kind kind = Kind::kNull;
  int32_t id = kNoId;       // The Iceberg field id.
  int null_branch = -1;     // 0 or 1 if it is optional.
  bool takes_bytes = true;  // False for null, and for what is made of nothing else.
  size_t size = 0;          // Of a fixed.
  std::vector<Node>
      children;  // A record's fields; an array's "element"; a map's "key" and "value"; a union's branches.
  // For an array of required ints paired with required longs or bytes, which of the two. Manifests are mostly these.
  std::optional<Kind> plain_values;
  std::string name;
  std::string logical_type;
  int precision = 0;
  int scale = 0;
  bool adjusts_to_utc = false;

  bool IsOptional() const { return null_branch >= 0; }
  // Null if there is no such child.
  const Node* Find(int32_t child_id) const;
  // Fails with kCorrupt unless this is a record with all of those fields, none of them twice.
  void RequireFields(std::initializer_list<int32_t> ids) const;
  // Fails with kCorrupt and "field <name> <complaint>".
  [[noreturn]] void Reject(std::string_view complaint) const;
};

// Fails with kCorrupt, also for a schema that is recursive or past the limits.
Node ParseSchema(std::string_view json);

}  // namespace firn::iceberg::avro

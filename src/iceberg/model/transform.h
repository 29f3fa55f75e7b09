#pragma once

#include <string>
#include <string_view>

#include "iceberg/model/schema.h"

namespace firn::iceberg {

enum class TransformKind { kIdentity, kBucket, kTruncate, kYear, kMonth, kDay, kHour, kVoid, kUnknown };

struct Transform {
  TransformKind kind = TransformKind::kIdentity;
  int32_t argument = 0;      // The number of buckets, or the width.
  std::string unknown_name;  // A table with a transform from a later specification still has to load.

  static Transform Parse(std::string_view name);
  std::string Name() const;

  bool Accepts(const Type& source) const;
  // Fails with kInvalid unless the schema has the column and this can be applied to it.
  void CheckSource(const Schema& schema, FieldId source) const;

  bool operator==(const Transform&) const = default;
};

}  // namespace firn::iceberg

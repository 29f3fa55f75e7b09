#include "iceberg/model/transform.h"

#include <algorithm>
#include <array>

#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

// In the order of TransformKind.
constexpr std::array<std::string_view, 8> kNames = {"identity", "bucket", "truncate", "year",
                                                    "month",    "day",    "hour",     "void"};

bool TakesArgument(TransformKind kind) { return kind == TransformKind::kBucket || kind == TransformKind::kTruncate; }

}  // namespace

Transform Transform::Parse(std::string_view name) {
  const std::string lower = AsciiLower(name);
  const auto [word, rest] = SplitOnce(lower, '[');
  const auto kind = static_cast<TransformKind>(std::ranges::find(kNames, word) - kNames.begin());
  if (TakesArgument(kind) && rest.ends_with(']')) {
    const int32_t argument = ParseInteger<int32_t>(rest.substr(0, rest.size() - 1)).value_or(0);
    if (argument > 0) return {kind, argument};
  }
  if (kind != TransformKind::kUnknown && !TakesArgument(kind) && word == lower) return {kind};
  return {.kind = TransformKind::kUnknown, .unknown_name = std::string(name)};
}

std::string Transform::Name() const {
  if (kind == TransformKind::kUnknown) return unknown_name;
  const std::string_view word = kNames.at(static_cast<size_t>(kind));
  return TakesArgument(kind) ? fmt::format("{}[{}]", word, argument) : std::string(word);
}

bool Transform::Accepts(const Type& source) const {
  using enum TypeKind;
  const bool primitive = !source.IsNested() && !source.IsGeospatial() && source.kind != kVariant;
  switch (kind) {
    case TransformKind::kIdentity:
      return primitive;
    case TransformKind::kBucket:
      return primitive && !source.IsFloatingPoint() && source.kind != kBoolean && source.kind != kUnknown;
    case TransformKind::kTruncate:
      return source.kind == kInt || source.kind == kLong || source.kind == kDecimal || source.kind == kString ||
             source.kind == kBinary;
    case TransformKind::kYear:
    case TransformKind::kMonth:
    case TransformKind::kDay:
      return source.kind == kDate || source.IsTimestamp();
    case TransformKind::kHour:
      return source.IsTimestamp();
    case TransformKind::kVoid:
      return true;
    case TransformKind::kUnknown:
      break;
  }
  return false;
}

void Transform::CheckSource(const Schema& schema, FieldId source) const {
  if (kind == TransformKind::kUnknown) {
    Fail(Code::kInvalid,
         "\"{}\" is not a transform; use identity, bucket[N], truncate[W], year, month, day, hour or void",
         Excerpt(unknown_name));
  }
  const std::vector<const Field*> path = schema.PathTo(source);
  if (path.empty()) Fail(Code::kInvalid, "the schema has no column with the source id {}", source);
  const Field& field = *path.back();
  if (!IsOutsideCollections(path)) Fail(Code::kInvalid, "column {} is inside a list or map", Excerpt(field.name));
  if (!Accepts(field.type)) {
    Fail(Code::kInvalid, "{} cannot be applied to column {} of type {}", Name(), Excerpt(field.name),
         field.type.Name());
  }
}

}  // namespace firn::iceberg

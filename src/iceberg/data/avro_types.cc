#include "iceberg/data/avro_types.h"

#include "iceberg/codec/avro/values.h"

namespace firn::iceberg {
namespace {

using avro::Kind;
using avro::Node;

constexpr int kMaxPrecision = 38;

Type LongType(const Node& node) {
  using enum TypeKind;
  const std::string& logical = node.logical_type;
  if (logical == "time-micros") return {kTime};
  if (logical == "timestamp-micros" || logical == "timestamp-millis") {
    return {node.adjusts_to_utc ? kTimestampTz : kTimestamp};
  }
  if (logical == "timestamp-nanos") return {node.adjusts_to_utc ? kTimestampTzNs : kTimestampNs};
  if (logical == "local-timestamp-micros" || logical == "local-timestamp-millis") return {kTimestamp};
  return {logical == "local-timestamp-nanos" ? kTimestampNs : kLong};
}

Type BytesType(const Node& node) {
  using enum TypeKind;
  if (node.logical_type == "uuid" && (node.kind == Kind::kString || node.size == avro::kUuidBytes)) return {kUuid};
  if (node.kind == Kind::kString) return {kString};
  if (node.logical_type == "decimal") {
    if (node.precision < 1 || node.precision > kMaxPrecision || node.scale < 0 || node.scale > kMaxPrecision) {
      node.Reject("has a precision or scale out of range");
    }
    return {.kind = kDecimal, .precision = node.precision, .scale = node.scale};
  }
  return node.kind == Kind::kFixed ? Type{.kind = kFixed, .length = static_cast<int>(node.size)} : Type{kBinary};
}

Type VariantType(const Node& record) {
  const auto has = [&record](std::string_view name) {
    const auto part = std::ranges::find(record.children, name, &Node::name);
    return part != record.children.end() && part->kind == Kind::kBytes;
  };
  if (record.children.size() != 2 || !has("metadata") || !has("value")) {
    record.Reject("is a variant, but not the bytes metadata and value");
  }
  return {TypeKind::kVariant};
}

Type NestedType(const Node& node, TypeKind kind) {
  Type type{kind};
  for (const Node& part : PartsOf(node, type)) type.fields.push_back(FieldOfAvro(part));
  if (kind == TypeKind::kMap) {
    if (type.fields[0].type.kind == TypeKind::kUnknown) node.Reject("has null keys");
    type.fields[0].required = true;
  }
  return type;
}

Type TypeOf(const Node& node) {
  using enum TypeKind;
  switch (node.kind) {
    case Kind::kNull:
      return {kUnknown};
    case Kind::kBoolean:
      return {kBoolean};
    case Kind::kInt:
      if (node.logical_type == "time-millis") return {kTime};
      return {node.logical_type == "date" ? kDate : kInt};
    case Kind::kLong:
      return LongType(node);
    case Kind::kFloat:
      return {kFloat};
    case Kind::kDouble:
      return {kDouble};
    case Kind::kBytes:
    case Kind::kString:
    case Kind::kFixed:
      return BytesType(node);
    case Kind::kRecord:
      return node.logical_type == "variant" ? VariantType(node) : NestedType(node, kStruct);
    case Kind::kArray:
      return NestedType(node, node.logical_type == "map" ? kMap : kList);
    case Kind::kMap:
      return NestedType(node, kMap);
    default:
      node.Reject("is an enum, or a union other than of one type with null");
  }
}

}  // namespace

Field FieldOfAvro(const Node& node) {
  return {FieldId(node.id), node.name, TypeOf(node), !node.IsOptional() && node.kind != Kind::kNull};
}

const std::vector<Node>& PartsOf(const Node& node, const Type& type) {
  if (type.kind != TypeKind::kMap || node.kind == Kind::kMap) return node.children;
  const Node& entry = node.children.front();
  if (entry.kind != Kind::kRecord || entry.IsOptional() || entry.children.size() != 2) {
    node.Reject("is a map, but not an array of keys and values");
  }
  return entry.children;
}

}  // namespace firn::iceberg

#include "iceberg/data/write/parquet_schema.h"

#include <arrow/type.h>
#include <parquet/exception.h>
#include <parquet/schema.h>

#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::iceberg {
namespace {

using parquet::LogicalType;
using parquet::Repetition;
using parquet::schema::GroupNode;
using parquet::schema::NodePtr;
using parquet::schema::NodeVector;
using Physical = parquet::Type;

struct LeafType {
  Physical::type physical;
  std::shared_ptr<const LogicalType> logical = LogicalType::None();
  int length = -1;
};

LeafType DecimalType(const Type& type) {
  const auto logical = LogicalType::Decimal(type.precision, type.scale);
  if (type.precision <= 9) return {Physical::INT32, logical};
  if (type.precision <= 18) return {Physical::INT64, logical};
  return {Physical::FIXED_LEN_BYTE_ARRAY, logical, arrow::DecimalType::DecimalSize(type.precision)};
}

LogicalType::EdgeInterpolationAlgorithm EdgeAlgorithm(const std::string& name) {
  using enum LogicalType::EdgeInterpolationAlgorithm;
  if (name.empty() || name == "spherical") return SPHERICAL;
  if (name == "vincenty") return VINCENTY;
  if (name == "thomas") return THOMAS;
  if (name == "andoyer") return ANDOYER;
  if (name == "karney") return KARNEY;
  Fail(Code::kInvalid, "unknown edge interpolation algorithm \"{}\"", Excerpt(name));
}

std::string_view Unquoted(std::string_view text) {
  text = Trim(text);
  const bool quoted = text.size() >= 2 && text.front() == '\'' && text.back() == '\'';
  return quoted ? text.substr(1, text.size() - 2) : text;
}

LeafType GeospatialType(const Type& type) {
  const auto [system, algorithm] = SplitOnce(type.geo_arguments, ',');
  // Parquet has the same default, and spells it by leaving it out.
  const std::string crs(Unquoted(system) == "OGC:CRS84" ? "" : Unquoted(system));
  if (type.kind == TypeKind::kGeometry) return {Physical::BYTE_ARRAY, LogicalType::Geometry(crs)};
  return {Physical::BYTE_ARRAY, LogicalType::Geography(crs, EdgeAlgorithm(AsciiLower(Unquoted(algorithm))))};
}

LeafType LeafTypeOf(const Type& type) {
  using enum TypeKind;
  using Unit = LogicalType::TimeUnit;
  switch (type.kind) {
    case kBoolean:
      return {Physical::BOOLEAN};
    case kInt:
      return {Physical::INT32};
    case kLong:
      return {Physical::INT64};
    case kFloat:
      return {Physical::FLOAT};
    case kDouble:
      return {Physical::DOUBLE};
    case kDecimal:
      return DecimalType(type);
    case kDate:
      return {Physical::INT32, LogicalType::Date()};
    case kTime:
      return {Physical::INT64, LogicalType::Time(false, Unit::MICROS)};
    case kTimestamp:
    case kTimestampTz:
      return {Physical::INT64, LogicalType::Timestamp(type.kind == kTimestampTz, Unit::MICROS)};
    case kTimestampNs:
    case kTimestampTzNs:
      return {Physical::INT64, LogicalType::Timestamp(type.kind == kTimestampTzNs, Unit::NANOS)};
    case kString:
      return {Physical::BYTE_ARRAY, LogicalType::String()};
    case kUuid:
      return {Physical::FIXED_LEN_BYTE_ARRAY, LogicalType::UUID(), 16};
    case kFixed:
      return {Physical::FIXED_LEN_BYTE_ARRAY, LogicalType::None(), type.length};
    case kBinary:
      return {Physical::BYTE_ARRAY};
    case kGeometry:
    case kGeography:
      return GeospatialType(type);
    default:
      FIRN_CHECK(type.kind == kUnknown);
      return {Physical::INT32, LogicalType::Null()};
  }
}

NodeVector ToNodes(const std::vector<Field>& fields);

NodePtr ToNode(const Field& field) {
  const Repetition::type repetition = field.required ? Repetition::REQUIRED : Repetition::OPTIONAL;
  const NodeVector children = ToNodes(field.type.fields);
  const auto group = [&](const NodeVector& members, std::shared_ptr<const LogicalType> logical) {
    return GroupNode::Make(field.name, repetition, members, std::move(logical), field.id.value);
  };
  switch (field.type.kind) {
    case TypeKind::kStruct:
      return group(children, nullptr);
    case TypeKind::kVariant:
      return group(children, LogicalType::Variant());
    case TypeKind::kList:
      return group({GroupNode::Make("list", Repetition::REPEATED, children)}, LogicalType::List());
    case TypeKind::kMap:
      return group({GroupNode::Make("key_value", Repetition::REPEATED, children)}, LogicalType::Map());
    default:
      const LeafType leaf = LeafTypeOf(field.type);
      return parquet::schema::PrimitiveNode::Make(field.name, repetition, leaf.logical, leaf.physical, leaf.length,
                                                  field.id.value);
  }
}

NodeVector ToNodes(const std::vector<Field>& fields) {
  NodeVector nodes;
  nodes.reserve(fields.size());
  for (const Field& field : fields) nodes.push_back(ToNode(field));
  return nodes;
}

}  // namespace

std::shared_ptr<GroupNode> ToParquet(const StoredSchema& stored) {
  try {
    return std::static_pointer_cast<GroupNode>(
        GroupNode::Make("table", Repetition::REQUIRED, ToNodes(stored.schema().fields)));
  } catch (const parquet::ParquetException& error) {
    Fail(Code::kInvalid, "Parquet cannot store the schema: {}", error.what());
  }
}

}  // namespace firn::iceberg

#include "sql/engine/scan/columns.h"

#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "iceberg/codec/value_json.h"
#include "iceberg/data/arrow_types.h"
#include "sql/types/forms.h"

namespace firn::sql {
namespace {

using iceberg::Field;
using iceberg::StoredColumn;
using Kind = iceberg::TypeKind;

// Whether a cast gives the type's value, which never fails.
bool CastsTo(const arrow::DataType& stored, const iceberg::Type& type) {
  switch (type.kind) {
    case Kind::kInt:
      return arrow::is_signed_integer(stored.id()) && stored.id() != arrow::Type::INT64;
    case Kind::kLong:
      return arrow::is_signed_integer(stored.id());
    case Kind::kDouble:
      return stored.id() == arrow::Type::FLOAT || stored.id() == arrow::Type::DOUBLE;
    case Kind::kDecimal: {
      if (stored.id() != arrow::Type::DECIMAL128) return false;
      const auto& decimal = static_cast<const arrow::DecimalType&>(stored);
      return decimal.scale() == type.scale && decimal.precision() <= type.precision;
    }
    case Kind::kTimestampTzNs:  // DuckDB would round them.
      return false;
    default:
      return stored.Equals(*iceberg::ToArrow(type));
  }
}

class ColumnReader {
 public:
  ColumnReader(const std::vector<bool>& odd_leaves, const iceberg::IdentityValues& identity)
      : odd_leaves_(odd_leaves), identity_(identity) {}

  bool exact() const { return exact_; }

  std::string Read(const Field& field, const StoredColumn& stored, const std::string& source) {
    const Type type = SqlTypeOf(field);
    if (field.type.kind == Kind::kUnknown) return LiteralOf({}, type);
    const std::string rebuilt = Rebuild(field, stored, source);
    return type.Contains(TypeKind::kRow) || type.Contains(TypeKind::kUnknown)
               ? rebuilt
               : fmt::format("CAST({} AS {})", source, FormOf(type));
  }

 private:
  std::string Rebuild(const Field& field, const StoredColumn& stored, const std::string& source) {
    const std::vector<Field>& members = field.type.fields;
    const arrow::Type::type form = stored.type->id();
    if (field.type.kind == Kind::kStruct && form == arrow::Type::STRUCT) return Struct(members, stored, source);
    const std::string item = fmt::format("e{}", ++lambdas_);
    if (field.type.kind == Kind::kList && form == arrow::Type::LIST) {
      return fmt::format("list_transform({}, lambda {}: {})", source, item, Read(members[0], stored.children[0], item));
    }
    if (field.type.kind == Kind::kMap && form == arrow::Type::MAP) {
      const std::string key = Read(members[0], stored.children[0], fmt::format("struct_extract_at({}, 1)", item));
      const std::string value = Read(members[1], stored.children[1], fmt::format("struct_extract_at({}, 2)", item));
      return fmt::format("map_from_entries(list_transform(map_entries({}), lambda {}: {{k: {}, v: {}}}))", source, item,
                         key, value);
    }
    const auto leaf = static_cast<size_t>(stored.first_leaf);
    const bool odd = leaf < odd_leaves_.size() && odd_leaves_[leaf];
    exact_ &= !field.type.IsNested() && !odd && CastsTo(*stored.type, field.type);
    return source;
  }

  std::string Struct(const std::vector<Field>& fields, const StoredColumn& stored, const std::string& source) {
    std::vector<std::string> parts;
    for (const Field& field : fields) {
      const auto found = stored.child_by_id.find(field.id);
      const std::string value = found == stored.child_by_id.end()
                                    ? Absent(field)
                                    : Read(field, stored.children[found->second],
                                           fmt::format("struct_extract_at({}, {})", source, found->second + 1));
      parts.push_back(fmt::format("{}: {}", FieldForm(parts.size()), value));
    }
    return fmt::format("CASE WHEN {} IS NOT NULL THEN {{{}}} END", source, Join(parts, ", "));
  }

  std::string Absent(const Field& field) {
    exact_ &= !identity_.contains(field.id) && (field.initial_default ? !field.type.IsNested() : !field.required);
    return LiteralOf(DefaultOf(field), SqlTypeOf(field));
  }

  const std::vector<bool>& odd_leaves_;
  const iceberg::IdentityValues& identity_;
  bool exact_ = true;
  int lambdas_ = 0;
};

}  // namespace

Type SqlTypeOf(const Field& field) {
  std::optional<Type> type = FromIceberg(field.type);
  if (!type) Fail(Code::kNotImplemented, "The type of column {} cannot be read in SQL", Excerpt(field.name));
  return std::move(*type);
}

iceberg::Value DefaultOf(const Field& field) {
  if (!field.initial_default || field.type.IsNested()) return {};
  const JsonDocument value(*field.initial_default);
  return iceberg::ReadSingleValue(value.root(), field.type);
}

std::optional<std::string> ReadColumn(const Field& field, const StoredColumn& stored, const std::string& source,
                                      const std::vector<bool>& odd_leaves, const iceberg::IdentityValues& identity) {
  ColumnReader reader(odd_leaves, identity);
  std::string text = reader.Read(field, stored, source);
  return reader.exact() ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace firn::sql

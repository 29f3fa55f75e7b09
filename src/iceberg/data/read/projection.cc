#include "iceberg/data/read/projection.h"

#include <arrow/array/data.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>

#include "iceberg/codec/value_json.h"
#include "iceberg/data/arrow_types.h"
#include "iceberg/data/read/constants.h"
#include "iceberg/data/read/repeated_nulls.h"
#include "iceberg/data/read/shredded_variant.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

// Whether the column is the kind of container that the type is.
bool HasShapeOf(const StoredColumn& stored, const Type& type) {
  switch (stored.type->id()) {
    case arrow::Type::STRUCT:
      return type.kind == TypeKind::kStruct || type.kind == TypeKind::kVariant;
    case arrow::Type::LIST:
      return type.kind == TypeKind::kList;
    case arrow::Type::MAP:
      return type.kind == TypeKind::kMap;
    default:
      return false;
  }
}

void AddAllLeaves(const StoredColumn& stored, TypeKind kind, std::map<int, TypeKind>& leaves) {
  for (int leaf = stored.first_leaf; leaf < stored.end_leaf; ++leaf) leaves.emplace(leaf, kind);
}

// As little as tells which of the column's rows are null.
void AddAnyLeaf(const StoredColumn& stored, std::map<int, TypeKind>& leaves) {
  if (stored.type->id() == arrow::Type::STRUCT && !stored.children.empty()) {
    AddAnyLeaf(stored.children.front(), leaves);
  } else {
    AddAllLeaves(stored, TypeKind::kUnknown, leaves);
  }
}

void AddLeaves(const Type& type, const StoredColumn& stored, std::map<int, TypeKind>& leaves) {
  if (!type.IsNested() || !HasShapeOf(stored, type)) {
    AddAllLeaves(stored, type.kind, leaves);
  } else if (type.kind == TypeKind::kStruct) {
    for (const Field& field : type.fields) {
      if (const StoredColumn* child = stored.Find(field.id)) AddLeaves(field.type, *child, leaves);
    }
    if (leaves.lower_bound(stored.first_leaf) == leaves.lower_bound(stored.end_leaf)) AddAnyLeaf(stored, leaves);
  } else {
    for (size_t index = 0; const Field& member : type.fields) AddLeaves(member.type, stored.children[index++], leaves);
    // With part of its key, a map would come back as a list.
    if (type.kind == TypeKind::kMap) AddAllLeaves(stored.children[0], TypeKind::kUnknown, leaves);
  }
}

std::vector<Column> VariantParts(const StoredColumn& stored, const Column& data) {
  const auto find = [&](std::string_view name) {
    return std::ranges::find(stored.children, name, &StoredColumn::name);
  };
  const auto part = [&](std::string_view name) {
    if (find(name) == stored.children.end()) FailToConvert(*stored.type, {.kind = TypeKind::kVariant});
    Column bytes =
        ConvertPrimitive(data->child_data[find(name) - stored.children.begin()], {.kind = TypeKind::kBinary});
    DropRepeatedNulls(bytes, *data);
    return bytes;
  };
  return {part("metadata"), find("typed_value") == stored.children.end() ? part("value") : Unshred(data)};
}

class Projector {
 public:
  explicit Projector(const IdentityValues& identity) : identity_(identity) {}

  std::vector<Column> Fields(const std::vector<Field>& fields, const StoredColumn& parent,
                             const std::vector<Column>& data, int64_t rows) const {
    std::vector<Column> columns;
    columns.reserve(fields.size());
    for (const Field& field : fields) {
      try {
        const auto found = parent.child_by_id.find(field.id);
        columns.push_back(found == parent.child_by_id.end()
                              ? Absent(field, rows)
                              : Present(field.type, parent.children[found->second], data[found->second]));
      } catch (const Error& error) {
        throw error.Within("column " + Excerpt(field.name));
      }
    }
    return columns;
  }

 private:
  Column Absent(const Field& field, int64_t rows) const {
    if (const auto found = identity_.find(field.id); found != identity_.end()) {
      return RepeatValue(found->second, field.type, rows);
    }
    if (field.required && !field.initial_default) Fail(Code::kCorrupt, "it is required, but is not in the file");
    return RepeatDefault(field, rows);
  }

  Column Present(const Type& type, const StoredColumn& stored, const Column& data) const {
    if (type.kind == TypeKind::kUnknown || stored.type->id() == arrow::Type::NA) {
      return RepeatValue({}, type, data->length);
    }
    if (!HasShapeOf(stored, type)) return ConvertPrimitive(data, type);
    const Column column = Relabel(data, ToArrow(type));
    if (type.kind == TypeKind::kVariant) {
      column->child_data = VariantParts(stored, data);
    } else if (type.kind == TypeKind::kStruct) {
      column->child_data = Fields(type.fields, stored, data->child_data, data->offset + data->length);
      for (size_t index = 0; index < type.fields.size(); ++index) {
        if (type.fields[index].required) DropRepeatedNulls(column->child_data[index], *data);
      }
    } else if (type.kind == TypeKind::kList) {
      column->child_data = Members(type, stored, data->child_data);
    } else {
      const Column entries = Relabel(data->child_data[0], column->type->field(0)->type());
      entries->child_data = Members(type, stored, entries->child_data);
      column->child_data = {entries};
    }
    return column;
  }

  // An element, key or value keeps its id for as long as its list or map does, and old writers leave that id out.
  std::vector<Column> Members(const Type& type, const StoredColumn& stored, std::vector<Column> data) const {
    for (size_t index = 0; index < data.size(); ++index) {
      data[index] = Present(type.fields.at(index).type, stored.children[index], data[index]);
    }
    return data;
  }

  const IdentityValues& identity_;
};

ColumnRange RangeOfAbsent(const Field& field, const IdentityValues& identity) {
  if (const auto found = identity.find(field.id); found != identity.end()) return ColumnRange::Exactly(found->second);
  if (!field.initial_default) return ColumnRange::Exactly({});
  if (field.type.IsNested()) return {};
  const JsonDocument value(*field.initial_default);
  return ColumnRange::Exactly(ReadSingleValue(value.root(), field.type));
}

}  // namespace

std::map<int, TypeKind> LeavesFor(const std::vector<Field>& fields, const StoredColumn& root) {
  std::map<int, TypeKind> leaves;
  for (const Field& field : fields) {
    if (const StoredColumn* stored = root.Find(field.id)) AddLeaves(field.type, *stored, leaves);
  }
  return leaves;
}

std::vector<Column> Project(const std::vector<Field>& fields, const StoredColumn& root, const IdentityValues& identity,
                            const arrow::RecordBatch& batch) {
  return Projector(identity).Fields(fields, root, batch.column_data(), batch.num_rows());
}

ColumnRange ProjectRange(const std::vector<const Field*>& path, const StoredColumn& root,
                         const IdentityValues& identity, const Selection::RangeOfLeaf& range_of_leaf) {
  if (path.empty() || !IsOutsideCollections(path)) return {};
  const StoredColumn* stored = &root;
  for (const Field* field : path) {
    stored = stored->Find(field->id);
    if (stored != nullptr) continue;
    ColumnRange range = RangeOfAbsent(*field, identity);
    range.may_have_null |= field != path.front();  // Where a struct around it is null.
    return range;
  }
  return stored->children.empty() ? range_of_leaf(stored->first_leaf, path.back()->type) : ColumnRange{};
}

}  // namespace firn::iceberg

#include "iceberg/data/read/stored_columns.h"

#include <arrow/type.h>

#include "iceberg/data/arrow_types.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

// Writers differ in what they call the members of lists and maps.
std::string_view NameInMapping(const arrow::DataType& parent, size_t index, const std::string& name) {
  if (parent.id() == arrow::Type::LIST) return "element";
  if (parent.id() == arrow::Type::MAP) return index == 0 ? "key" : "value";
  return name;
}

void IdentifyChildren(StoredColumn& column, const NameMapping& mapping, const IdentityValues& identity) {
  static const NameMapping no_mapping;
  const arrow::DataType& type = *column.type;
  const arrow::FieldVector& fields = type.id() == arrow::Type::MAP ? type.field(0)->type()->fields() : type.fields();
  std::map<FieldId, size_t> mapped_children;
  column.end_leaf = column.first_leaf + (fields.empty() ? 1 : 0);
  for (size_t index = 0; index < fields.size(); ++index) {
    const arrow::Field& field = *fields[index];
    const MappedField* mapped = FindMapped(mapping, NameInMapping(type, index, field.name()));
    if (const std::optional<FieldId> id = FieldIdOf(field)) {
      if (!column.child_by_id.emplace(*id, index).second) Fail(Code::kCorrupt, "two columns have the id {}", *id);
    } else if (mapped != nullptr && mapped->id && !identity.contains(*mapped->id)) {
      mapped_children.emplace(*mapped->id, index);
    }
    StoredColumn& child = column.children.emplace_back(
        StoredColumn{.name = field.name(), .type = field.type(), .first_leaf = column.end_leaf});
    IdentifyChildren(child, mapped != nullptr ? mapped->fields : no_mapping, identity);
    column.end_leaf = child.end_leaf;
  }
  column.child_by_id.merge(mapped_children);
}

}  // namespace

const StoredColumn* StoredColumn::Find(FieldId id) const {
  const auto found = child_by_id.find(id);
  return found == child_by_id.end() ? nullptr : &children[found->second];
}

StoredColumn IdentifyColumns(const arrow::Schema& schema, const NameMapping& mapping, const IdentityValues& identity) {
  StoredColumn root{.type = arrow::struct_(schema.fields())};
  IdentifyChildren(root, mapping, identity);
  return root;
}

}  // namespace firn::iceberg

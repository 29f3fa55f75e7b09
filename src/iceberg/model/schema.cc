#include "iceberg/model/schema.h"

#include <algorithm>
#include <set>

#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

// Higher ids belong to metadata columns such as _pos.
constexpr int32_t kMaxFieldId = 2'147'483'447;

bool Descend(const std::vector<Field>& fields, FieldId id, std::vector<const Field*>& path) {
  for (const Field& field : fields) {
    path.push_back(&field);
    if (field.id == id || Descend(field.type.fields, id, path)) return true;
    path.pop_back();
  }
  return false;
}

FieldId Highest(const std::vector<Field>& fields) {
  FieldId highest;
  for (const Field& field : fields) highest = std::max({highest, field.id, Highest(field.type.fields)});
  return highest;
}

void ValidateField(const Field& field, int format_version) {
  const std::string name = Excerpt(field.name);
  if (name.empty()) Fail(Code::kInvalid, "field {} has no name", field.id);
  if (field.id.value < 0 || field.id.value > kMaxFieldId) Fail(Code::kInvalid, "column {} has a reserved id", name);
  if (field.type.FirstFormatVersion() > format_version) {
    Fail(Code::kInvalid, "column {} has the type {}, which needs the table property format-version={}", name,
         field.type.Name(), field.type.FirstFormatVersion());
  }
  if (field.initial_default && format_version < 3) {
    Fail(Code::kInvalid, "column {} has an initial default, which needs the table property format-version=3", name);
  }
  if (field.type.kind == TypeKind::kUnknown && field.required) {
    Fail(Code::kInvalid, "column {} has the type unknown, so it cannot be required", name);
  }
}

struct Seen {
  std::set<FieldId> ids;
  std::set<std::string> dotted_names;  // Engines index columns by these, so "a.b" clashes with b inside a.
};

void ValidateFields(const std::vector<Field>& fields, const std::string& prefix, int format_version, Seen& seen) {
  for (const Field& field : fields) {
    ValidateField(field, format_version);
    const std::string dotted = prefix + field.name;
    if (!seen.ids.insert(field.id).second) Fail(Code::kInvalid, "the field id {} is used twice", field.id);
    if (!seen.dotted_names.insert(dotted).second) Fail(Code::kInvalid, "two columns are named {}", Excerpt(dotted));
    ValidateFields(field.type.fields, dotted + ".", format_version, seen);
  }
}

}  // namespace

std::vector<const Field*> Schema::PathTo(FieldId field) const {
  std::vector<const Field*> path;
  Descend(fields, field, path);
  return path;
}

const Field* Schema::Find(FieldId field) const {
  const std::vector<const Field*> path = PathTo(field);
  return path.empty() ? nullptr : path.back();
}

FieldId Schema::HighestFieldId() const { return Highest(fields); }

bool Schema::SameAs(const Schema& other) const {
  return fields == other.fields && std::ranges::is_permutation(identifier_field_ids, other.identifier_field_ids);
}

void Schema::Validate(int format_version) const {
  Seen seen;
  ValidateFields(fields, "", format_version, seen);
  for (const FieldId identifier : identifier_field_ids) {
    const std::vector<const Field*> path = PathTo(identifier);
    if (path.empty()) Fail(Code::kInvalid, "the identifier field {} is not in the schema", identifier);
    const Type& type = path.back()->type;
    if (type.IsNested() || type.IsFloatingPoint() || !IsOutsideCollections(path) ||
        !std::ranges::all_of(path, &Field::required)) {
      Fail(Code::kInvalid,
           "column {} cannot identify rows: it must be required, primitive, not floating-point, and in no list, map "
           "or optional struct",
           Excerpt(path.back()->name));
    }
  }
}

bool IsOutsideCollections(const std::vector<const Field*>& path) {
  return std::ranges::all_of(
      path, [&](const Field* field) { return field == path.back() || field->type.kind == TypeKind::kStruct; });
}

}  // namespace firn::iceberg

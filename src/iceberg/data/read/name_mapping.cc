#include "iceberg/data/read/name_mapping.h"

#include <algorithm>

#include "iceberg/model/properties.h"
#include "platform/base/error.h"
#include "platform/base/json.h"

namespace firn::iceberg {
namespace {

NameMapping ReadMappedFields(const std::vector<Json>& items) {
  NameMapping mapping;
  for (const Json& item : items) {
    mapping.push_back({.names = item.GetOr<std::vector<std::string>>("names"),
                       .id = item.Optional<FieldId>("field-id"),
                       .fields = ReadMappedFields(item.ItemsOf("fields"))});
  }
  return mapping;
}

}  // namespace

NameMapping ReadNameMapping(const StringMap& properties) {
  try {
    const JsonDocument document(property::Text(properties, kNameMappingProperty, "[]"));
    return ReadMappedFields(document.root().Items());
  } catch (const Error& error) {
    throw error.Within(fmt::format("the table property {}", kNameMappingProperty), Code::kInvalid);
  }
}

const MappedField* FindMapped(const NameMapping& mapping, std::string_view name) {
  const auto found = std::ranges::find_if(
      mapping, [&](const MappedField& field) { return std::ranges::find(field.names, name) != field.names.end(); });
  return found == mapping.end() ? nullptr : &*found;
}

}  // namespace firn::iceberg

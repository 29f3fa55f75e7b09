#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "iceberg/model/ids.h"
#include "platform/base/text.h"

namespace firn::iceberg {

// Gives ids to the columns of files that were written without them.
struct MappedField {
  std::vector<std::string> names;
  std::optional<FieldId> id;
  std::vector<MappedField> fields;
};

using NameMapping = std::vector<MappedField>;

inline constexpr std::string_view kNameMappingProperty = "schema.name-mapping.default";

// Empty if the table has none. Fails with kInvalid, naming the property.
NameMapping ReadNameMapping(const StringMap& properties);

// Null if there is none.
const MappedField* FindMapped(const NameMapping& mapping, std::string_view name);

}  // namespace firn::iceberg

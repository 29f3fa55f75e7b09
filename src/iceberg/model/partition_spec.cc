#include "iceberg/model/partition_spec.h"

#include <algorithm>
#include <set>

#include "platform/base/error.h"

namespace firn::iceberg {

bool PartitionSpec::SameAs(const PartitionSpec& other) const {
  return std::ranges::equal(fields, other.fields, [](const PartitionField& a, const PartitionField& b) {
    return a.source_id == b.source_id && a.transform == b.transform && a.name == b.name;
  });
}

void PartitionSpec::Validate(const Schema& schema) const {
  std::set<std::string_view> names;
  std::set<FieldId> ids;
  for (const PartitionField& field : fields) {
    try {
      if (field.name.empty()) Fail(Code::kInvalid, "it needs a name");
      if (!names.insert(field.name).second) Fail(Code::kInvalid, "its name is used twice");
      if (!ids.insert(field.id).second) Fail(Code::kInvalid, "its id {} is used twice", field.id);
      // A void field is a dropped one, whose column may be gone too.
      if (field.transform.kind != TransformKind::kVoid) field.transform.CheckSource(schema, field.source_id);
    } catch (const Error& error) {
      throw error.Within(fmt::format("partition field \"{}\"", Excerpt(field.name)));
    }
  }
}

}  // namespace firn::iceberg

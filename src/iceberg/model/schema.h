#pragma once

#include <vector>

#include "iceberg/model/type.h"

namespace firn::iceberg {

struct Schema {
  SchemaId id;
  std::vector<Field> fields;
  std::vector<FieldId> identifier_field_ids;
  Extras extras;

  // The fields from a top-level one down to that with the id; empty if there is none.
  std::vector<const Field*> PathTo(FieldId field) const;
  const Field* Find(FieldId field) const;
  FieldId HighestFieldId() const;

  // Equal but for the id.
  bool SameAs(const Schema& other) const;

  // Fails with kInvalid if the specification forbids this schema in that format version.
  void Validate(int format_version) const;
};

// Whether a path from PathTo passes only through structs, so that a row has at most one value for it.
bool IsOutsideCollections(const std::vector<const Field*>& path);

}  // namespace firn::iceberg

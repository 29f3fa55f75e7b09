#pragma once

#include <vector>

#include "iceberg/model/transform.h"

namespace firn::iceberg {

inline constexpr SortOrderId kUnsortedOrderId{0};

struct SortField {
  FieldId source_id;
  Transform transform;
  bool descending = false;
  bool nulls_first = true;
  Extras extras;

  bool operator==(const SortField&) const = default;
};

struct SortOrder {
  SortOrderId id;
  std::vector<SortField> fields;
  Extras extras;

  bool SameAs(const SortOrder& other) const { return fields == other.fields; }

  // Fails with kInvalid if data of that schema could not be sorted this way.
  void Validate(const Schema& schema) const;
};

}  // namespace firn::iceberg

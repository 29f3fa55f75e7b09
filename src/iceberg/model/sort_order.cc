#include "iceberg/model/sort_order.h"

#include "platform/base/error.h"

namespace firn::iceberg {

void SortOrder::Validate(const Schema& schema) const {
  try {
    for (const SortField& field : fields) field.transform.CheckSource(schema, field.source_id);
  } catch (const Error& error) {
    throw error.Within("the sort order");
  }
}

}  // namespace firn::iceberg

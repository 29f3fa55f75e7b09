#pragma once

#include "iceberg/data/read/conversion.h"

namespace firn::iceberg {

// Joins the "value" and "typed_value" of a shredded Parquet variant into the "value" that it would have unshredded, as
// a child for the same struct. Its "metadata" stays valid. Fails with kCorrupt.
Column Unshred(const Column& variant);

}  // namespace firn::iceberg
